"""Predictive sampling, the demonstrator of the robots that no script can steer."""

from collections.abc import Callable

import mujoco
import numpy as np
from mujoco import rollout
from numpy.typing import NDArray

Array = NDArray[np.float64]
FULL_STATE = mujoco.mjtState.mjSTATE_FULLPHYSICS


class Planner:
    """At each step, tries noisy copies of its plan on a copy of the simulator, and keeps the best."""

    def __init__(
        self,
        model: mujoco.MjModel,
        rng: np.random.Generator,
        *,
        substeps: int,
        plans: int,
        horizon: int,
        noise: float,
        hold: int = 1,
    ) -> None:
        self.model, self.scratch, self.rng = model, mujoco.MjData(model), rng
        self.substeps, self.noise, self.hold = substeps, noise, hold
        self.noise_shape = (plans, horizon // hold, model.nu)
        self.plan: Array = np.zeros((horizon, model.nu))

    def act(self, data: mujoco.MjData, cost: Callable[[Array], Array]) -> Array:
        """`cost` is given the positions, by plan, physics step and joint, and returns one number a plan."""
        noise = self.rng.normal(0, self.noise, self.noise_shape).repeat(self.hold, axis=1)
        noise[0] = 0
        plans = np.clip(self.plan + noise, -1, 1)
        state = np.empty(mujoco.mj_stateSize(self.model, FULL_STATE))
        mujoco.mj_getState(self.model, data, state, FULL_STATE)
        states, _ = rollout.rollout(self.model, self.scratch, state, plans.repeat(self.substeps, axis=1))
        # A state starts with the time.
        best: Array = plans[np.argmin(cost(states[:, :, 1 : 1 + self.model.nq]))]
        self.plan = np.concatenate([best[1:], best[-1:]])
        return np.asarray(best[0])
