"""Runs an exported policy with ONNX Runtime.

Each line of input is a state's numbers, then the names of the propositions that hold in it.
Each line of output is the action.

    echo "0.2 -0.5 left" | python run_onnx.py policy.onnx
"""

import json
import sys
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
from numpy.typing import ArrayLike, NDArray


class ViolatedError(Exception):
    """The formula can no longer be satisfied in this episode."""


class Controller:
    """Call `act` once per step, beginning with the episode's first state."""

    def __init__(self, model: Path) -> None:
        self.session = onnxruntime.InferenceSession(model)
        self.automaton = json.loads(model.with_suffix(".automaton.json").read_bytes())
        self.restart()

    def restart(self) -> None:
        """Forgets the episode so far."""
        self.automaton_state = 0

    def act(self, state: ArrayLike, label: Collection[str]) -> NDArray[Any]:
        """The action in `state`, where the propositions named in `label` hold."""
        states = np.asarray_chkfinite([state], dtype=np.float32)
        if unknown := set(label).difference(self.automaton["propositions"]):
            raise ValueError(f"the policy knows no proposition named {unknown.pop()!r}")
        self.automaton_state = self._read(label)
        if self.automaton_state == self.automaton["sink"]:
            raise ViolatedError("the formula was violated")
        inputs = {"state": states, "automaton_state": np.array([self.automaton_state], np.int64)}
        actions, jumped = self.session.run(["action", "next_automaton_state"], inputs)
        self.automaton_state = int(jumped[0])
        return np.asarray(actions[0])

    def _read(self, label: Collection[str]) -> int:
        target = self.automaton["states"][self.automaton_state]["next"]
        while "branch" in target:
            branch = self.automaton["branches"][target["branch"]]
            holds = self.automaton["tested"][branch["test"]] in label
            target = branch["if_true" if holds else "if_false"]
        return int(target["state"])


if __name__ == "__main__":
    controller = Controller(Path(sys.argv[1]))
    width = controller.session.get_inputs()[0].shape[1]
    for line in sys.stdin:
        words = line.split()
        print(controller.act(words[:width], words[width:]).tolist())
