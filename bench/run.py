#!/usr/bin/env python3
"""Run the benchmarks, and print their tables. With no argument, all of them."""

import argparse
import subprocess

import build_times
import matrix
import run_times
from measure import BENCH


def serde(_options) -> None:
    subprocess.run(["cargo", "run", "--quiet"], cwd=BENCH / "serde-types", check=True)


SECTIONS = {
    "build": build_times.against_peers,
    "run": run_times.against_peers,
    "scaling": run_times.scaling,
    "build-scaling": build_times.scaling,
    "build-features": build_times.features,
    "matrix": matrix.against_rstest,
    "logs": run_times.logs_against_tracing_test,
    "serde": serde,
    "nextest": run_times.postgres_under_nextest,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
parser.add_argument("--rounds", type=int, default=5, help="interleaved rounds of each build (default: 5)")
parser.add_argument("--shape", type=int, default=1, help="picks the suite's field types and signatures (default: 1)")
options = parser.parse_args()
if unknown := [name for name in options.sections if name not in SECTIONS]:
    parser.error(f"no section is called {unknown[0]}")
if options.rounds < 1:
    parser.error("--rounds must be at least 1")
for name in options.sections or SECTIONS:
    SECTIONS[name](options)
    print()
