"""What the Fetch tasks share. The robot's model is loaded from its package and extended in memory."""

from collections.abc import Callable, Iterator
from typing import Any

import gymnasium
import mujoco
import numpy as np
from gymnasium_robotics.envs.fetch.fetch_env import MujocoFetchEnv
from gymnasium_robotics.utils.mujoco_utils import MujocoModelNames
from numpy.typing import ArrayLike

from .planner import Array

CUBE_HALF_SIDE = 0.025
CUBE_HEIGHT = 0.425  # Of its centre, at rest on the table.
CAMERA = {"distance": 1.25, "azimuth": 160.0, "elevation": -32.0, "lookat": np.array([1.35, 0.75, 0.47])}
OPEN, CLOSED = 1.0, -1.0


class Scene(MujocoFetchEnv):  # type: ignore[misc]
    """Goes before a stock Fetch class among a task's bases, to add objects to its model."""

    def furnish(self, spec: mujoco.MjSpec) -> None:
        """Adds the task's objects. The stock actions allow no further mocap body."""

    def arrange(self) -> None:
        """Places the objects for an episode."""

    def observe(self, stock: Array) -> Array:
        return stock

    def put_cube(self, index: int, x: float, y: float) -> None:
        self.data.joint(f"object{index}:joint").qpos = [x, y, CUBE_HEIGHT, 1, 0, 0, 0]

    def _initialize_simulation(self) -> None:
        spec = mujoco.MjSpec.from_file(self.fullpath)
        spec.visual.global_.offwidth, spec.visual.global_.offheight = self.width, self.height
        spec.site("target0").rgba = [0, 0, 0, 0]
        self.furnish(spec)
        self.model = spec.compile()
        self.data = mujoco.MjData(self.model)
        self._model_names = MujocoModelNames(self.model)
        self._env_setup(self.initial_qpos)
        self.initial_time = self.data.time
        self.initial_qpos: Any = self.data.qpos.copy()
        self.initial_qvel = self.data.qvel.copy()

    def _reset_sim(self) -> bool:
        super()._reset_sim()
        self.arrange()
        mujoco.mj_forward(self.model, self.data)
        return True

    def _render_callback(self) -> None:
        """The stock one recomputes contacts, so that a filmed episode would differ from the real one."""


def task(scene: type[Scene], width: int, steps: int) -> gymnasium.Env[Any, Any]:
    robot = scene(default_camera_config=CAMERA)
    space = gymnasium.spaces.Box(-np.inf, np.inf, (width,), np.float64)
    env: Any = gymnasium.wrappers.TransformObservation(
        robot, lambda s: robot.observe(s["observation"]), space
    )
    return gymnasium.wrappers.TimeLimit(env, steps)


class Pilot:
    """Plays a script: a generator of actions, which finds the newest observation in `seen`."""

    def __init__(self, script: Callable[["Pilot"], Iterator[Array]], rng: np.random.Generator, noise: float):
        self.seen: Array = np.empty(0)
        self.actions, self.rng, self.noise = script(self), rng, noise

    def __call__(self, observation: Array) -> Array:
        self.seen = observation
        return next(self.actions, np.zeros(4)) + self.rng.normal(0, self.noise, 4)

    def towards(self, target: ArrayLike, fingers: float = 0.0) -> Array:
        return np.append(np.clip(26 * (np.asarray(target) - self.seen[:3]), -1, 1), fingers)

    def move(self, target: ArrayLike, fingers: float = 0.0, within: float = 0.015) -> Iterator[Array]:
        while np.linalg.norm(np.asarray(target) - self.seen[:3]) > within:
            yield self.towards(target, fingers)
