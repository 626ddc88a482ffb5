//! Where the stack cannot grow: every check passes, and every body runs in place.

use super::grower::Grower;
pub use super::level::estimate as remaining;

pub const GROWS: bool = false;

#[doc(hidden)]
#[macro_export]
macro_rules! __if_stack_grows {
    ($grows:tt else { $($fixed:tt)* }) => { $($fixed)* };
}
pub use __if_stack_grows as if_stack_grows;

#[inline(always)]
pub fn has_room() -> bool {
    true
}

pub fn needs_segment() -> bool {
    false
}

pub fn has_less_than(_: usize) -> bool {
    false
}

pub fn is_nearly_used_up() -> bool {
    false
}

#[cfg(feature = "std")]
pub fn fail_next_check() {}

pub struct Unlimited(());

impl Unlimited {
    #[inline(always)]
    pub fn enter() -> Self {
        Unlimited(())
    }
}

pub fn with_room(_: &Grower, _: usize, body: &mut dyn FnMut()) {
    body();
}

pub fn with_stack(_: usize, body: &mut dyn FnMut()) -> bool {
    body();
    true
}


