//! The `Drop` of an annotated type. The compiler drops a value's fields after its `drop` has returned,
//! on the same stack. So when that runs low, `drop` takes the children out and drops them itself.

mod children;
mod field;
mod known;
#[cfg(feature = "std")]
mod postponed;
#[cfg(feature = "std")]
mod spared;

/// Without `std`, no value is taken apart.
#[cfg(not(feature = "std"))]
mod spared {
    pub struct SpareLater(pub usize);

    pub fn take_one() -> bool {
        false
    }

    pub fn count_nodes<T>(_: T) -> usize {
        0
    }
}

use core::mem::{needs_drop, replace};

pub use self::field::{Field, OtherField, needs_placeholder};
pub use self::known::DropsSafely;
use crate::stack::{STACK_GROWS, drop_with_room, has_room, needs_segment, platform};

/// See [`DropsSafely::POSTPONES`].
pub const POSTPONES: bool = false;

/// What a value is given to take itself apart.
pub struct Dismantling {
    /// Whether the reserve is nearly used up too. Until then, nothing may happen that a program could notice.
    pub is_urgent: bool,
    /// The nodes in its placeholders, which the compiler drops as soon as `drop` returns.
    nodes: spared::SpareLater,
}

impl Dismantling {
    /// A value to leave in the place of a field, or of the whole value if it `is_node`.
    pub fn placeholder<T>(&mut self, make: impl Fn() -> Option<T>, is_node: bool) -> Option<T> {
        self.nodes.0 += spared::count_nodes(make()?).saturating_sub(is_node.into());
        make()
    }

    /// Takes a field out, if it has a destructor and a value can be made for its place.
    pub fn take<F>(&mut self, field: &mut F, make: [fn() -> Option<F>; 2]) -> Option<F> {
        let make = || make[0]().or_else(make[1]);
        let placeholder = needs_drop::<F>().then(|| self.placeholder(make, false))??;
        Some(replace(field, placeholder))
    }
}

/// Runs `take_apart` on a new segment if there is no room here.
#[inline(always)]
pub fn dismantle(take_apart: impl FnOnce(&mut Dismantling)) {
    #[cold]
    #[inline(never)]
    fn in_reserve(take_apart: impl FnOnce(&mut Dismantling)) {
        if !spared::take_one() && needs_segment() {
            let is_urgent = platform::is_nearly_used_up();
            let mut state = Dismantling { is_urgent, nodes: spared::SpareLater(0) };
            drop_with_room(|| take_apart(&mut state));
        }
    }
    if !has_room() {
        in_reserve(take_apart);
    }
}

/// Drops what `take_apart` took out: fields, or the whole value if it `is_node`.
#[inline]
pub fn discard<T>(_taken: T, _is_node: bool) {}

/// The same for a type that borrows nothing, and so may be dropped later.
pub mod owned {
    use super::{Dismantling, STACK_GROWS};

    pub const POSTPONES: bool = !STACK_GROWS && cfg!(feature = "std");

    #[inline(always)]
    pub fn dismantle(take_apart: impl FnOnce(&mut Dismantling)) {
        match STACK_GROWS {
            #[cfg(feature = "std")]
            false => super::postponed::dismantle(take_apart),
            _ => super::dismantle(take_apart),
        }
    }

    #[inline]
    pub fn discard<T: 'static>(taken: T, is_node: bool) {
        match STACK_GROWS {
            #[cfg(feature = "std")]
            false => super::postponed::discard(taken, is_node),
            _ => super::discard(taken, is_node),
        }
    }
}
