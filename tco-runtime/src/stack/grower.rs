//! What a function tells the slow path of its check about itself.

/// How far the stack may grow beyond the thread's own, and how large async frames may become.
#[cfg(feature = "alloc")]
pub const RUNAWAY_LIMIT: usize = 1 << 30;

/// What may stop a function's stack from growing.
#[derive(Clone, Copy, PartialEq)]
pub enum Limit {
    /// The size given to `with_stack`, or else the limit on runaway recursion.
    Any,
    /// Only the size given to `with_stack`.
    Explicit,
}

/// A function that checks the stack, as the slow path needs to know it.
pub struct Grower {
    /// For the message about runaway recursion.
    pub name: &'static str,
    pub limit: Limit,
}
