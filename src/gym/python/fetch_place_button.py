"""Fetch brings a cube to a goal, then presses a button, which draws a new goal."""

from collections.abc import Iterator
from typing import Any

import gymnasium
import mujoco
import numpy as np

from . import fetch
from .fetch_place import CUBE, GOAL, GRIPPER, NEAR, UP, Table, is_near, pick_up
from .planner import Array

PROPOSITIONS = ["grasp", "goal_reached", "button_reached"]
BUTTON = np.array([1.20, 0.55, 0.45])
GRASP = 31


class ButtonTable(Table):
    def furnish(self, spec: mujoco.MjSpec) -> None:
        super().furnish(spec)
        spec.worldbody.add_site(pos=BUTTON, size=[NEAR] * 3, rgba=[0.9, 0, 0, 0.3])

    def arrange(self) -> None:
        super().arrange()
        self.is_pressed = False

    def observe(self, stock: Array) -> Array:
        was_pressed, self.is_pressed = self.is_pressed, is_near(stock[GRIPPER], BUTTON)
        if self.is_pressed and not was_pressed:
            self.draw_goal()
        return np.concatenate([stock, self.destination, BUTTON, [self.grasps()]])


def make_env() -> gymnasium.Env[Any, Any]:
    return fetch.task(ButtonTable, width=32, steps=500)


def label(observation: Array) -> dict[str, bool]:
    return {
        "grasp": observation[GRASP] > 0.5,
        "goal_reached": is_near(observation[CUBE], observation[GOAL]),
        "button_reached": is_near(observation[GRIPPER], BUTTON),
    }


def shuttle(pilot: fetch.Pilot) -> Iterator[Array]:
    yield from pick_up(pilot)
    while True:
        yield from pilot.move(pilot.seen[GOAL] + 0.02 * UP, fetch.CLOSED)
        yield from pilot.move(BUTTON, fetch.CLOSED, within=0.03)


def make_demonstrator(env: object, rng: np.random.Generator) -> fetch.Pilot:
    return fetch.Pilot(shuttle, rng, noise=0.05)
