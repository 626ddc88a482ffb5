"""Copies of published crates that depend on this checkout of `tco`, under `target/real-code`."""

import json
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SCRATCH = ROOT / "target" / "real-code"


@dataclass(frozen=True)
class Diagnostic:
    level: str
    code: str | None
    message: str
    file: str
    line: int
    rendered: str


def cargo(
    directory: Path, *arguments: str, check: bool = True
) -> subprocess.CompletedProcess[str]:
    settings = [
        f"build.target-dir='{SCRATCH / 'target'}'",
        "profile.dev.debug=false",
        "build.incremental=false",
    ]
    command = ["cargo", *(f"--config={setting}" for setting in settings), *arguments]
    return subprocess.run(
        command, cwd=directory, check=check, text=True, capture_output=True
    )


def download(name: str, version: str) -> Path:
    """Returns the folder in which Cargo has unpacked the crate."""
    fetcher = SCRATCH / "fetchers" / name
    fetcher.mkdir(parents=True, exist_ok=True)
    (fetcher / "Cargo.toml").write_text(
        '[package]\nname = "fetcher"\n[lib]\npath = "lib.rs"\n'
        f'[dependencies]\n{name} = "={version}"\n[workspace]\n'
    )
    metadata = json.loads(cargo(fetcher, "metadata", "--format-version=1").stdout)
    package = next(each for each in metadata["packages"] if each["name"] == name)
    return Path(package["manifest_path"]).parent


def copy_crate(original: Path, place: str) -> Path:
    copy = SCRATCH / place
    shutil.rmtree(copy, ignore_errors=True)
    left_out = shutil.ignore_patterns("Cargo.lock", ".git", "target")
    # The files get new times, or Cargo would take the last run's build for theirs.
    shutil.copytree(original, copy, ignore=left_out, copy_function=shutil.copy)
    with (copy / "Cargo.toml").open("a") as file:
        file.write(f"\n[dependencies.tco]\npath = '{ROOT}'\n[workspace]\n")
    return copy


def edit(source: Path, changes: dict[str, str]) -> None:
    text = source.read_text()
    for old, new in changes.items():
        if old not in text:
            sys.exit(f"{source.name} has no `{old}`")
        text = text.replace(old, new)
    source.write_text(text)


def write_user(crate: Path, source: str) -> Path:
    """A library with this source, which depends on `crate`."""
    user = crate.with_name(f"{crate.name}-user")
    user.mkdir(exist_ok=True)
    (user / "Cargo.toml").write_text(
        f"[package]\nname = '{user.name}'\nedition = '2021'\n[lib]\npath = 'lib.rs'\n"
        f"[dependencies]\n{crate.name}.path = '{crate}'\n[workspace]\n"
    )
    (user / "lib.rs").write_text(source)
    return user


def diagnostics(crate: Path) -> list[Diagnostic]:
    """What the compiler says about the crate's own library and tests, with no repeats."""
    arguments = ["--lib", "--tests", "--keep-going", "--message-format=json"]
    output = cargo(crate, "check", *arguments, check=False).stdout
    found = []
    for record in map(json.loads, output.splitlines()):
        if (
            record["reason"] != "compiler-message"
            or Path(record["manifest_path"]).parent != crate
        ):
            continue
        said = record["message"]
        span = next((span for span in said["spans"] if span["is_primary"]), None)
        # A macro of another crate is blamed where this one uses it.
        while span and span["expansion"] and Path(span["file_name"]).is_absolute():
            span = span["expansion"]["span"]
        if span:
            code = said["code"] and said["code"]["code"]
            place = span["file_name"], span["line_start"]
            found.append(
                Diagnostic(
                    said["level"], code, said["message"], *place, said["rendered"]
                )
            )
    return list(dict.fromkeys(found))


def run_tests(crate: Path, *arguments: str) -> tuple[bool, int]:
    """Returns whether all passed, and how many did. Prints the end of the output if not all."""
    tests = cargo(crate, "test", "--no-fail-fast", *arguments, check=False)
    if tests.returncode != 0:
        print(tests.stdout[-3000:], tests.stderr[-3000:])
    counts = re.findall(r"(\d+) passed", tests.stdout)
    return tests.returncode == 0, sum(map(int, counts))
