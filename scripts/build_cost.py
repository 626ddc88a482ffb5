#!/usr/bin/env python3
"""Prints the CPU time of a clean debug build of a crate that has one dependency, the least of three."""

import resource
import shutil
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DEPENDENCIES = {"tco": f"{{ path = '{ROOT}' }}", "tailcall": '"2"', "stacksafe": '"1"'}


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def clean_build(crate: Path) -> float:
    shutil.rmtree(crate / "target", ignore_errors=True)
    before = children_cpu()
    subprocess.run(
        ["cargo", "build", "--quiet", "--target-dir", "target"], cwd=crate, check=True
    )
    return children_cpu() - before


def main() -> None:
    for name, source in DEPENDENCIES.items():
        with tempfile.TemporaryDirectory() as directory:
            crate = Path(directory)
            (crate / "lib.rs").touch()
            # A dependency from a registry is not built incrementally, and one by path would be.
            (crate / "Cargo.toml").write_text(
                '[package]\nname = "user"\nedition = "2021"\n[lib]\npath = "lib.rs"\n'
                f"[dependencies]\n{name} = {source}\n[profile.dev]\nincremental = false\n"
            )
            print(f"{name:10} {min(clean_build(crate) for _ in range(3)):5.1f} s")


if __name__ == "__main__":
    main()
