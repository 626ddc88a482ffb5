//! Compiles seeded random programs in several variants and compares their runs.
//!
//! `TCO_PROGRAMS` sets the number of programs, and `TCO_FIRST_SEED` where they start.

mod attributes;
mod batch;
mod body;
mod call;
mod constant;
mod package;
mod program;
mod scope;
// Only generated programs use these two. They are modules so that rustfmt and Clippy see them.
#[allow(dead_code)]
mod observe;
#[allow(dead_code, unused_imports)]
mod support;
mod types;

use std::env;

use batch::{Batch, PROGRAMS_PER_BATCH};
use program::{UNMARKED, Variant};

fn batches() -> Vec<Vec<u64>> {
    let setting = |name, default| env::var(name).map_or(default, |text| text.parse().expect(name));
    let first = setting("TCO_FIRST_SEED", 0);
    let seeds: Vec<u64> =
        (first..first + setting("TCO_PROGRAMS", 3 * PROGRAMS_PER_BATCH)).collect();
    seeds.chunk_by(|a, b| a / PROGRAMS_PER_BATCH == b / PROGRAMS_PER_BATCH).map(Vec::from).collect()
}

/// `drop_early` keeps the result of the plain program, and the order of events of a model of
/// `become`. `grow` keeps everything.
#[test]
fn random_programs_keep_their_meaning() {
    let is_constant = |seed| seed % 8 == 7;
    for seeds in batches() {
        let source = package::source(&seeds, |seed| {
            if is_constant(seed) { constant::module(seed) } else { program::module(seed) }
        });
        let output = package::run("early", &source, Batch::of(seeds[0]));
        package::assert_passed(&output, &source, |seed| {
            let print = if is_constant(seed) { constant::print } else { program::print };
            print(seed, Variant::Annotated)
        });
    }
}

/// The promise: with no `tail!` and no `drop_early`, a program is refused, or else logs exactly what
/// it does without the attribute.
#[test]
fn a_random_program_that_builds_is_unchanged() {
    let print = |seed| program::print(seed, Variant::Unmarked);
    let module = |seed| {
        let (annotated, plain) = (print(seed), print(seed).replace(UNMARKED.trim_end(), ""));
        format!(
            "mod annotated {{\n{annotated}}}\nmod plain {{\n{plain}}}\n\
             pub fn check() {{ crate::support::compare_exactly({seed}, annotated::run, plain::run) }}\n"
        )
    };
    // In generic code, it is the borrow checker that refuses a call.
    let is_refusal = |error: &&str| error.contains("tail call to") || error.contains("E0597");
    for mut seeds in batches() {
        let (count, batch) = (seeds.len(), Batch::of(seeds[0]));
        loop {
            let source = package::source(&seeds, module);
            let output = package::run("unmarked", &source, batch);
            let errors = String::from_utf8_lossy(&output.stderr);
            let refusals = errors.lines().filter(is_refusal);
            let refused: Vec<_> =
                refusals.filter_map(|error| package::seed_of_error(&source, error)).collect();
            if refused.is_empty() {
                break package::assert_passed(&output, &source, print);
            }
            seeds.retain(|seed| !refused.contains(seed));
        }
        let tested = seeds.iter().filter(|&&seed| print(seed).contains("/* tail */")).count();
        assert!(tested >= count / 20, "only {tested} of {count} programs build with a tail call");
        assert!(
            count - seeds.len() >= count / 20,
            "only {} programs are refused",
            count - seeds.len()
        );
    }
}

/// Each impl of an annotated type gives what the built-in derive gives, and its drops are in the same order.
#[test]
fn random_types_behave_as_with_the_derives() {
    for seeds in batches() {
        let seeds: Vec<_> = seeds.into_iter().step_by(2).collect();
        let observe = concat!(env!("CARGO_MANIFEST_DIR"), "/differential/observe.rs");
        let source = package::source(&seeds, types::module)
            + &format!("#[path = {observe:?}] mod observe; use serde as _;");
        let output = package::run("types", &source, Batch::of(seeds[0]));
        package::assert_passed(&output, &source, types::module);
    }
}
