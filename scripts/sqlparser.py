#!/usr/bin/env python3
"""Swaps `#[recursive]` for `#[tco(grow)]` in a copy of `sqlparser`, and runs its tests.

A program here also checks its depth limit, and with the limit lifted parses and prints
very deep expressions. The published crate has only unit tests: give a checkout of its
repository to run the rest too. The copy is made under `target/real-code`.
"""

import argparse
import re
import sys
from pathlib import Path

from published import copy_crate, download, run_tests, write_user

VERSION = "0.64.0"
ATTRIBUTE = re.compile(
    r'(?<=#\[cfg_attr\(feature = "recursive-protection", )recursive::recursive(?=\)\])'
)
# As a published manifest spells it, and as the repository's does.
DEPENDENCY = re.compile(
    r'\[dependencies\.recursive\]\n(.+\n)+|^recursive = .*|"recursive",?', re.MULTILINE
)

DEPTH_TESTS = """
use sqlparser::dialect::GenericDialect;
use sqlparser::parser::{Parser, ParserError};

const DEPTH: usize = 100_000;

fn nested(before: &str, after: &str) -> String {
    before.repeat(DEPTH) + "1" + &after.repeat(DEPTH)
}

fn round_trip(sql: &str) {
    let parser = Parser::new(&GenericDialect).with_recursion_limit(usize::MAX);
    let expr = parser.try_with_sql(sql).unwrap().parse_expr().unwrap();
    // Its drop is not protected, by either attribute.
    let expr = std::mem::ManuallyDrop::new(expr);
    assert!(expr.to_string() == sql);
}

#[test]
fn the_limit_still_holds() {
    let parsed = Parser::parse_sql(&GenericDialect, &format!("SELECT {}", nested("(", ")")));
    assert_eq!(parsed, Err(ParserError::RecursionLimitExceeded));
}

#[test]
fn deep_brackets_round_trip() {
    round_trip(&nested("(", ")"));
}

#[test]
fn a_long_sum_round_trips() {
    round_trip(&nested("", " + 1"));
}
"""


def swap_attributes(crate: Path) -> int:
    total = 0
    for source in (crate / "src").rglob("*.rs"):
        text, count = ATTRIBUTE.subn("tco::tco(grow)", source.read_text())
        source.write_text(text)
        total += count
    # Without the dependency, an attribute that was missed cannot compile.
    manifest = crate / "Cargo.toml"
    manifest.write_text(DEPENDENCY.sub("", manifest.read_text()))
    return total


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", nargs="?", type=Path, help=f"default: {VERSION}")
    original = parser.parse_args().checkout or download("sqlparser", VERSION)
    crate = copy_crate(original, "grow/sqlparser")
    swapped = swap_attributes(crate)
    own_pass, own = run_tests(crate, "--lib", "--tests")
    # Unoptimised, this many brackets need more stack than the limit on runaway recursion allows.
    depth_pass, depth = run_tests(write_user(crate, DEPTH_TESTS), "--lib", "--release")
    all_passed = own_pass and depth_pass
    print(
        f"{original.name}: {swapped} attributes swapped, {own} of its tests and "
        f"{depth} of depth passed{'' if all_passed else ', others FAILED'}"
    )
    return 0 if all_passed else 1


if __name__ == "__main__":
    sys.exit(main())
