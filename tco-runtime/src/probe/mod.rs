//! What a call site asks the compiler, because a macro cannot see what a name refers to.
//!
//! Most questions use one technique: an inherent method applies when the types fit, and a method of
//! the same name in a trait of [`fallback`] applies otherwise. Such methods start with `__tco_`.
//!
//! A site asks in this order: what the callee says of itself ([`marker`]), which way leads there
//! ([`way`]), what its signature is ([`link`], [`unnamed`]), for a method whether the call really resolves to it
//! ([`resolution`], [`receiver`]), and with the arguments in hand what to do ([`route`],
//! [`required`]).
//!
//! These functions are `#[inline]`, not `inline(always)`: in a debug build, each copy would add its
//! own slots to the caller's frame.

pub mod answer;
pub mod hazard;
pub mod identity;
pub mod link;
pub mod marker;
pub mod receiver;
pub mod required;
pub mod resolution;
pub mod route;
pub mod unnamed;
pub mod way;

/// The fallback traits, which generated code imports without their names.
pub mod fallback {
    pub use super::hazard::Harmless as _;
    pub use super::identity::Different as _;
    pub use super::link::Unmatched as _;
    pub use super::receiver::{Borrow as _, ByValue as _, Move as _, Reborrow as _};
    pub use super::resolution::{AtGoal as _, Intercepted as _, NotUnique as _, Pointer as _};
    pub use super::route::Ordinary as _;
    pub use super::way::{Bare as _, NotOwn as _};
}
