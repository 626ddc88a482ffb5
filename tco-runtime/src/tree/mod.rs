//! The `Drop` of an annotated type. The compiler drops a value's fields after its `drop` has returned,
//! on the same stack. So when that runs low, `drop` takes the children out and drops them itself.

mod children;
mod field;
mod known;
#[cfg(feature = "std")]
mod postponed;
#[cfg(feature = "std")]
mod spared;

use core::mem::{needs_drop, replace};

pub use self::field::{Field, OtherField, needs_placeholder};
pub use self::known::DropsSafely;

pub const POSTPONES: bool = false;

/// What a value is given to take itself apart.
pub struct Dismantling {
    /// Whether the reserve is nearly used up too. Until then, nothing may happen that a program could notice.
    pub is_urgent: bool,
    /// The nodes in its placeholders, which the compiler drops as soon as `drop` returns.
    #[cfg(feature = "std")]
    nodes: spared::Spare,
}

impl Dismantling {
    /// A value to leave in the place of a field, or of the whole value if it `is_node`.
    #[cfg_attr(not(feature = "std"), expect(unused_variables))]
    pub fn placeholder<T>(&mut self, make: impl Fn() -> Option<T>, is_node: bool) -> Option<T> {
        #[cfg(feature = "std")]
        {
            self.nodes.0 += spared::count_nodes(make()?).saturating_sub(is_node.into());
        }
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
#[cfg_attr(not(feature = "std"), expect(unused_variables))]
pub fn dismantle(take_apart: impl FnOnce(&mut Dismantling)) {
    #[cfg(feature = "std")]
    {
        use crate::stack::{drop_with_room, has_room, needs_segment, platform};

        #[cold]
        #[inline(never)]
        fn in_reserve(take_apart: impl FnOnce(&mut Dismantling)) {
            if !spared::is_next() && needs_segment() {
                let is_urgent = platform::is_nearly_used_up();
                let mut state = Dismantling { is_urgent, nodes: spared::Spare(0) };
                drop_with_room(|| take_apart(&mut state));
            }
        }
        if !has_room() {
            in_reserve(take_apart);
        }
    }
}

/// Drops what `take_apart` took out: fields, or the whole value if it `is_node`.
#[inline]
pub fn discard<T>(_taken: T, _is_node: bool) {}

/// The same for a type that borrows nothing, and so may be dropped later.
pub mod owned {
    use super::Dismantling;
    use crate::stack::STACK_GROWS;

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
