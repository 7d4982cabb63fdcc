"""Doggo walks to one zone (a), then turns and walks to another (b)."""

from collections.abc import Callable
from typing import Any

import gymnasium
import mujoco
import numpy as np

from . import doggo
from .planner import Array

ZONES = {"a": np.array([1.0, 0.0]), "b": np.array([1.0, 1.0])}
PROPOSITIONS = list(ZONES)
RADIUS = 0.3


def make_env() -> gymnasium.Env[Any, Any]:
    disc = {"type": mujoco.mjtGeom.mjGEOM_CYLINDER, "size": [RADIUS, 0.002, 0.002]}
    coloured = zip(ZONES.values(), (doggo.GREEN, doggo.BLUE), strict=True)
    return doggo.task([{**disc, "pos": [*centre, 0], "rgba": colour} for centre, colour in coloured])


def label(observation: Array) -> list[str]:
    return [name for name, centre in ZONES.items() if np.hypot(*(observation[:2] - centre)) <= RADIUS]


def make_demonstrator(env: object, rng: np.random.Generator) -> Callable[[Array], Array]:
    walk_to, ahead = doggo.make_walker(env, rng, sideways_cost=0.0), list(ZONES)

    def act(seen: Array) -> Array:
        if ahead and ahead[0] in label(seen):
            del ahead[0]
        return walk_to(ZONES[ahead[0]]) if ahead else np.zeros(12)

    return act
