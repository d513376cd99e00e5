"""Run times, from the programs in runtime/."""

import json
import re

from measure import BENCH, header, interleaved, ratio_row, row, run

EMPTY_TESTS = 4096


def built(target: str, *arguments: str) -> str:
    """The executable that a cargo command makes for a target."""
    lines = run(["cargo", *arguments, "--message-format=json-render-diagnostics"], BENCH / "runtime")[1].splitlines()
    return next(line["executable"] for line in map(json.loads, lines) if line.get("target", {}).get("name") == target)


def rows_binary() -> str:
    return built("rows", "test", "--no-run", "--test", "rows")


def against_peers(options) -> None:
    header("Run", "Peer", "compono", "Ratio")
    for flags, mode in (([], "unoptimised"), (["--release"], "release")):
        for line in run([built("runtime", "build", *flags), "peers"])[1].splitlines():
            name, peer, ours = line.split("\t")
            ratio_row(f"{name}, {mode}", float(peer) / 1e3, float(ours) / 1e3, "µs")

    tests = rows_binary()
    empty, table = interleaved(
        options.rounds, lambda: run([tests, "--quiet", "empty"])[0], lambda: run([tests, "table"], ROWS="100000")[0]
    )
    per_test, per_row = empty.seconds / EMPTY_TESTS, table.seconds / 100_000
    ratio_row("One of 100,000 rows against one empty test, unoptimised", per_test * 1e6, per_row * 1e6, "µs")


def scaling(_options) -> None:
    header("Work, unoptimised", "Usual size", "µs each at 1x / 10x / 100x", "Peak MB at 1x / 10x / 100x")
    program, tests = built("runtime", "build"), rows_binary()

    def workload(name: str, size: int) -> tuple[float, float]:
        cost, nanoseconds = run([program, "scaling", name, str(size)])
        return float(nanoseconds) / 1e9, cost.megabytes

    sizes = dict(line.split("\t") for line in run([program, "scaling"])[1].splitlines()) | {"rows": "10000"}
    for name, usual in sizes.items():
        times, memory = [], []
        for size in (int(usual) * factor for factor in (1, 10, 100)):
            seconds, megabytes = run([tests, "table"], ROWS=str(size))[0] if name == "rows" else workload(name, size)
            times.append(f"{seconds / size * 1e6:.1f}")
            memory.append(f"{megabytes:.0f}")
        row(name, f"{int(usual):,}", " / ".join(times), " / ".join(memory))


def postgres_under_nextest(options) -> None:
    """The example's fifty PostgreSQL tests, which share one server under both runners."""
    shop = ["--package", "shop", "--test", "shop", "postgres::"]

    def timed(*command: str):
        return run(["cargo", *command, *shop], BENCH.parent, COMPONO_FAIL_ON_SKIP="1")[0]

    timed("test")
    cargo, nextest = interleaved(options.rounds, lambda: timed("test"), lambda: timed("nextest", "run"))
    header("Run", "nextest", "cargo test", "Ratio")
    ratio_row("50 PostgreSQL tests", nextest.seconds, cargo.seconds, "s")


def logs_against_tracing_test(options) -> None:
    header("Logs, for each test", "tracing-test", "compono", "Ratio")
    folder, binaries = BENCH / "logs", []
    for name in ("peer", "ours"):
        binaries.append(built(name, "test", "--no-run", "--test", name, f"--manifest-path={folder / 'Cargo.toml'}"))
    names = re.findall(r"(\S+): test", run([binaries[0], "--list"])[1])
    for count in (100, 1000):
        commands = [[binary, "--test-threads=1", "--quiet", "--exact", *names[:count]] for binary in binaries]
        peer, ours = interleaved(options.rounds, *(lambda command=command: run(command)[0] for command in commands))
        ratio_row(f"In a run of {count:,}", peer.seconds / count * 1e3, ours.seconds / count * 1e3, "ms")
