"""Replays the Rust controller's traces through the Python example. `.ci/onnx` runs it."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import safetensors

import run_onnx

TOLERANCE = 1e-5
# Far outside the yard a state is clamped at ten deviations, where sums and their rounding are larger.
FAR, FAR_TOLERANCE = 10, 1e-4


def names(controller, call):
    propositions = enumerate(controller.automaton["propositions"])
    return [name for place, name in propositions if call["label"] >> place & 1]


def largest_errors(controller, calls):
    """Among the states in and around the yard, and among those far away."""
    largest = [0.0, 0.0]
    for call in calls:
        is_far = max(map(abs, call["state"])) > FAR
        if call["restart"]:
            controller.restart()
        try:
            action = controller.act(call["state"], names(controller, call))
            largest[is_far] = np.maximum(largest[is_far], np.abs(action - np.float32(call["action"])).max())
        except run_onnx.ViolatedError:
            assert call["action"] is None, call
        assert controller.automaton_state == call["automaton_state"], call
    return largest


def check_batch(controller, calls):
    """A batch that mixes all automaton states gives what its rows give alone."""
    states = np.float32([call["state"] for call in calls[:100]])
    automaton_states = np.arange(len(states), dtype=np.int64) % len(controller.automaton["states"])

    def run(rows):
        inputs = {"state": states[rows], "automaton_state": automaton_states[rows]}
        return controller.session.run(None, inputs)

    alone = zip(*(run([row]) for row in range(len(states))), strict=True)
    for together, rows in zip(run(slice(None)), alone, strict=True):
        np.testing.assert_allclose(together, np.concatenate(rows), rtol=0, atol=TOLERANCE)


def check_command_line(model, controller, call):
    line = " ".join([*map(str, call["state"]), *names(controller, call)])
    output = subprocess.check_output([sys.executable, run_onnx.__file__, model], input=line, text=True)
    np.testing.assert_allclose(json.loads(output), call["action"], rtol=0, atol=TOLERANCE)


def main(folder):
    models = sorted(folder.glob("*.onnx"))
    assert models, f"no models in {folder}"
    for model in models:
        onnx.checker.check_model(model, full_check=True)
        with safetensors.safe_open(model.with_suffix(".safetensors"), "numpy") as policy:
            assert policy.get_tensor("state.centre").shape == (2,)
        calls = [json.loads(line) for line in model.with_suffix(".jsonl").read_text().splitlines()]
        controller = run_onnx.Controller(model)
        error, far_error = largest_errors(controller, calls)
        print(f"{model.stem}: {len(calls)} calls, largest error {error:.1e}, and {far_error:.1e} far away")
        assert error <= TOLERANCE
        assert far_error <= FAR_TOLERANCE
        check_batch(controller, calls)
        if model.stem.endswith("-plain"):
            check_command_line(model, controller, calls[0])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
