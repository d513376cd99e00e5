"""Build times of the suite that suite.py writes."""

import itertools
import shutil
import sys
from functools import partial
from pathlib import Path

from measure import BENCH, Cost, header, interleaved, ratio_row, row, run

BUILD = ["cargo", "test", "--no-run", "--quiet"]
EDITS = itertools.count()


def write_suite(name: str, *options: str) -> Path:
    folder = BENCH / "target" / name
    shutil.rmtree(folder, ignore_errors=True)
    run([sys.executable, "suite.py", folder, "--compono", BENCH.parent / "compono", *options])
    return folder


def cold(package: Path, **variables: str) -> Cost:
    shutil.rmtree(package / "target", ignore_errors=True)
    return run(BUILD, package, **variables)[0]


def cold_as_installed(package: Path) -> Cost:
    """cargo builds only a path dependency incrementally, not one from git or a registry."""
    return cold(package, CARGO_INCREMENTAL="0")


def full(package: Path) -> Cost:
    run(["cargo", "clean", "--quiet", "--package", f"suite_{package.name}"], package)
    return run(BUILD, package)[0]


def edit(package: Path) -> Cost:
    unit = package / "src" / "unit0.rs"
    unit.write_text(unit.read_text().replace("c.id = !", f"c.id = {next(EDITS)}; c.id = !", 1))
    return run(BUILD, package)[0]


def compare(suite: Path, rounds: int, step) -> list[Cost]:
    return interleaved(rounds, partial(step, suite / "peers"), partial(step, suite / "compono"))


def check(suite: Path) -> None:
    """Builds the dependencies, and makes sure that what is timed passes."""
    for flavour in ("peers", "compono"):
        run(["cargo", "test"], suite / flavour)


def count_crates(package: Path) -> int:
    lines = run(["cargo", "tree", "--prefix", "none", "--no-dedupe"], package)[1].splitlines()
    return len({line for line in lines if " v" in line}) - 1


def against_peers(options) -> None:
    header("Build", "Peers", "compono", "Ratio")
    empty = write_suite("empty", "--scale", "0")
    crates = [count_crates(empty / flavour) for flavour in ("peers", "compono")]
    for measure, suffix in ((cold_as_installed, ""), (cold, ", compono by path")):
        peers, ours = compare(empty, options.rounds, measure)
        ratio_row(f"Cold build of dependencies{suffix}", peers.seconds, ours.seconds, "s")
    ratio_row("Dependencies", *crates, "crates")

    for flags, suffix in (([], ""), (["--no-doubles"], ", no doubles")):
        suite = write_suite("suite", "--shape", str(options.shape), *flags)
        check(suite)
        peers, ours = compare(suite, options.rounds, full)
        ratio_row(f"Full build of 600 tests{suffix}", peers.seconds, ours.seconds, "s")
        ratio_row(f"Its peak memory{suffix}", peers.megabytes, ours.megabytes, "MB")
        peers, ours = compare(suite, options.rounds, edit)
        ratio_row(f"Rebuild after a one-line edit{suffix}", peers.seconds, ours.seconds, "s")


def features(options) -> None:
    header("Build", "Peers", "compono", "Ratio")
    for flag, name in (("--discover", "`discover!`"), ("--tokio", "async")):
        for scale in (2, 20):
            suite = write_suite("features", "--shape", str(options.shape), "--scale", str(scale), flag)
            check(suite)
            for step, what in ((full, "Full build"), (edit, "Rebuild after an edit")):
                peers, ours = compare(suite, options.rounds, step)
                ratio_row(f"{what}, {name}, {scale * 30} tests", peers.seconds, ours.seconds, "s")


def scaling(options) -> None:
    header("Tests in the suite", "Full build", "Peak memory", "Rebuild after an edit")
    for scale in (2, 20, 200):
        package = write_suite("scaled", "--shape", str(options.shape), "--scale", str(scale)) / "compono"
        run(BUILD, package)
        built, edited = full(package), edit(package)
        row(f"{scale * 30:,}", f"{built.seconds:.1f} s", f"{built.megabytes:.0f} MB", f"{edited.seconds:.1f} s")
