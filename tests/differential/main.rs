//! Compiles seeded random programs in several variants and compares their runs. `#[tco]` must keep
//! the result of the unannotated program, and the order of events of a model of `become`.
//! `#[tco(grow)]` must keep everything.
//!
//! `TCO_PROGRAMS` sets the number of programs, and `TCO_FIRST_SEED` where they start.

mod attributes;
mod batch;
mod body;
mod call;
mod constant;
mod program;
mod scope;
// Only generated programs use this. It is a module so that rustfmt and Clippy see it.
#[allow(dead_code, unused_imports)]
mod support;

use std::ops::Range;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use batch::{Batch, PROGRAMS_PER_BATCH};
use program::Variant;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

#[test]
fn random_programs_keep_their_meaning() {
    let setting = |name, default| env::var(name).map_or(default, |text| text.parse().expect(name));
    let mut start = setting("TCO_FIRST_SEED", 0);
    let end = start + setting("TCO_PROGRAMS", 3 * PROGRAMS_PER_BATCH);
    while start < end {
        let seeds = start..end.min((start + 1).next_multiple_of(PROGRAMS_PER_BATCH));
        start = seeds.end;
        check(seeds);
    }
}

fn check(seeds: Range<u64>) {
    let package = Path::new(env!("CARGO_TARGET_TMPDIR")).join("differential");
    let (batch, source) = (Batch::of(seeds.start), source(seeds));
    write_package(&package, &source, batch.edition).expect("cannot write the scratch package");
    let portable_flags = env::var("RUSTFLAGS").unwrap_or_default() + " --cfg tco_portable";
    let output = Command::new(env!("CARGO"))
        .args(["run", "--quiet", "--offline", "--target-dir", "target"])
        // With a target named, the flags do not reach the macro, which is then built only once.
        .args(["--target", &host()])
        .envs(batch.is_portable.then_some(("RUSTFLAGS", portable_flags)))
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
    let print = if is_constant(seed) { constant::print } else { program::print };
    panic!(
        "{}\n{errors}\nseed {seed} failed in {batch:?}; its other variants are in {package:?}; \
         run it alone with TCO_FIRST_SEED={seed} TCO_PROGRAMS=1",
        print(seed, Variant::Annotated)
    );
}

fn host() -> String {
    let output = Command::new(env!("CARGO")).arg("-vV").output().expect("cannot start cargo");
    let version = String::from_utf8_lossy(&output.stdout);
    version.lines().find_map(|line| line.strip_prefix("host: ")).expect(&version).to_owned()
}

fn is_constant(seed: u64) -> bool {
    seed % 8 == 7
}

fn source(seeds: Range<u64>) -> String {
    let module = |seed| {
        let items = if is_constant(seed) { constant::module(seed) } else { program::module(seed) };
        format!("mod seed_{seed} {{\n{items}}}\n")
    };
    // The last seed that was printed gets the blame, even after a crash.
    let check = |seed| format!("    println!(\"{seed}\");\n    seed_{seed}::check();\n");
    let modules: String = seeds.clone().map(module).collect();
    let checks: String = seeds.map(check).collect();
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
