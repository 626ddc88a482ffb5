//! Shared by the test programs, each of which uses a part.
#![allow(dead_code)]

use std::cell::RefCell;

/// A depth that no unannotated recursion reaches on the stack of [`small_stack`].
pub const DEEP: u32 = 200_000;

/// Runs `test` on a small stack that may not grow, so that only elimination can pass it.
pub fn small_stack<T: Send>(test: impl FnOnce() -> T + Send) -> T {
    small_thread(|| tco::with_stack(256 * 1024, test).expect("a call was not eliminated"))
}

/// Runs `test` on a small stack that may grow.
pub fn small_thread<T: Send>(test: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().stack_size(256 * 1024);
        let outcome = builder.spawn_scoped(scope, test).unwrap().join();
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Panics without printing.
pub fn fail() -> ! {
    std::panic::resume_unwind(Box::new(()))
}

pub fn fails(test: impl FnOnce()) -> bool {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(test)).is_err()
}

#[derive(Default)]
pub struct Log(RefCell<Vec<String>>);

/// Logs `-name` when it is dropped.
pub struct Noisy<'a>(&'a Log, &'static str);

impl Log {
    pub fn note(&self, event: impl ToString) {
        self.0.borrow_mut().push(event.to_string());
    }

    pub fn noisy(&self, name: &'static str) -> Noisy<'_> {
        Noisy(self, name)
    }

    pub fn take(&self) -> String {
        self.0.take().join(" ")
    }
}

impl Drop for Noisy<'_> {
    fn drop(&mut self) {
        self.0.note(format_args!("-{}", self.1));
    }
}
