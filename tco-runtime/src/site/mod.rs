//! Decides at compile time what a call site calls, which a macro cannot see.
//!
//! Most decisions use one technique: an inherent method applies when the types fit, and a method of
//! the same name in a trait of [`fallback`] applies otherwise.

mod by_receiver;
mod held;
mod identity;
mod link;
mod marker;
mod pointer;
mod receiver;
mod resolution;
mod verdict;

pub use held::Packed;

/// The fallback traits, which generated code imports without their names.
pub mod fallback {
    pub use super::by_receiver::NotProvided as _;
    pub use super::held::{Unconfirmable as _, Unroutable as _};
    pub use super::identity::Different as _;
    pub use super::link::{NotAReference as _, Unlike as _, Unlinkable as _};
    pub use super::marker::{Otherwise as _, Unmarked as _};
    pub use super::pointer::{NotRaw as _, Opaque as _};
    pub use super::receiver::{Borrow as _, Copied as _, Move as _};
    pub use super::resolution::{Found as _, Intercepted as _, Pointer as _};
}

pub mod exports {

    pub use core::option::Option::{None, Some};

    pub use super::by_receiver::{Owned, Shared, Unique};
    pub use super::fallback;
    pub use super::held::{Discards, Returns, require};
    pub use super::identity::{compare, is_running, tie};
    pub use super::link::{Callee, Like, Link, Plain, needs_std, probe};
    pub use super::marker::{Chained, Isolated, Leaf, Linked, TraitMethod};
    pub use super::pointer::{Borrowed, Cursor};
    pub use super::receiver::Exactly;
    pub use super::resolution::{Clear, Reference, everything, walk};
    pub use super::verdict::{Never, No, Verdict, Witness, Yes, any, dead, infer, once, relabel};
}
