//! Panics that abort. A test binary always unwinds, so `panic = "abort"` needs a program of its own.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

const PROGRAM: &str = r#"
fn count(n: u32) -> u32 {
    tco::grow(|| if n == 0 { 0 } else { count(n - 1) + 1 })
}

fn main() {
    println!("{}", count(200_000));
    println!("{:?}", tco::with_stack(64 << 10, || count(3)));
    println!("{:?}", tco::with_stack(64 << 10, || count(200_000)));
}
"#;

fn run_program() -> std::io::Result<Output> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let package = Path::new(env!("CARGO_TARGET_TMPDIR")).join("abort");
    // The runtime alone builds in a fraction of the time that the macros take.
    let manifest = format!(
        r#"
        package = {{ name = "abort", edition = "2024" }}
        dependencies.tco = {{ package = "tco-runtime", path = {:?} }}
        profile.dev.panic = "abort"
        [workspace]
        "#,
        root.join("tco-runtime")
    );
    fs::create_dir_all(package.join("src"))?;
    fs::write(package.join("Cargo.toml"), manifest)?;
    fs::write(package.join("src/main.rs"), PROGRAM)?;
    fs::copy(root.join("Cargo.lock"), package.join("Cargo.lock"))?;
    Command::new(env!("CARGO"))
        .args(["run", "--quiet", "--offline", "--target-dir", "target"])
        .current_dir(package)
        // A sanitizer's flags would break the build scripts.
        .env_remove("RUSTFLAGS")
        .env("RUST_BACKTRACE", "0")
        .output()
}

#[test]
fn the_stack_grows_and_exhaustion_aborts_with_a_message() {
    let output = run_program().expect("cannot run the scratch package");
    let errors = String::from_utf8_lossy(&output.stderr);
    assert_eq!(String::from_utf8_lossy(&output.stdout), "200000\nOk(3)\n", "{errors}");
    assert!(!output.status.success());
    for part in ["`tco::grow` used up the stack", "panic = \"abort\"", "remaining_stack"] {
        assert!(errors.contains(part), "{errors}");
    }
}

#[test]
fn a_panic_aborts_in_an_extern_function_that_a_chain_has_reached() {
    #[tco::tco]
    fn start(n: u32) -> u32 {
        foreign(n)
    }
    #[tco::tco]
    extern "C" fn foreign(n: u32) -> u32 {
        assert!(n > 0, "the last round");
        start(n - 1)
    }

    let Some(output) = crate::child::output_of_child(|| _ = std::panic::catch_unwind(|| start(3)))
    else {
        return;
    };
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && errors.contains("cannot unwind"), "{errors}");
}
