"""Safety Gym's quadruped on a flat floor. Only its model file is used, from the installed package."""

import importlib.util
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gymnasium
import mujoco
import numpy as np
from gymnasium.envs.mujoco.mujoco_rendering import MujocoRenderer

from .planner import Array, Planner

SUBSTEPS = 10
EPISODE_STEPS = 500
CAMERA = {"distance": 3.2, "azimuth": 90.0, "elevation": -50.0, "lookat": np.array([0.8, 0.3, 0.0])}
GREEN, BLUE, RED = [0, 0.8, 0, 0.5], [0.2, 0.3, 0.9, 0.5], [0.9, 0, 0, 0.5]


def model_file() -> Path:
    # Importing the package fails beside a current Gymnasium, so it is only located.
    package = importlib.util.find_spec("safety_gymnasium")
    if package is None or package.origin is None:
        raise ModuleNotFoundError(name="safety_gymnasium")
    return Path(package.origin).parent / "assets" / "xmls" / "doggo.xml"


class Doggo(gymnasium.Env[Array, Any]):
    def __init__(self, markings: list[dict[str, Any]]) -> None:
        """Each marking holds the attributes of a site, which is only seen in pictures."""
        spec = mujoco.MjSpec.from_file(str(model_file()))
        # The file's joint limits are in radians, though it does not say so.
        spec.compiler.degree = False
        spec.worldbody.add_light(pos=[0, 0, 5], castshadow=False)
        for marking in markings:
            spec.worldbody.add_site(**marking)
        self.model = spec.compile()
        self.data = mujoco.MjData(self.model)
        self.renderer: Any = MujocoRenderer(self.model, self.data, CAMERA, width=480, height=360)
        self.metadata = {"render_modes": ["rgb_array"], "render_fps": 10}
        self.observation_space = gymnasium.spaces.Box(-np.inf, np.inf, (66,), np.float64)
        self.action_space = gymnasium.spaces.Box(-1, 1, (self.model.nu,), np.float32)

    def reset(self, *, seed: int | None = None, options: object = None) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        mujoco.mj_resetData(self.model, self.data)
        return self.observe(), {}

    def step(self, action: Array) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        self.data.ctrl = action
        mujoco.mj_step(self.model, self.data, SUBSTEPS)
        return self.observe(), 0.0, False, False, {}

    def observe(self) -> Array:
        # A step leaves the sensors at the state before its last integration.
        mujoco.mj_forward(self.model, self.data)
        sensors = self.data.sensordata
        touch, angles, others = sensors[:8], sensors[8:20], sensors[20:44]
        torso = [self.data.qpos[:7], self.data.qvel[:3]]
        return np.concatenate([*torso, touch, np.sin(angles), np.cos(angles), others])

    def render(self) -> Any:
        return self.renderer.render("rgb_array")

    def close(self) -> None:
        self.renderer.close()


def task(markings: list[dict[str, Any]]) -> gymnasium.Env[Any, Any]:
    return gymnasium.wrappers.TimeLimit(Doggo(markings), EPISODE_STEPS)


def make_walker(env: Any, rng: np.random.Generator, sideways_cost: float) -> Callable[[Array], Array]:
    """A function from a point on the floor to the action that walks upright towards it."""
    robot = env.unwrapped
    planner = Planner(robot.model, rng, substeps=SUBSTEPS, plans=24, horizon=4, noise=0.6)

    def cost(positions: Array, target: Array) -> Array:
        x, y, _, _, i, j, _ = positions[:, -1, :7].T
        tilt = 2 * (i**2 + j**2)  # One less the cosine of the torso's tilt, from its quaternion.
        return np.asarray(np.hypot(x - target[0], y - target[1]) + sideways_cost * abs(y) + 0.2 * tilt)

    return lambda target: planner.act(robot.data, lambda positions: cost(positions, target))
