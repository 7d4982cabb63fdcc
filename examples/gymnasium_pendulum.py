"""Gymnasium's pendulum, swung from side to side and never over the top.

tiloil train --python examples/gymnasium_pendulum.py --formula 'GF(left & XF right) & G!over' --steps 10000
"""

import math
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

Observation = NDArray[np.float32]

PROPOSITIONS = ["left", "right", "over"]


class StartHanging(gymnasium.Wrapper[Any, Any, Any, Any]):
    """The stock pendulum may start at the top, where the formula is violated at once."""

    def reset(self, *, seed: int | None = None, options: object = None) -> tuple[Any, dict[str, Any]]:
        observation, info = self.env.reset(seed=seed)
        while abs(degrees(observation)) > 30:
            observation, info = self.env.reset()
        return observation, info


def make_env() -> gymnasium.Env[Any, Any]:
    return StartHanging(gymnasium.make("Pendulum-v1"))


def degrees(observation: Observation) -> float:
    """The angle from hanging straight down, positive to the left."""
    return math.degrees(math.atan2(observation[1], -observation[0]))


def label(observation: Observation) -> dict[str, bool]:
    angle = degrees(observation)
    return {"left": angle > 80, "right": angle < -80, "over": abs(angle) > 150}


def make_demonstrator(env: object, rng: np.random.Generator) -> Callable[[Observation], list[float]]:
    """Optional. Pushes along with the swing until it has the energy to pass the horizontal."""

    def act(observation: Observation) -> list[float]:
        height, _, speed = observation
        energy = speed**2 / 30 + height
        return [np.sign(speed) * (energy < 0.1) + rng.normal(0, 0.2)]

    return act
