//! The runtime of the `tco` crate. Depend on `tco`, which re-exports what is public here.
//!
//! | Module | Job |
//! |---|---|
//! | `chain` | Runs eliminated calls; `frame::drive` is the trampoline loop |
//! | `address` | Finds the twin of a callee that is known only by its address |
//! | `site` | Answers a call site's questions at compile time |
//! | `stack` | Grows the stack |
//! | `heap` | Keeps the frames of `async fn`s, and those of `deep` where the stack cannot grow |
//! | `tree` | Drops the values of annotated types |
//! | `trampoline` | The public `Trampoline` type, which generated code does not use |
#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod address;
mod chain;
#[cfg(feature = "alloc")]
mod heap;
mod macros;
mod site;
mod stack;
mod stack_pointer;
#[cfg(feature = "alloc")]
mod trampoline;
#[doc(hidden)]
pub mod tree;

pub use address::handler::Handler;
pub use stack::{
    Nested, NestedIter, STACK_GROWS, StackExhausted, grow, remaining_stack, with_stack,
};
#[cfg(feature = "alloc")]
pub use trampoline::Trampoline;

/// What generated code uses. Not a stable interface.
#[doc(hidden)]
pub mod __private {
    #[cfg(feature = "alloc")]
    pub use alloc::boxed::Box;
    pub use core::compile_error;
    pub use core::convert::{Infallible, identity};
    pub use core::future::{Future, pending};
    pub use core::iter::{IntoIterator, Iterator};
    pub use core::marker::{PhantomData, Send, Sized};
    pub use core::mem::{ManuallyDrop, needs_drop};
    pub use core::ops::FnOnce;
    pub use core::option::Option::{self, None, Some};
    pub use core::pin::{Pin, pin};
    pub use core::primitive::{bool, u8, u16, u64};
    pub use core::ptr::read;
    pub use core::result::Result::{self, Err, Ok};
    pub use core::task::{Context, Poll, Waker};

    pub use crate::__as_twin as as_twin;
    pub use crate::__in_an_impl_put_tco_on_the_impl_block as in_an_impl_put_tco_on_the_impl_block;
    pub use crate::address::callee::{BoxedCallee, PlainCallee, as_written, coercion, with_twin};
    pub use crate::address::entry::enter;
    pub use crate::address::found::{candidate, find_twin};
    pub use crate::address::handler::{IsConstant, new_handler, record};
    pub use crate::address::indirect::{MethodAddress, NO_TWIN, Pointer, twin_by_address};
    pub use crate::chain::arity::*;
    pub use crate::chain::call::{Call, Direct, Kind, Packed, Safe, Unsafe};
    pub use crate::chain::cx::{Cx, Done, Lent, lend, stray_await};
    #[cfg(feature = "alloc")]
    pub use crate::heap::{
        Awaited, AwaitedInTail, Body, Foreign, ForeignInTail, Frames, Lazy, Recursive, run_on_heap,
    };
    pub use crate::site::alive::{DeclaredByAMacro, LentToTheCallee, hold};
    pub use crate::site::gate::{Bool, Closed, Constant, Gate, Open};
    pub use crate::site::identity::is_this_method;
    pub use crate::site::marker::{Exactly, Hole, Marker};
    pub use crate::site::question::{
        InherentMethod, NoCompanion, compare, has_maker, is_listed, parameters,
    };
    pub use crate::site::walk::{Borrow, Sample, Take, movable, walk};
    pub use crate::site::witness::*;
    pub use crate::stack::platform::{Unlimited, if_stack_grows};
    pub use crate::stack::{
        Checked, Grower, Level, Limit, boxed, has_room, needs_segment, with_room,
    };
    pub use crate::tree;
}
