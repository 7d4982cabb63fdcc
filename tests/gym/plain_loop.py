"""Steps and labels a robot with no bridge. Prints the last state and each episode's seconds."""

import importlib
import json
import sys
import time
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[2] / "src" / "gym"))
name, episodes, actions = sys.argv[1], int(sys.argv[2]), np.array(json.loads(sys.argv[3]), np.float32)
task = importlib.import_module(f"python.{name}")
env = task.make_env()

times = []
for _ in range(episodes):
    env.reset(seed=0)
    start = time.perf_counter()
    for action in actions:
        observation = env.step(action)[0]
        task.label(observation)
    times.append(time.perf_counter() - start)
print(json.dumps([observation.astype(np.float32).tolist(), times]))
