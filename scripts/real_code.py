#!/usr/bin/env python3
"""Puts `#[tco(mixed)]` on every top-level function and impl of other crates, and runs their tests.

Usage: scripts/real_code.py [NAME@VERSION ..]. The copies are made under `target/real-code`.
A function with one of the contract's borrow refusals is skipped. Any other error is a failure.
"""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SCRATCH = ROOT / "target" / "real-code"
CRATES = ["serde_json@1.0.145", "itertools@0.14.0", "toml_edit@0.22.27", "nom@8.0.0"]

MARK = "#[::tco::tco(mixed)] "
SKIP = "#[tco(skip)] "
FUNCTION = r"(pub(\([^)]*\))? )?(const |async |unsafe )*fn "
TOP_LEVEL = re.compile(rf"^(?={FUNCTION}|(unsafe )?impl\b)", re.MULTILINE)
BORROW_CODES = {"E0505", "E0506", "E0515", "E0597", "E0713", "E0716"}
BORROWED_RECEIVER = "this tail call would borrow its receiver"


def cargo(directory: Path, *arguments: str, check: bool = True) -> subprocess.CompletedProcess[str]:
    command = ["cargo", "--config", f"build.target-dir='{SCRATCH / 'target'}'", *arguments]
    return subprocess.run(command, cwd=directory, check=check, text=True, capture_output=True)


def copy_crate(name: str, version: str) -> Path:
    fetcher = SCRATCH / "fetcher"
    fetcher.mkdir(parents=True, exist_ok=True)
    (fetcher / "Cargo.toml").write_text(
        f'[package]\nname = "fetcher"\n[lib]\npath = "lib.rs"\n'
        f'[dependencies]\n{name} = "={version}"\n[workspace]\n'
    )
    packages = json.loads(cargo(fetcher, "metadata", "--format-version=1").stdout)["packages"]
    manifest = next(package["manifest_path"] for package in packages if package["name"] == name)
    copy = SCRATCH / name
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(Path(manifest).parent, copy, ignore=shutil.ignore_patterns("Cargo.lock"))
    with (copy / "Cargo.toml").open("a") as file:
        file.write(f"\n[dependencies.tco]\npath = '{ROOT}'\n[workspace]\n")
    return copy


def annotate(crate: Path) -> int:
    total = 0
    for source in (crate / "src").rglob("*.rs"):
        text, count = TOP_LEVEL.subn(MARK, source.read_text())
        source.write_text(text)
        total += count
    return total


def errors(crate: Path) -> list[dict]:
    output = cargo(crate, "check", "--lib", "--tests", "--message-format=json", check=False).stdout
    messages = (json.loads(line).get("message") for line in output.splitlines())
    return [message for message in messages if message and message["level"] == "error" and message["spans"]]


def is_borrow_refusal(error: dict) -> bool:
    return (error["code"] or {}).get("code") in BORROW_CODES or BORROWED_RECEIVER in error["message"]


def skip_function(crate: Path, error: dict) -> bool:
    """Leaves out the function that holds the error. Returns whether it was still in."""
    span = next(span for span in error["spans"] if span["is_primary"])
    source = crate / span["file_name"]
    lines = source.read_text().split("\n")
    start = re.compile(rf"( {{4}})?({re.escape(MARK)}|{re.escape(SKIP)})?{FUNCTION}")
    at = next(at for at in reversed(range(span["line_start"])) if start.match(lines[at]))
    before = lines[at]
    if before.startswith(" ") and SKIP not in before:
        lines[at] = "    " + SKIP + before.lstrip()
    else:
        lines[at] = before.removeprefix(MARK)
    source.write_text("\n".join(lines))
    return lines[at] != before


def check(name: str, version: str) -> bool:
    crate = copy_crate(name, version)
    # A published test may need a crate that was not published with it.
    for error in errors(crate):
        (crate / error["spans"][0]["file_name"]).write_text("")
    annotated, skipped = annotate(crate), 0
    while found := errors(crate):
        newly_skipped = sum(skip_function(crate, error) for error in found if is_borrow_refusal(error))
        skipped += newly_skipped
        if not newly_skipped:
            print("".join(dict.fromkeys(error["rendered"] for error in found)))
            print(f"{name}: errors that are not borrow refusals")
            return False
    tests = cargo(crate, "test", "--lib", "--tests", check=False)
    passed = sum(map(int, re.findall(r"(\d+) passed", tests.stdout)))
    print(f"{name} {version}: {annotated} items annotated, {skipped} functions skipped, {passed} tests passed")
    if tests.returncode != 0:
        print(tests.stdout[-3000:], tests.stderr[-3000:])
    return tests.returncode == 0


if __name__ == "__main__":
    outcomes = [check(*crate.split("@")) for crate in sys.argv[1:] or CRATES]
    sys.exit(0 if all(outcomes) else 1)
