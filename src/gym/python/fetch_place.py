"""What the two tasks share in which Fetch carries a cube. Both extend FetchPickAndPlace's observation."""

from collections.abc import Iterator

import mujoco
import numpy as np
from gymnasium_robotics.envs.fetch.pick_and_place import MujocoFetchPickAndPlaceEnv

from . import fetch
from .planner import Array

GRIPPER, CUBE, GOAL = slice(0, 3), slice(3, 6), slice(25, 28)
SQUARE_CENTRE, SQUARE_HALF_SIDE = np.array([1.34, 0.75]), 0.1
GOAL_CLEARANCE = 0.1
NEAR = 0.05
UP = np.array([0.0, 0.0, 1.0])


class Table(fetch.Scene, MujocoFetchPickAndPlaceEnv):  # type: ignore[misc]
    destination: Array

    def furnish(self, spec: mujoco.MjSpec) -> None:
        spec.worldbody.add_site(name="goal", size=[NEAR] * 3, rgba=[0, 0.8, 0, 0.3])

    def arrange(self) -> None:
        self.put_cube(0, *self.draw_point()[:2])
        self.draw_goal()

    def draw_point(self) -> Array:
        offset = self.np_random.uniform(-SQUARE_HALF_SIDE, SQUARE_HALF_SIDE, 2)
        return np.append(SQUARE_CENTRE + offset, fetch.CUBE_HEIGHT)

    def draw_goal(self) -> None:
        cube = self.data.joint("object0:joint").qpos[:3]
        self.destination = self.draw_point()
        while np.linalg.norm(self.destination - cube) < GOAL_CLEARANCE:
            self.destination = self.draw_point()

    def grasps(self) -> bool:
        pairs = self.data.contact.geom
        touching = set(pairs[(pairs == self.model.geom("object0").id).any(axis=1)].flat)
        return all(self.model.geom(f"robot0:{side}_gripper_finger_link").id in touching for side in "lr")

    def _render_callback(self) -> None:
        self.data.site("goal").xpos = self.destination


def is_near(a: Array, b: Array) -> bool:
    return bool(np.linalg.norm(a - b) <= NEAR)


def pick_up(pilot: fetch.Pilot) -> Iterator[Array]:
    cube = pilot.seen[CUBE]
    yield from pilot.move(cube + 0.06 * UP, fetch.OPEN)
    yield from pilot.move(cube, fetch.OPEN)
    for _ in range(3):
        yield pilot.towards(cube, fetch.CLOSED)
    yield from pilot.move(cube + 0.08 * UP, fetch.CLOSED, within=0.03)
