#!/usr/bin/env python3
"""Puts `#[tco(OPTION)]` on every top-level function and impl of other crates, and runs their tests.

Under `mixed`, a function that leaves something to drop is given `drop_early`, and one whose tail call
borrows a local is skipped. Any other error is a failure, and under `grow` every error is. Warnings that annotation causes are printed and counted.
The copies are made under `target/real-code`.
"""

import argparse
import re
import sys
from pathlib import Path

from published import Diagnostic, copy_crate, diagnostics, download, run_tests

CRATES = ["serde_json@1.0.145", "itertools@0.14.0", "toml_edit@0.22.27", "nom@8.0.0"]
MARKS = {option: f"#[::tco::tco({option})] " for option in ["mixed", "grow"]}

SKIP = "#[::tco::tco(skip)] "
FUNCTION = r"(pub(\([^)]*\))? )?(const |async |unsafe )*fn "
TOP_LEVEL = re.compile(rf"^(?={FUNCTION}|(unsafe )?impl\b)", re.MULTILINE)
EARLY = "#[::tco::tco(mixed, drop_early)] "
BORROW_CODES = {"E0505", "E0506", "E0515", "E0521", "E0597", "E0713", "E0716"}


def annotate(crate: Path, mark: str) -> int:
    total = 0
    for source in (crate / "src").rglob("*.rs"):
        text, count = TOP_LEVEL.subn(mark, source.read_text())
        source.write_text(text)
        total += count
    return total


def errors(found: list[Diagnostic]) -> list[Diagnostic]:
    return [diagnostic for diagnostic in found if diagnostic.level == "error"]


def warnings(found: list[Diagnostic]) -> dict[tuple[str, int, str], str]:
    """The keys are the same before and after annotation, which moves no line."""
    return {
        (each.file, each.line, each.message): each.rendered
        for each in found
        if each.level == "warning"
    }


def is_left_to_drop(error: Diagnostic) -> bool:
    return "drop_early" in error.rendered


def is_borrow_refusal(error: Diagnostic) -> bool:
    return error.code in BORROW_CODES or "may be given a pointer" in error.message


def remark(crate: Path, error: Diagnostic, mark: str) -> bool:
    """Puts `mark` on the function that holds the error. Returns whether that changed it."""
    source = crate / error.file
    lines = source.read_text().split("\n")
    start = re.compile(rf"( {{4}})?(#\[::tco::tco\([^)]*\)\] )?(?={FUNCTION})")
    for at in reversed(range(error.line)):
        if found := start.match(lines[at]):
            before = lines[at]
            lines[at] = (found[1] or "") + mark + before[found.end() :]
            source.write_text("\n".join(lines))
            return lines[at] != before
    return False


def check(option: str, name: str, version: str) -> bool:
    title, mark = f"{name} {version} with `{option}`", MARKS[option]
    crate = copy_crate(download(name, version), f"{option}/{name}")
    # A published test may need a crate that was not published with it.
    for file in sorted({error.file for error in errors(diagnostics(crate))}):
        print(f"{title}: left out {file}, which does not compile as published")
        (crate / file).write_text("")
    old_warnings = warnings(diagnostics(crate))
    annotated, early, skipped = annotate(crate, mark), 0, 0
    while errors(found := diagnostics(crate)):
        refusals = errors(found) if option == "mixed" else []
        newly_early = sum(
            remark(crate, error, EARLY) for error in refusals if is_left_to_drop(error)
        )
        newly_skipped = sum(
            remark(crate, error, SKIP)
            for error in refusals
            if not newly_early and is_borrow_refusal(error)
        )
        early, skipped = early + newly_early, skipped + newly_skipped
        if not newly_early + newly_skipped:
            print("".join(error.rendered for error in errors(found)))
            print(
                f"{title}: {len(errors(found))} errors that the contract does not allow",
                flush=True,
            )
            return False
    new_warnings = [
        rendered for key, rendered in warnings(found).items() if key not in old_warnings
    ]
    print("".join(new_warnings), end="")
    all_passed, passed = run_tests(crate, "--lib", "--tests")
    print(
        f"{title}: {annotated} items annotated, {early} functions need `drop_early`, "
        f"{skipped} are skipped, "
        f"{len(new_warnings)} new warnings, {passed} tests passed"
        f"{'' if all_passed else ', others FAILED'}",
        flush=True,
    )
    return all_passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--option", choices=MARKS, help="the only option to try (default: both)"
    )
    parser.add_argument("crates", nargs="*", default=CRATES, metavar="NAME@VERSION")
    arguments = parser.parse_args()
    options = [arguments.option] if arguments.option else list(MARKS)
    outcomes = [
        check(option, *crate.split("@"))
        for option in options
        for crate in arguments.crates
    ]
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
