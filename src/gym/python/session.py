"""One environment with its labels, and what each request does to it."""

import importlib
import importlib.machinery
import importlib.util
import json
import struct
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from types import ModuleType
from typing import Any

import gymnasium
import numpy as np
from gymnasium.wrappers import OrderEnforcing, PassiveEnvChecker, TimeLimit

from . import UnfitError
from .codec import Numbers, action_codec, observation_codec

Env = gymnasium.Env[Any, Any]
UNSIGNED = struct.Struct("=Q")
LABEL_AND_FLAGS = struct.Struct("=Q??xx")


class Session:
    def __init__(self, request: bytes) -> None:
        source = json.loads(request)
        if "file" in source:
            self.module = load(Path(source["file"]))
        else:
            self.module = importlib.import_module(f".{source['module']}", __package__)
        names = self.module.PROPOSITIONS
        if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
            raise UnfitError(f"PROPOSITIONS is {names!r}; it must be a list of names")
        self.bits = {name: 1 << place for place, name in enumerate(names)}
        self.env, steps = without_time_limit(self.module.make_env())
        self.observations = observation_codec(self.env.observation_space)
        self.actions, action_space = action_codec(self.env.action_space)
        self.state = np.zeros(self.observations.width, np.float32)
        self.blow_ups = watch_mujoco()
        self.seed: int | None = None
        self.observation: Any = None
        self.demonstrator: Callable[[Any], Any] | None = None
        self.film: Any = None
        spec = {
            "state_width": self.observations.width,
            "actions": action_space,
            "propositions": names,
            "episode_steps": steps,
            "finite_states": self.observations.is_finite,
        }
        has_demonstrator = hasattr(self.module, "make_demonstrator")
        self.description = json.dumps({"spec": spec, "has_demonstrator": has_demonstrator}).encode()

    def reset(self, request: bytes) -> bytes:
        (seed,) = UNSIGNED.unpack(request)
        self.seed = self.demonstrator = None
        self.blow_ups.clear()
        result = self.env.reset(seed=seed)
        if not isinstance(result, tuple) or len(result) != 2:
            raise UnfitError("reset() must return (observation, info), as in Gymnasium")
        self.seed = seed
        return LABEL_AND_FLAGS.pack(self.observe(result[0], self.state), False, False) + self.state.tobytes()

    def step(self, request: bytes) -> bytes:
        outcome = self.advance(np.frombuffer(request, np.float32), self.state)
        return LABEL_AND_FLAGS.pack(*outcome) + self.state.tobytes()

    def advance(self, action: Numbers, state: Numbers) -> tuple[int, bool, bool]:
        """Steps, writes the new state, and returns its label and whether it is terminated or truncated."""
        if self.seed is None:
            raise UnfitError("the environment must be reset before it can step")
        result = self.env.step(self.actions.restore(action))
        if len(result) != 5:
            raise UnfitError("step() must return (observation, reward, terminated, truncated, info)")
        return self.observe(result[0], state), result[2], result[3]

    def observe(self, observation: Any, state: Numbers) -> int:
        if self.blow_ups:
            raise UnfitError(f"MuJoCo's simulation blew up: {self.blow_ups[0]}")
        if self.film is not None:
            self.film.shoot()
        self.observation = observation
        self.observations.write(observation, state)
        return self.label_bits(state)

    def label(self, request: bytes) -> bytes:
        return UNSIGNED.pack(self.label_bits(np.frombuffer(request, np.float32)))

    def label_bits(self, state: Numbers) -> int:
        """Labels the rounded state, so that a live state and its recording always agree."""
        try:
            names = self.module.label(self.observations.restore(state))
        except Exception:
            if np.isfinite(state).all():
                raise
            return 0  # The parent refuses this state, and can say which element is at fault.
        if type(names) is not list:
            names = as_names(names)
        bits = 0
        for name in names:
            if not isinstance(name, str) or name not in self.bits:
                raise UnfitError(f"label() gave {name!r}, which is not in PROPOSITIONS, {list(self.bits)}")
            bits |= self.bits[name]
        return bits

    def advise(self, _: bytes) -> bytes:
        if self.demonstrator is None:
            if not hasattr(self.module, "make_demonstrator"):
                raise UnfitError("the file does not define make_demonstrator(env, rng)")
            # The environment's own stream follows from the bare seed; this one must differ from it.
            rng = np.random.default_rng([self.seed or 0, 1, 1])
            self.demonstrator = self.module.make_demonstrator(self.env, rng)
        action = np.zeros(self.actions.width, np.float32)
        self.actions.write(self.demonstrator(self.observation), action)
        self.blow_ups.clear()  # A planner's trial runs may blow up without harm.
        return action.tobytes()

    def start_film(self, _: bytes) -> bytes:
        from .film import Film

        self.film = Film(self.env)
        return b""

    def save_film(self, path: bytes) -> bytes:
        film, self.film = self.film, None
        if film is None:
            raise UnfitError("there is no film to save: start filming first")
        film.save(Path(path.decode()))
        return b""


def load(file: Path) -> ModuleType:
    """Imports the file much as `python FILE` would run it, with its neighbours in reach."""
    if not file.is_file():
        raise UnfitError(f"there is no file {file}")
    file = file.resolve()
    sys.path.insert(0, str(file.parent))
    sys.argv = [str(file)]
    sys.dont_write_bytecode = True
    loader = importlib.machinery.SourceFileLoader("tiloil_environment", str(file))
    spec = importlib.util.spec_from_loader(loader.name, loader)
    assert spec is not None
    sys.modules[loader.name] = module = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    if missing := [name for name in ("make_env", "PROPOSITIONS", "label") if not hasattr(module, name)]:
        raise UnfitError(f"{file} does not define {' or '.join(missing)}")
    return module


def without_time_limit(env: object) -> tuple[Env, int]:
    """The environment less its TimeLimit wrappers, and the limit of the outermost."""
    if not isinstance(env, gymnasium.Env):
        raise UnfitError(f"make_env() returned {env!r}; it must return a gymnasium.Env")
    limits: list[int] = []

    def strip(layer: Env) -> Env:
        if isinstance(layer, TimeLimit):
            limits.append(int(layer._max_episode_steps))
        # After a first reset that raised, the checker fails the next step with an unrelated error.
        # The session itself sees to it that a reset comes first.
        if isinstance(layer, TimeLimit | PassiveEnvChecker | OrderEnforcing):
            return strip(layer.env)
        if isinstance(layer, gymnasium.Wrapper):
            layer.env = strip(layer.env)
        return layer

    stripped = strip(env)
    if not limits or limits[0] < 1:
        raise UnfitError("episodes need a length: return gymnasium.wrappers.TimeLimit(env, steps)")
    return stripped, limits[0]


def as_names(label: object) -> Iterable[object]:
    if isinstance(label, str):
        return [label] if label else []
    if isinstance(label, dict):
        return [name for name, holds in label.items() if holds]
    if isinstance(label, Iterable):
        return label
    raise UnfitError(f"label() returned {label!r}; it must return the names that hold, or [] for none")


def watch_mujoco() -> list[str]:
    """Collects MuJoCo's warnings of a blow-up, after which it would go on from a reset state."""
    blow_ups: list[str] = []

    def note(warning: str) -> None:
        print(f"MuJoCo: {warning}", file=sys.stderr)
        if "huge value" in warning:
            blow_ups.append(warning)

    if mujoco := sys.modules.get("mujoco"):
        mujoco.set_mju_user_warning(note)
    return blow_ups
