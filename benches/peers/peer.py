"""Times SAC in one library, on every core that the process may use: `peer.py sb3|sbx SHAPES_JSON`.

The environment and the settings are those of `benches/support/plain_sac.rs`.
"""

import importlib
import json
import os
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
import torch
from numpy.typing import NDArray

Vector = NDArray[np.float32]

MODULES = {"sb3": "stable_baselines3", "sbx": "sbx"}
EPISODE_STEPS = 200
RANDOM_STEPS = 1000
# A 2 x 64 policy with the inputs and actions of ours on `flatworld-cycle`.
POLICY = {
    "observations": 5,
    "actions": 2,
    "actor": [64, 64],
    "critic": [64, 64],
    "batch": 64,
}


class Drift(gymnasium.Env[Vector, Vector]):
    """Each element of the state drifts towards an element of the action."""

    def __init__(self, observations: int, actions: int) -> None:
        self.observation_space = gymnasium.spaces.Box(-1, 1, (observations,), np.float32)
        self.action_space = gymnasium.spaces.Box(-1, 1, (actions,), np.float32)
        self.followed = np.arange(observations) % actions
        self.state: Vector = np.zeros(observations, np.float32)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Vector, dict[str, Any]]:
        super().reset(seed=seed)
        self.state = self.np_random.uniform(-1, 1, self.state.shape).astype(np.float32)
        return self.state, {}

    def step(self, action: Vector) -> tuple[Vector, float, bool, bool, dict[str, Any]]:
        self.state = self.state + np.float32(0.1) * (action[self.followed] - self.state)
        return self.state, -float(self.state[0] ** 2), False, False, {}


def rate(work: Callable[[int], object]) -> float:
    """Units of `work` a second: the median of 9 stretches of at least 0.2 s."""

    def seconds(count: int) -> float:
        start = time.perf_counter()
        work(count)
        return time.perf_counter() - start

    count = 8
    while seconds(count) < 0.2:
        count *= 2
    return count / statistics.median(seconds(count) for _ in range(9))


def build(library: str, shape: dict[str, Any]) -> Any:
    environment = Drift(shape["observations"], shape["actions"])
    return importlib.import_module(MODULES[library]).SAC(
        "MlpPolicy",
        gymnasium.wrappers.TimeLimit(environment, EPISODE_STEPS),
        learning_starts=RANDOM_STEPS,
        batch_size=shape["batch"],
        policy_kwargs={"net_arch": {"pi": shape["actor"], "qf": shape["critic"]}},
        seed=0,
        device="cpu",
    )


def loop_steps(library: str, shape: dict[str, Any]) -> float:
    model = build(library, shape)
    # The first updates compile, and are not timed.
    model.learn(RANDOM_STEPS + 10)
    return rate(lambda steps: model.learn(steps, reset_num_timesteps=False))


def policy_actions(library: str) -> float:
    model = build(library, POLICY)
    state = model.observation_space.sample()
    model.predict(state, deterministic=True)
    return rate(lambda count: [model.predict(state, deterministic=True) for _ in range(count)])


def main() -> None:
    library, shapes = sys.argv[1], json.loads(sys.argv[2])
    os.environ["JAX_PLATFORMS"] = "cpu"
    # SBX only passes batches through PyTorch, whose idle threads would compete with those of JAX.
    torch.set_num_threads(len(os.sched_getaffinity(0)) if library == "sb3" else 1)
    steps = [loop_steps(library, shape) for shape in shapes]
    print(json.dumps({"loop_steps": steps, "policy_actions": policy_actions(library)}))


if __name__ == "__main__":
    main()
