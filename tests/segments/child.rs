//! Gives a test a process of its own, to measure, limit or watch.

use std::process::{Command, Output};

const IS_CHILD: &str = "TCO_TEST_IS_CHILD";

/// Runs the current test again in a new process, where it calls `body` and returns `None`.
pub fn output_of_child(body: impl FnOnce()) -> Option<Output> {
    if std::env::var_os(IS_CHILD).is_some() {
        body();
        return None;
    }
    let output = Command::new(std::env::current_exe().unwrap())
        .args([std::thread::current().name().unwrap(), "--exact", "--nocapture"])
        .env(IS_CHILD, "1")
        .env("RUST_BACKTRACE", "0")
        // Otherwise glibc reserves 64 MiB of address space for each thread.
        .env("MALLOC_ARENA_MAX", "1")
        .output();
    Some(output.unwrap())
}

/// The same, but asserts that the child passed, and returns what that wrote to standard error.
pub fn in_child(body: impl FnOnce()) -> Option<String> {
    let output = output_of_child(body)?;
    let [out, errors] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert!(
        output.status.success() && out.contains(" 1 passed"),
        "{}\n{out}{errors}",
        output.status
    );
    Some(errors)
}
