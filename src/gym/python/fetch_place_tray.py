"""Fetch puts a cube in a tray if there is one, and otherwise at a goal."""

from collections.abc import Iterator
from typing import Any

import gymnasium
import mujoco
import numpy as np

from . import fetch
from .fetch_place import CUBE, GOAL, UP, Table, is_near, pick_up
from .planner import Array

PROPOSITIONS = ["grasp", "tray_present", "in_tray", "in_goal"]
TRAY = np.array([1.42, 0.95, fetch.CUBE_HEIGHT])
WALL_OFFSET, WALL_HEIGHT, WALL_THICKNESS = 0.06, 0.02, 0.01
IN_TRAY_OFFSET, IN_TRAY_HEIGHT = 0.035, 0.435
GRASP, TRAY_PRESENT = 28, 29


class TrayTable(Table):
    def furnish(self, spec: mujoco.MjSpec) -> None:
        super().furnish(spec)
        tray = spec.worldbody.add_body(name="tray", pos=TRAY)
        z = WALL_HEIGHT / 2 - fetch.CUBE_HALF_SIDE
        for x, y in WALL_OFFSET * np.array([[1, 0], [-1, 0], [0, 1], [0, -1]]):
            size = [abs(y) + WALL_THICKNESS / 2, abs(x) + WALL_THICKNESS / 2, WALL_HEIGHT / 2]
            tray.add_geom(type=mujoco.mjtGeom.mjGEOM_BOX, pos=[x, y, z], size=size, rgba=[0.2, 0.3, 0.9, 1])

    def arrange(self) -> None:
        super().arrange()
        self.has_tray = self.np_random.random() < 0.5
        # The floor is an endless plane, so the tray waits above it.
        self.model.body("tray").pos = TRAY + (0 if self.has_tray else 100 * UP)
        if self.has_tray:
            self.destination = TRAY

    def observe(self, stock: Array) -> Array:
        return np.concatenate([stock, self.destination, [self.grasps(), self.has_tray]])


def make_env() -> gymnasium.Env[Any, Any]:
    return fetch.task(TrayTable, width=30, steps=500)


def label(observation: Array) -> dict[str, bool]:
    cube, has_tray = observation[CUBE], observation[TRAY_PRESENT] > 0.5
    is_inside = abs(cube - TRAY)[:2].max() <= IN_TRAY_OFFSET and cube[2] < IN_TRAY_HEIGHT
    return {
        "grasp": observation[GRASP] > 0.5,
        "tray_present": has_tray,
        "in_tray": has_tray and is_inside,
        "in_goal": not has_tray and is_near(cube, observation[GOAL]),
    }


def deliver(pilot: fetch.Pilot) -> Iterator[Array]:
    destination = pilot.seen[GOAL]
    yield from pick_up(pilot)
    yield from pilot.move(destination + 0.08 * UP, fetch.CLOSED)
    yield from pilot.move(destination, fetch.CLOSED)
    while True:
        yield pilot.towards(destination, fetch.OPEN)


def make_demonstrator(env: object, rng: np.random.Generator) -> fetch.Pilot:
    return fetch.Pilot(deliver, rng, noise=0.05)
