"""Fetch stretches its arm out (a) without straying sideways (z)."""

from collections.abc import Callable
from typing import Any

import gymnasium
import mujoco
import numpy as np
from gymnasium_robotics.envs.fetch.reach import MujocoFetchReachEnv

from . import fetch
from .planner import Array

PROPOSITIONS = ["a", "z"]
REACH, LANE, HALF_WIDTH = 1.70, 0.75, 0.05


class Corridor(fetch.Scene, MujocoFetchReachEnv):  # type: ignore[misc]
    def furnish(self, spec: mujoco.MjSpec) -> None:
        size = [0.002, HALF_WIDTH, 0.15]
        box = mujoco.mjtGeom.mjGEOM_BOX
        spec.worldbody.add_site(type=box, pos=[REACH, LANE, 0.55], size=size, rgba=[0, 0.8, 0, 0.3])


def make_env() -> gymnasium.Env[Any, Any]:
    return fetch.task(Corridor, width=10, steps=50)


def label(observation: Array) -> dict[str, bool]:
    return {"a": observation[0] >= REACH, "z": abs(observation[1] - LANE) > HALF_WIDTH}


def make_demonstrator(env: object, rng: np.random.Generator) -> Callable[[Array], Array]:
    return lambda seen: np.array([0.8, 15 * (LANE - seen[1]), 0, 0]) + rng.normal(0, 0.1, 4)
