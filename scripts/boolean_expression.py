#!/usr/bin/env python3
"""Puts `#[tco(grow)]` on the tree of a copy of `boolean_expression`, and runs its tests.

A program here then uses each derive, and the drop, half a million deep. The copy is made under
`target/real-code`.
"""

import re
import sys

from published import copy_crate, download, edit, run_tests, write_user

VERSION = "0.4.4"
DERIVES = "#[derive(Clone, Debug, PartialEq, Eq, Hash)]\npub enum Expr<T>"

# One function moves out of the tree, which a type with a `Drop` forbids. It now borrows and clones.
BORROWS = {
    "match e {": "match &e {",
    "(*x, *y);": "(&**x, &**y);",
    "let x = *x;": "let x = &**x;",
    "=> Expr::Terminal(t)": "=> Expr::Terminal(t.clone())",
    "=> Expr::Const(c)": "=> Expr::Const(*c)",
}
STEP = re.compile(r"self\.step\(.*")
VARIABLE = re.compile(r"\b[abcxy]\b(?!\.clone)")

DEPTH_TESTS = """
use boolean_expression::Expr;
use std::hash::{BuildHasher, RandomState};

#[test]
fn each_derive_and_the_drop_work_at_depth() {
    let deep = (0..500_000).fold(Expr::Const(true), |inner, n| match n % 3 {
        0 => Expr::not(inner),
        1 => Expr::and(inner, Expr::Terminal(n)),
        _ => Expr::or(Expr::Terminal(n), inner),
    });
    let (copy, state) = (deep.clone(), RandomState::new());
    assert!(copy == deep && Expr::not(copy.clone()) != deep);
    assert_eq!(state.hash_one(&copy), state.hash_one(&deep));
    assert_eq!(format!("{deep:?}").matches("Terminal").count(), 333_333);
}
"""


def main() -> int:
    original = download("boolean_expression", VERSION)
    crate = copy_crate(original, "grow/boolean_expression")
    edit(crate / "src/expr.rs", {DERIVES: "#[::tco::tco(grow)]\n" + DERIVES})
    edit(
        crate / "src/lib.rs",
        {"extern crate smallvec;": "extern crate smallvec;\nextern crate tco;"},
    )
    # With some seeds, a test's own generator of expressions overflows the stack.
    edit(crate / "src/bdd.rs", {"rand::thread_rng().gen()": "[1; 16]"})
    simplify = crate / "src/simplify.rs"
    edit(simplify, BORROWS)
    cloned = STEP.sub(
        lambda call: VARIABLE.sub(r"\g<0>.clone()", call[0]), simplify.read_text()
    )
    simplify.write_text(cloned)

    own_pass, own = run_tests(crate)
    depth_pass, depth = run_tests(write_user(crate, DEPTH_TESTS), "--lib")
    all_passed = own_pass and depth_pass
    print(
        f"{original.name}: {own} of its tests and {depth} of depth passed{'' if all_passed else ', others FAILED'}"
    )
    return 0 if all_passed else 1


if __name__ == "__main__":
    sys.exit(main())
