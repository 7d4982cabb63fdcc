"""A walk along a line, which the tests change by appending to it."""

import ctypes
import os
import time

import gymnasium
import numpy as np
from gymnasium import spaces

PROPOSITIONS = ["far", "behind"]


def on_step(env):
    pass


class Walk(gymnasium.Env):
    observation_space = spaces.Box(-np.inf, np.inf, (2,), np.float64)
    action_space = spaces.Box(-1, 2, (1,), np.float32)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.x, self.tag, self.steps = 0.0, self.np_random.random(), 0
        return self.observe(), {}

    def step(self, action):
        assert self.action_space.contains(action)
        self.x += float(np.sum(action))
        self.steps += 1
        on_step(self)
        return self.observe(), 0.0, self.x > 1000, self.x < -1000, {}

    def observe(self):
        return np.array([self.x, self.tag])


def make_env():
    return gymnasium.wrappers.TimeLimit(Walk(), 5)


def label(observation):
    return ["far"] if observation[0] >= 3 else ["behind"] if observation[0] < 0 else []


def hang(env):
    time.sleep(600)


def hang_holding_the_lock(env):
    """No Python thread runs during a call through PyDLL."""
    ctypes.PyDLL(None).sleep(600)


def write_pid():
    path = os.path.join(os.path.dirname(__file__), "pid")
    with open(path + ".new", "w") as file:
        file.write(str(os.getpid()))
    os.replace(path + ".new", path)
