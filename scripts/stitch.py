#!/usr/bin/env python3
"""Adopts `tco` in copies of makepad-stitch, a WebAssembly interpreter of about 870 `extern "C"` handlers.

One copy keeps its fn pointers, and one has `Handler`s in their place. Both must run the programs
unoptimised on a small stack, where the original overflows. Then their optimised builds and runs are
timed against the original's. The copies are made under `target/real-code`.
"""

import argparse
import os
import re
import resource
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean

from published import SCRATCH, cargo, copy_crate, download, edit

# The size of each program when it is optimised, and when it is not.
PROGRAMS = {
    "calls": (23, 14),
    "arithmetic": (15_000_000, 50_000),
    "memory": (15_000_000, 50_000),
}
ROUNDS = 15
SMALL_STACK = 256 << 10
# Without these, code layout alone moves a ratio by half.
ALIGNED = (
    "-Cllvm-args=-align-all-functions=6 -Cllvm-args=-x86-branches-within-32B-boundaries"
)

HANDLER = 'pub(crate) unsafe extern "C" fn $name('
DISPATCHER = "pub(crate) unsafe fn next_instr("
DISPATCH = "(instr)(ip, sp, md, ms, ix, sx, dx, cx)"
ATTRIBUTES = {
    HANDLER: f"#[tco::tco] {HANDLER}",
    DISPATCHER: f"#[tco::tco] {DISPATCHER}",
    DISPATCH: f"tco::tail!({DISPATCH})",
}
POINTER_TYPE = re.compile(r"(?<=type ThreadedInstr = )[^;]+")
# A path to a handler, in the other files and in its own.
BY_PATH = re.compile(r"\b(exec::(?!exec\b)[a-z]\w*)( as ThreadedInstr)?")
BY_NAME = re.compile(r"\b(call_wasm|stop) as (ThreadedInstr|InstrSlot)")


def adopt(original: Path, way: str) -> Path:
    crate = copy_crate(original, f"stitch/{way}")
    # Its own tests and benchmarks need other engines.
    manifest = crate / "Cargo.toml"
    ours = manifest.read_text().partition("[dependencies.tco]")[2]
    package = "[package]\nname = 'makepad-stitch'\nedition = '2021'\nautotests = false\nautobenches = false\n"
    manifest.write_text(
        package
        + ("[workspace]\n" if way == "original" else f"[dependencies.tco]{ours}")
    )
    handlers = crate / "src/exec.rs"
    if way != "original":
        edit(handlers, ATTRIBUTES)
    if way == "handlers":
        text = POINTER_TYPE.sub(r"tco::Handler<\g<0>>", handlers.read_text())
        handlers.write_text(
            BY_NAME.sub(
                r"unsafe { mem::transmute::<ThreadedInstr, \2>(tco::handler!(\1)) }",
                text,
            )
        )
        for user in (crate / "src/code.rs", crate / "src/compile.rs"):
            user.write_text(
                BY_PATH.sub(
                    r"{ let it: ThreadedInstr = tco::handler!(\1); it }",
                    user.read_text(),
                )
            )
    return crate


def assemble() -> Path:
    crate = SCRATCH / "stitch/assembler"
    (crate / "src").mkdir(parents=True, exist_ok=True)
    (crate / "Cargo.toml").write_text(
        "[package]\nname = 'assembler'\nedition = '2021'\n[workspace]\n"
        "[dependencies]\nwat = { version = '1', default-features = false }\n"
    )
    source = Path(__file__).resolve().with_suffix(".wat")
    (crate / "src/main.rs").write_text(
        f'fn main() {{ std::fs::write("programs.wasm", wat::parse_file("{source}").unwrap()).unwrap() }}'
    )
    cargo(crate, "run")
    return crate / "programs.wasm"


def timed(
    crate: Path, *command: str | Path, stack: int | None = None
) -> tuple[float, str | None]:
    """The CPU seconds, and the output unless it failed."""

    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if stack:
            resource.setrlimit(resource.RLIMIT_STACK, (stack, stack))

    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = used()
    flags = {
        "RUSTFLAGS": f"--cap-lints=allow {ALIGNED}",
        "CARGO_TARGET_DIR": str(target(crate)),
    }
    ran = subprocess.run(
        command,
        cwd=crate,
        env=os.environ | flags,
        preexec_fn=limit,
        text=True,
        capture_output=True,
        check=False,
    )
    if ran.returncode and not stack:
        sys.exit(ran.stderr[-3000:])
    return used() - before, None if ran.returncode else ran.stdout


def target(crate: Path) -> Path:
    return crate.with_name(f"{crate.name}-target")


def check_unoptimised(crates: list[Path], wasm: Path) -> None:
    for crate in crates:
        timed(crate, "cargo", "build")
    for name, (_, size) in PROGRAMS.items():
        arguments = [str(wasm), name, str(size)]
        expected = timed(
            crates[0], target(crates[0]) / "release/makepad-stitch", *arguments
        )[1]
        results = [
            timed(
                crate,
                target(crate) / "debug/makepad-stitch",
                *arguments,
                stack=SMALL_STACK,
            )[1]
            for crate in crates
        ]
        if results != [None, expected, expected]:
            sys.exit(
                f"{name}: unoptimised, the three gave {results}, and not {expected}"
            )
    print(
        "unoptimised, on a small stack: the original overflows, and both copies finish"
    )


def time_build(crate: Path) -> float:
    if crate.name != "original":
        timed(crate, "cargo", "build", "--release", "--package=tco")
    return timed(crate, "cargo", "build", "--release")[0]


def time_runs(crates: list[Path], wasm: Path, name: str) -> list[float]:
    """The best time of each, relative to the first."""
    arguments = [str(wasm), name, str(PROGRAMS[name][0])]
    rounds = [
        [
            timed(crate, target(crate) / "release/makepad-stitch", *arguments)
            for crate in crates
        ]
        for _ in range(ROUNDS)
    ]
    if len({output for runs in rounds for _, output in runs}) != 1:
        sys.exit(f"{name}: the results differ")
    best = [min(seconds for seconds, _ in runs) for runs in zip(*rounds)]
    return [seconds / best[0] for seconds in best]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--only-time", action="store_true", help="leave out the unoptimised builds"
    )
    only_time = parser.parse_args().only_time
    original, wasm = download("makepad-stitch", "0.1.0"), assemble()
    crates = [adopt(original, way) for way in ("original", "pointers", "handlers")]
    builds = [time_build(crate) for crate in crates]
    if not only_time:
        check_unoptimised(crates, wasm)
    runs = {name: time_runs(crates, wasm, name) for name in PROGRAMS}
    for at, crate in list(enumerate(crates))[1:]:
        each = ", ".join(f"{name} {ratios[at]:.2f}" for name, ratios in runs.items())
        mean = geometric_mean(ratios[at] for ratios in runs.values())
        print(
            f"{crate.name}: {mean:.2f} times the time ({each}), {builds[at] / builds[0]:.1f} times the build"
        )


if __name__ == "__main__":
    main()
