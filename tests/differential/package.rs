//! A scratch package of generated programs, with a module for each seed.

use std::path::Path;
use std::process::{Command, Output};
use std::{env, fs};

use crate::batch::Batch;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// Runs the `check` of each seed's module.
pub fn source(seeds: &[u64], items: impl Fn(u64) -> String) -> String {
    let module = |&seed| format!("mod seed_{seed} {{\n{}}}\n", items(seed));
    // The last seed that was printed gets the blame, even after a crash.
    let check = |seed| format!("    println!(\"{seed}\");\n    seed_{seed}::check();\n");
    let modules: String = seeds.iter().map(module).collect();
    let checks: String = seeds.iter().map(check).collect();
    let support = Path::new(ROOT).join("tests/differential/support/mod.rs");
    let header = format!("#![allow(warnings)]\n#[path = {support:?}]\nmod support;");
    format!("{header}\n{modules}fn main() {{\n{checks}}}\n")
}

/// Builds and runs `source`. Packages share a target directory, so each needs a `name` of its own.
pub fn run(name: &str, source: &str, batch: Batch) -> Output {
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join("differential");
    let package = scratch.join(name);
    write(&package, name, source, batch.edition).expect("cannot write the scratch package");
    let portable_flags = env::var("RUSTFLAGS").unwrap_or_default() + " --cfg tco_portable";
    Command::new(env!("CARGO"))
        .args([
            "run",
            "--quiet",
            "--offline",
            "--message-format=short",
            "--target-dir",
            "../target",
        ])
        // With a target named, the flags do not reach the macro, which is then built only once.
        .args(["--target", &host()])
        .envs(batch.is_portable.then_some(("RUSTFLAGS", portable_flags)))
        .args((!cfg!(debug_assertions)).then_some("--release"))
        .current_dir(&package)
        .output()
        .expect("cannot start cargo")
}

/// The seed whose module holds the line that `error` names.
pub fn seed_of_error(source: &str, error: &str) -> Option<u64> {
    let line = error.split_once("main.rs:")?.1.split_once(':')?.0.parse().ok()?;
    let header = source.lines().take(line).filter_map(|line| line.strip_prefix("mod seed_"));
    header.last()?.trim_end_matches(" {").parse().ok()
}

/// Panics unless the run passed, with the program that `print` gives for the seed at fault.
pub fn assert_passed(output: &Output, source: &str, print: impl Fn(u64) -> String) {
    if output.status.success() {
        return;
    }
    let errors = String::from_utf8_lossy(&output.stderr);
    let started = String::from_utf8_lossy(&output.stdout);
    let last_started = started.lines().last().and_then(|seed| seed.parse().ok());
    let seed = last_started.or_else(|| seed_of_error(source, &errors)).expect(&errors);
    panic!(
        "{}\n{errors}\nseed {seed} failed in {:?}; run it alone with TCO_FIRST_SEED={seed} TCO_PROGRAMS=1",
        print(seed),
        Batch::of(seed)
    );
}

fn host() -> String {
    let output = Command::new(env!("CARGO")).arg("-vV").output().expect("cannot start cargo");
    let version = String::from_utf8_lossy(&output.stdout);
    version.lines().find_map(|line| line.strip_prefix("host: ")).expect(&version).to_owned()
}

fn write(package: &Path, name: &str, source: &str, edition: u32) -> std::io::Result<()> {
    let serde = "serde = { version = '1', features = ['derive', 'rc'] }\nserde_json = '1'\n";
    let others = if source.contains("serde") { serde } else { "" };
    let manifest = format!(
        "[package]\nname = '{name}'\nedition = '{edition}'\n\
         [dependencies]\ntco = {{ path = {ROOT:?} }}\n{others}\
         [profile.dev]\ndebug = false\nincremental = false\n\
         [workspace]\n"
    );
    fs::create_dir_all(package.join("src"))?;
    fs::write(package.join("Cargo.toml"), manifest)?;
    // These versions are downloaded already, so the build needs no network.
    fs::copy(Path::new(ROOT).join("Cargo.lock"), package.join("Cargo.lock"))?;
    fs::write(package.join("src/main.rs"), source)
}
