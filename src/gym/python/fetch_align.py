"""Fetch pushes three cubes in turn (a, b, c) to the centre line of the table."""

from collections.abc import Iterator
from typing import Any

import gymnasium
import mujoco
import numpy as np
from gymnasium_robotics.envs.fetch.push import MujocoFetchPushEnv
from gymnasium_robotics.utils.mujoco_utils import get_site_xvelp

from . import fetch
from .planner import Array

PROPOSITIONS = ["a", "b", "c"]
START_X, START_Y, SCATTER = (1.42, 1.32, 1.22), 0.65, 0.01
LINE, HALF_WIDTH, TABLE_TOP = 0.75, 0.05, 0.4
COLOURS = ([0.9, 0.2, 0.2, 1], [0.2, 0.7, 0.2, 1], [0.2, 0.3, 0.9, 1])


class Cubes(fetch.Scene, MujocoFetchPushEnv):  # type: ignore[misc]
    def furnish(self, spec: mujoco.MjSpec) -> None:
        box = mujoco.mjtGeom.mjGEOM_BOX
        for index in (1, 2):
            name = f"object{index}"
            # Clear of the arm and of each other, since setting up runs the physics.
            body = spec.worldbody.add_body(name=name, pos=[1.1, 0.85 + 0.1 * index, fetch.CUBE_HEIGHT])
            body.add_joint(name=f"{name}:joint", type=mujoco.mjtJoint.mjJNT_FREE, damping=0.01)
            body.add_geom(name=name, type=box, size=[fetch.CUBE_HALF_SIDE] * 3, mass=2)
            body.add_site(name=name)
        for index, colour in enumerate(COLOURS):
            spec.geom(f"object{index}").rgba = colour
        size = [0.25, HALF_WIDTH, 0.001]
        spec.worldbody.add_site(type=box, pos=[1.3, LINE, TABLE_TOP], size=size, rgba=[1, 0.8, 0, 0.3])

    def arrange(self) -> None:
        self.data.qvel[-18:] = 0
        for index, x in enumerate(START_X):
            self.put_cube(index, *([x, START_Y] + self.np_random.uniform(-SCATTER, SCATTER, 2)))

    def observe(self, stock: Array) -> Array:
        gripper = stock[:3]
        parts = [gripper, stock[20:23]]
        for name in ("object0", "object1", "object2"):
            cube = self.data.body(name)
            velocity = get_site_xvelp(self.model, self.data, name) * self.dt
            parts += [cube.xpos, cube.xpos - gripper, cube.xquat, velocity]
        return np.concatenate(parts)


def make_env() -> gymnasium.Env[Any, Any]:
    return fetch.task(Cubes, width=45, steps=50)


def cube(observation: Array, index: int) -> Array:
    return observation[6 + 13 * index :][:3]


def label(observation: Array) -> dict[str, bool]:
    cubes = {name: cube(observation, index) for index, name in enumerate(PROPOSITIONS)}
    return {name: abs(y - LINE) <= HALF_WIDTH and z > TABLE_TOP for name, (_, y, z) in cubes.items()}


def push_each_cube(pilot: fetch.Pilot) -> Iterator[Array]:
    for index in range(3):
        x, y, _ = cube(pilot.seen, index)
        behind = y - 0.06
        if index == 0:
            yield pilot.towards([*pilot.seen[:2], 0.48])
            yield from pilot.move([x, behind, 0.48], within=0.02)
        else:
            yield from pilot.move([pilot.seen[0], behind, fetch.CUBE_HEIGHT], within=0.02)
        yield from pilot.move([x, behind, fetch.CUBE_HEIGHT], within=0.02)
        while cube(pilot.seen, index)[1] < 0.715:
            yield pilot.towards([cube(pilot.seen, index)[0], LINE, fetch.CUBE_HEIGHT])


def make_demonstrator(env: object, rng: np.random.Generator) -> fetch.Pilot:
    return fetch.Pilot(push_each_cube, rng, noise=0.1)
