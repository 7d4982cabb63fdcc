"""HalfCheetah stands on its front legs (b), then on its back legs (d), by front flips."""

import math
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
from gymnasium.wrappers import TransformObservation

from .planner import Array, Planner

PROPOSITIONS = ["b", "d"]
PITCH = 2  # Its place among the joint positions. Positive is nose down.
WINDOW = math.pi / 6


def make_env() -> gymnasium.Env[Any, Any]:
    space = gymnasium.spaces.Box(-np.inf, np.inf, (18,), np.float64)
    return TransformObservation(gymnasium.make("HalfCheetah-v5"), wrap_pitch, space)


def wrap_pitch(stock: Array) -> Array:
    """The stock pitch grows with every flip, so later flips would look unlike any demonstration."""
    observation = np.empty(18)
    observation[:3] = stock[0], math.sin(stock[1]), math.cos(stock[1])
    observation[3:] = stock[2:]
    return observation


def label(observation: Array) -> list[str]:
    sine = observation[1]
    return [] if abs(sine) < math.cos(WINDOW) else ["b" if sine > 0 else "d"]


def make_demonstrator(env: Any, rng: np.random.Generator) -> Callable[[Array], Array]:
    robot = env.unwrapped
    planner = Planner(robot.model, rng, substeps=robot.frame_skip, plans=32, horizon=15, noise=0.7, hold=3)
    return lambda _: planner.act(robot.data, lambda positions: -positions[:, :, PITCH].mean(axis=1))
