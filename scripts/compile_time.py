#!/usr/bin/env python3
"""Prints how long the compiler takes to check generated programs, with and without `#[tco]`."""

import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def function(index: int, count: int) -> str:
    return f"pub fn f{index}(n: u32) -> u32 {{ if n == 0 {{ {index} }} else {{ f{(index + 1) % count}(n - 1) }} }}\n"


def one_by_one(count: int, mark: str) -> str:
    return "".join(mark + function(index, count) for index in range(count))


def group(count: int, mark: str) -> str:
    return f"{mark} pub mod group {{ {one_by_one(count, '')} }}"


def arms(count: int, mark: str) -> str:
    cases = "".join(f"{index} => back(n + {index}),\n" for index in range(count))
    return (
        f"{mark} pub fn pick(n: u32) -> u32 {{ match n {{ {cases} _ => 0 }} }}\n"
        f"{mark} fn back(n: u32) -> u32 {{ pick(n) }}"
    )


def seconds(crate: Path, source: str) -> float:
    (crate / "lib.rs").write_text(source)
    start = time.perf_counter()
    subprocess.run(
        ["cargo", "check", "--quiet", "--target-dir", ROOT / "target"],
        cwd=crate,
        check=True,
    )
    return time.perf_counter() - start


def main() -> None:
    shapes: list[Callable[[int, str], str]] = [one_by_one, group, arms]
    with tempfile.TemporaryDirectory() as directory:
        crate = Path(directory)
        (crate / "Cargo.toml").write_text(
            '[package]\nname = "timed"\nedition = "2021"\n[lib]\npath = "lib.rs"\n'
            f"[dependencies]\ntco = {{ path = '{ROOT}' }}\n[profile.dev.package.timed]\nincremental = false\n"
        )
        seconds(crate, "")
        for shape in shapes:
            for count in (100, 1000):
                plain, marked = (
                    seconds(crate, shape(count, mark)) for mark in ("", "#[tco::tco] ")
                )
                print(
                    f"{shape.__name__:10} {count:5}: {plain:5.2f} s plain, {marked:5.2f} s annotated"
                )


if __name__ == "__main__":
    main()
