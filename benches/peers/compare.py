"""Runs `cargo bench --bench update` and `peer.py`, and prints their figures side by side."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

PEERS = ["sb3", "sbx"]


def run(command: list[str], cores: list[int]) -> Any:
    """Runs a command on the given cores, and parses the JSON that it prints."""
    pinned = ["taskset", "--cpu-list", ",".join(map(str, cores)), *command]
    return json.loads(subprocess.run(pinned, check=True, stdout=subprocess.PIPE).stdout)


def main() -> None:
    cores = sorted(os.sched_getaffinity(0))[:2]
    bench = ["cargo", "bench", "--quiet", "--bench", "update", *sys.argv[1:]]
    subprocess.run([*bench, "--no-run"], check=True)
    ours = run([*bench, "--", "--json"], cores)
    shapes = json.dumps([figures["shape"] for figures in ours["shapes"]])
    peer = [sys.executable, str(Path(__file__).with_name("peer.py"))]

    print("\n| Cores | Shape | Loop steps/s | SB3 | SBX | Ours / SB3 | Ours / SBX |")
    print("|---|---|---|---|---|---|---|")
    predictions = 0.0
    for count in range(1, len(cores) + 1):
        sb3, sbx = (run([*peer, name, shapes], cores[:count]) for name in PEERS)
        predictions = max(predictions, sb3["policy_actions"])
        for index, figures in enumerate(ours["shapes"]):
            steps = figures["loop_steps"][count - 1]
            theirs = [sb3["loop_steps"][index], sbx["loop_steps"][index]]
            rates = " | ".join(f"{rate:.0f}" for rate in [steps, *theirs])
            ratios = " | ".join(f"{steps / rate:.1f}x" for rate in theirs)
            print(f"| {count} | {index + 1} | {rates} | {ratios} |", flush=True)
    ratio = ours["policy_actions"] / predictions
    print(f"\nSB3's `predict` takes {1e6 / predictions:.0f} us, {ratio:.0f} times as long.")


if __name__ == "__main__":
    main()
