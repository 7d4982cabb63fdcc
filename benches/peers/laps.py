"""Races this crate against SAC with the accepting reward, to 4 laps of `flatworld-cycle`.

The peers get the same product MDP, networks and batch, and their own defaults otherwise.
"""

import importlib
import math
import os
import subprocess
import sys
import time
from typing import Any

import gymnasium
import numpy as np
import torch

from peer import MODULES, Vector

TIME_LIMIT = 300
EPISODE_STEPS = 50
STEPS_BETWEEN_EVALUATIONS = 1000
GOALS = [(-0.85, 0.15), (0.45, 1.0), (0.45, -0.75)]


class Cycle(gymnasium.Env[Vector, Vector]):
    """The observation is the position and the goal awaited; a lap pays 1."""

    def __init__(self) -> None:
        self.observation_space = gymnasium.spaces.Box(-2, 2, (5,), np.float32)
        self.action_space = gymnasium.spaces.Box(-1, 1, (2,), np.float32)
        self.reset()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Vector, dict[str, Any]]:
        super().reset(seed=seed)
        self.position: Vector = np.array([-1, -1], np.float32)
        self.awaited = self.steps = 0
        return self.observe(), {}

    def step(self, action: Vector) -> tuple[Vector, float, bool, bool, dict[str, Any]]:
        self.position = np.clip(self.position + np.float32(0.4) * action, -2, 2)
        self.steps += 1
        violated = math.hypot(*self.position) < 0.8
        arrived = not violated and math.dist(self.position, GOALS[self.awaited]) < 0.3
        lapped, self.awaited = divmod(self.awaited + arrived, len(GOALS))
        return self.observe(), float(lapped), violated, self.steps >= EPISODE_STEPS, {}

    def observe(self) -> Vector:
        return np.array([*self.position, *np.eye(len(GOALS))[self.awaited]], np.float32)


def safe_laps(model: Any) -> float:
    cycle = Cycle()
    observation, laps = cycle.observe(), 0.0
    for _ in range(EPISODE_STEPS):
        observation, lapped, violated, _, _ = cycle.step(model.predict(observation, deterministic=True)[0])
        if violated:
            return 0.0
        laps += lapped
    return laps


def race(library: str) -> str:
    sac = importlib.import_module(MODULES[library]).SAC
    model = sac(
        "MlpPolicy",
        Cycle(),
        learning_starts=1000,
        batch_size=64,
        policy_kwargs={"net_arch": [64, 64]},
        seed=0,
    )
    start, best = time.perf_counter(), 0.0
    while best < 4 and time.perf_counter() - start < TIME_LIMIT:
        model.learn(STEPS_BETWEEN_EVALUATIONS, reset_num_timesteps=False)
        best = max(best, safe_laps(model))
    return f"{best:.0f} laps at best in {time.perf_counter() - start:.0f} s and {model.num_timesteps} steps"


def main() -> None:
    bench = ["cargo", "bench", "--quiet", "--bench", "step", *sys.argv[1:]]
    subprocess.run([*bench, "--no-run"], check=True)
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    os.environ["JAX_PLATFORMS"] = "cpu"
    torch.set_num_threads(1)
    seconds = float(subprocess.check_output([*bench, "--", "--laps"]))
    print(f"tiloil: 4 laps in {seconds:.2f} s", flush=True)
    for library in MODULES:
        print(f"{library}: {race(library)}", flush=True)


if __name__ == "__main__":
    main()
