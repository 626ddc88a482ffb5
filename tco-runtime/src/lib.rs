//! The runtime of the `tco` crate. Depend on `tco`, which re-exports what is public here.
#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod arguments;
mod call;
#[cfg(feature = "alloc")]
mod deep;
#[cfg(feature = "std")]
mod flag;
mod frame;
mod headroom;
mod macros;
mod poll_once;
mod site;
mod stack;
mod stack_pointer;
#[cfg(feature = "alloc")]
mod trampoline;

pub use stack::{Nested, STACK_GROWS, StackExhausted, grow, remaining_stack, with_stack};
#[cfg(feature = "alloc")]
pub use trampoline::Trampoline;

/// What generated code uses. Not a stable interface.
#[doc(hidden)]
pub mod __private {
    pub use crate::__in_an_impl_put_tco_on_the_impl_block as in_an_impl_put_tco_on_the_impl_block;
    pub use crate::arguments::{Arguments, Arity};
    pub use crate::call::{Static, conclude, continue_in, enter, forward, run_to_end};
    #[cfg(feature = "alloc")]
    pub use crate::deep::{Body, Budget, Frames, Later, on_heap};
    pub use crate::frame::{Cx, Done, Inside, Safe, Unsafe};
    pub use crate::poll_once::Called;
    pub use crate::site::exports::*;
    pub use crate::stack::platform::if_stack_grows;
    pub use crate::stack::{Checked, Grower, Limit, boxed, has_room, needs_segment, with_room};
    pub use crate::__capturing as capturing;
    pub use core::future::Future;
}
