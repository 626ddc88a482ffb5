#!/usr/bin/env python3
"""Checks the line coverage of `tests/coverage.rs`. It needs the `llvm-cov` of rustc's LLVM."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCE = ROOT / "tests/coverage.rs"
BUILT = ROOT / "target/debug"


def report(scratch: str) -> str:
    subprocess.run(["cargo", "build", "--quiet", "--lib"], cwd=ROOT, check=True)
    commands = [
        ["rustc", "--edition=2024", "-Cinstrument-coverage", "-o", "main", str(SOURCE)]
        + ["--extern", f"tco={BUILT}/libtco.rlib", "-L", f"{BUILT}/deps"],
        ["env", "LLVM_PROFILE_FILE=raw", "./main"],
        ["llvm-profdata", "merge", "raw", "-o", "data"],
        ["llvm-cov", "show", "main", "-instr-profile=data"]
        + ["-show-instantiations=false", "--sources", str(SOURCE)],
    ]
    outputs = [
        subprocess.check_output(each, cwd=scratch, text=True) for each in commands
    ]
    return outputs[-1]


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        lines = re.findall(
            r"^( *\d+\| *(\S*)\|.*// (runs|never))$", report(scratch), re.MULTILINE
        )
    wrong = [
        line
        for line, count, expected in lines
        if count == "" or (count == "0") != (expected == "never")
    ]
    marked = len(re.findall(r"// (runs|never)$", SOURCE.read_text(), re.MULTILINE))
    print(
        *wrong,
        f"coverage is right for {len(lines) - len(wrong)} of {marked} lines",
        sep="\n",
    )
    return int(bool(wrong) or len(lines) != marked)


if __name__ == "__main__":
    sys.exit(main())
