//! The runtime of the `tco` crate. Depend on `tco`, which re-exports what is public here.
//!
//! | Module | Job |
//! |---|---|
//! | `chain` | Runs eliminated calls; `frame::drive` is the trampoline loop |
//! | `address` | Finds the twin of a callee that is known only by its address |
//! | `probe` | Answers a call site's questions at compile time |
//! | `stack` | Grows the stack |
//! | `heap` | Keeps the frames of `deep` where the stack cannot grow |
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
mod probe;
mod stack;
mod stack_pointer;
#[cfg(feature = "alloc")]
mod trampoline;
mod types;

pub use address::handler::Handler;
pub use stack::{Nested, STACK_GROWS, StackExhausted, grow, remaining_stack, with_stack};
#[cfg(feature = "alloc")]
pub use trampoline::Trampoline;

/// What generated code uses. Not a stable interface.
#[doc(hidden)]
pub mod __private {
    pub use core::compile_error;
    pub use core::convert::{Infallible, identity};
    pub use core::future::{Future, pending};
    pub use core::marker::Sized;
    pub use core::mem::ManuallyDrop;
    pub use core::option::Option::{None, Some};
    pub use core::pin::{Pin, pin};
    pub use core::task::{Context, Poll, Waker};

    pub use crate::address::call::forward;
    pub use crate::address::entry::{BodyClosure, address_of, enter, named_twin};
    pub use crate::address::handler::{handler_without_twin, new_handler};
    pub use crate::chain::arguments::Arity;
    pub use crate::chain::call::{
        conclude, continue_from_relay, continue_with, run_to_end, stray_await,
    };
    pub use crate::chain::frame::{Done, Inside, Safe, Sealed, Unsafe};
    #[cfg(feature = "alloc")]
    pub use crate::heap::{Frames, HeapBody, continue_on_heap};
    pub use crate::probe::answer::{Never, No, Plain, Witness, Yes, any, dead, relabel, second};
    pub use crate::probe::fallback;
    pub use crate::probe::hazard::{BindTheResultToLendALocal, Borrowed, EliminatedCall, Hint};
    pub use crate::probe::identity::{
        compare, is_in_this_impl, is_inherent, not_a_variant, require_inherent, tie,
    };
    pub use crate::probe::marker::{
        Forms, Marker, Name, NoMarker, NoReceiver, Owned, Shared, Unique, Unmarked, infer, std_or,
    };
    pub use crate::probe::receiver::Exactly;
    pub use crate::probe::required::{call_in_macro, require};
    pub use crate::probe::resolution::{Clear, Reference, walk_all, walk_to};
    pub use crate::probe::route::{Discards, Route};
    pub use crate::probe::unnamed::{link_for_types, link_own, link_receiver};
    pub use crate::probe::way::{FoundTwin, Value, by_address, nothing_found};
    pub use crate::stack::platform::if_stack_grows;
    pub use crate::stack::{Checked, Grower, Limit, boxed, has_room, needs_segment, with_room};
    pub use crate::{
        __future_of as future_of,
        __in_an_impl_put_tco_on_the_impl_block as in_an_impl_put_tco_on_the_impl_block,
    };
}
