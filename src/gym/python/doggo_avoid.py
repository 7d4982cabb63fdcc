"""Doggo walks to the end (a) of a straight corridor without leaving it (z)."""

from collections.abc import Callable
from typing import Any

import gymnasium
import mujoco
import numpy as np

from . import doggo
from .planner import Array

PROPOSITIONS = ["a", "z"]
FINISH, HALF_WIDTH = 1.5, 0.25


def make_env() -> gymnasium.Env[Any, Any]:
    def line(x: float, y: float, size: list[float], colour: list[float]) -> dict[str, Any]:
        return {"type": mujoco.mjtGeom.mjGEOM_BOX, "pos": [x, y, 0], "size": [*size, 0.002], "rgba": colour}

    sides = [line(0, y, [5, 0.01], doggo.RED) for y in (-HALF_WIDTH, HALF_WIDTH)]
    return doggo.task([*sides, line(FINISH, 0, [0.01, HALF_WIDTH], doggo.GREEN)])


def label(observation: Array) -> dict[str, bool]:
    return {"a": observation[0] >= FINISH, "z": abs(observation[1]) > HALF_WIDTH}


def make_demonstrator(env: object, rng: np.random.Generator) -> Callable[[Array], Array]:
    walk_to = doggo.make_walker(env, rng, sideways_cost=0.5)
    return lambda seen: walk_to(np.array([4.0, 0.0])) if seen[0] < FINISH + 0.1 else np.zeros(12)
