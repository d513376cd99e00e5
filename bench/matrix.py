"""Build times of one test with many combinations of values, under rstest and under compono."""

import itertools
import shutil
from functools import partial
from pathlib import Path

from build_times import BUILD, full
from measure import BENCH, Cost, header, interleaved, row, run

SIDES = {
    "peers": ("rstest::rstest", 'rstest = { version = "0.29", default-features = false }'),
    "compono": ("compono::compose", f'compono = {{ path = "{BENCH.parent / "compono"}" }}'),
}
EDITS = itertools.count(1)


def write(sizes: tuple[int, int, int]) -> Path:
    suite = BENCH / "target" / "matrix"
    shutil.rmtree(suite, ignore_errors=True)
    counts, prices, names = (", ".join(form.format(i) for i in range(n)) for form, n in zip(("{}", "{}", '"n{}"'), sizes))
    for side, (attribute, dependency) in SIDES.items():
        (suite / side / "src").mkdir(parents=True)
        (suite / side / "Cargo.toml").write_text(
            f'[package]\nname = "suite_{side}"\nedition = "2024"\n[workspace]\n[dev-dependencies]\n{dependency}\n'
        )
        (suite / side / "src" / "lib.rs").write_text(
            f"#[cfg(test)]\n#[{attribute}]\n"
            f"fn totals(#[values({counts})] count: u32, #[values({prices})] price: u64, #[values({names})] name: &str) {{\n"
            '    let line = format!("{name}: {}", u64::from(count) * price + 0);\n'
            "    assert!(line.starts_with(name));\n}\n"
        )
        run(["cargo", "test", "--lib"], suite / side)
    write_empty_tests(suite / "empty", sizes)
    return suite


def write_empty_tests(package: Path, sizes: tuple[int, int, int]) -> None:
    """As many plain tests, which no macro can beat."""
    tests = "".join(f"#[test] fn t{i}() {{}}" for i in range(sizes[1] * sizes[2]))
    (package / "src").mkdir(parents=True)
    (package / "Cargo.toml").write_text('[package]\nname = "suite_empty"\nedition = "2024"\n[workspace]\n')
    (package / "src" / "lib.rs").write_text(
        "#[test] fn edited() { let price = 1; assert!(price + 0 > 0); }\n"
        + "".join(f"mod m{i} {{ {tests} }}\n" for i in range(sizes[0]))
    )
    run(BUILD, package)


def edit(package: Path) -> Cost:
    source = package / "src" / "lib.rs"
    source.write_text(source.read_text().replace("price + ", f"price + {next(EDITS)} + ", 1))
    return run(BUILD, package)[0]


def against_rstest(options) -> None:
    header("Matrix", "rstest", "compono", "Ratio", "Empty `#[test]`s")
    for sizes in ((10, 10, 5), (25, 20, 10)):
        suite, tests = write(sizes), sizes[0] * sizes[1] * sizes[2]
        for name, step in (("Full build", full), ("Rebuild after an edit", edit)):
            sides = (partial(step, suite / side) for side in ("peers", "compono", "empty"))
            peers, ours, empty = (cost.seconds for cost in interleaved(options.rounds, *sides))
            row(f"{name}, {tests:,} tests", f"{peers:.2f} s", f"{ours:.2f} s", f"{peers / ours:.1f}x", f"{empty:.2f} s")
