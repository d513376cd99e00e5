"""Timing commands, and printing tables."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Callable, NamedTuple

BENCH = Path(__file__).resolve().parent


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def run(command: list, cwd: Path = BENCH, **variables: str) -> tuple[Cost, str]:
    """The wall time and the largest process of a command, and what it wrote to stdout."""
    with tempfile.NamedTemporaryFile("r") as report:
        # Through GNU time, since a child of Python starts out as large as Python is.
        timed = ["/usr/bin/time", "--format=%M", f"--output={report.name}", *command]
        start = time.perf_counter()
        done = subprocess.run(timed, cwd=cwd, env=os.environ | variables, capture_output=True, text=True)
        seconds = time.perf_counter() - start
        if done.returncode != 0:
            sys.exit(f"{command} failed:\n{done.stdout[-2000:]}{done.stderr}")
        return Cost(seconds, int(report.read()) / 1024), done.stdout


def interleaved(rounds: int, *sides: Callable[[], Cost]) -> list[Cost]:
    """The median cost of each side."""
    costs = zip(*[[side() for side in sides] for _ in range(rounds)])
    return [Cost(*map(statistics.median, zip(*side))) for side in costs]


def header(*cells: str) -> None:
    row(*cells)
    print("|---" * len(cells) + "|")


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def ratio_row(name: str, peer: float, ours: float, unit: str) -> None:
    shown = [f"{value:.0f}" if value >= 100 else f"{value:.3g}" for value in (peer, ours)]
    row(name, f"{shown[0]} {unit}", f"{shown[1]} {unit}", f"{peer / ours:.1f}x")
