//! Compiles seeded random programs in three variants and compares their runs: `#[tco]` must keep
//! the result of the unannotated program, and the order of events of a model of `become`.
//!
//! `TCO_PROGRAMS` sets the number of programs, and `TCO_FIRST_SEED` where they start.

mod body;
mod call;
mod program;
mod scope;
// Only generated programs use this. It is a module so that rustfmt and Clippy see it.
#[allow(dead_code, unused_imports)]
mod support;

use std::ops::Range;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
const PROGRAMS_PER_FILE: u64 = 75;

#[test]
fn random_programs_behave_like_become() {
    let setting = |name, default| env::var(name).map_or(default, |text| text.parse().expect(name));
    let mut start = setting("TCO_FIRST_SEED", 0);
    let end = start + setting("TCO_PROGRAMS", 150);
    while start < end {
        // The seed alone decides the edition, so that a failure can be run again by itself.
        let file = start / PROGRAMS_PER_FILE;
        let seeds = start..end.min((file + 1) * PROGRAMS_PER_FILE);
        start = seeds.end;
        check(seeds, if file % 2 == 0 { 2021 } else { 2024 });
    }
}

fn check(seeds: Range<u64>, edition: u32) {
    let package = Path::new(env!("CARGO_TARGET_TMPDIR")).join("differential");
    let source = source(seeds);
    write_package(&package, &source, edition).expect("cannot write the scratch package");
    let output = Command::new(env!("CARGO"))
        .args(["run", "--quiet", "--offline", "--target-dir", "target"])
        .args((!cfg!(debug_assertions)).then_some("--release"))
        .current_dir(&package)
        .output()
        .expect("cannot start cargo");
    if output.status.success() {
        return;
    }
    let errors = String::from_utf8_lossy(&output.stderr);
    let started = String::from_utf8_lossy(&output.stdout);
    let last_started = started.lines().last().and_then(|seed| seed.parse().ok());
    let seed = last_started.or_else(|| seed_of_compile_error(&source, &errors)).expect(&errors);
    panic!(
        "{}\n{errors}\nseed {seed} failed in edition {edition}; \
         run it alone with TCO_FIRST_SEED={seed} TCO_PROGRAMS=1",
        program::print(seed, program::Variant::Annotated)
    );
}

fn source(seeds: Range<u64>) -> String {
    let modules: String = seeds.clone().map(program::module).collect();
    let checks: String = seeds.map(|seed| format!("    seed_{seed}::check();\n")).collect();
    let support = Path::new(ROOT).join("tests/differential/support/mod.rs");
    let header = format!("#![allow(warnings)]\n#[path = {support:?}]\nmod support;");
    format!("{header}\n{modules}fn main() {{\n{checks}}}\n")
}

fn seed_of_compile_error(source: &str, errors: &str) -> Option<u64> {
    let line = errors.split_once("main.rs:")?.1.split_once(':')?.0.parse().ok()?;
    let header = source.lines().take(line).filter_map(|line| line.strip_prefix("mod seed_"));
    header.last()?.trim_end_matches(" {").parse().ok()
}

fn write_package(package: &Path, source: &str, edition: u32) -> std::io::Result<()> {
    let manifest = format!(
        "[package]\nname = 'programs'\nedition = '{edition}'\n\
         [dependencies]\ntco = {{ path = {ROOT:?} }}\n\
         [profile.dev]\ndebug = false\nincremental = false\n\
         [workspace]\n"
    );
    fs::create_dir_all(package.join("src"))?;
    fs::write(package.join("Cargo.toml"), manifest)?;
    // These versions are downloaded already, so the build needs no network.
    fs::copy(Path::new(ROOT).join("Cargo.lock"), package.join("Cargo.lock"))?;
    fs::write(package.join("src/main.rs"), source)
}
