//! A link: a way to a callee together with its signature, which types the arguments of the call.

use core::marker::PhantomData;

use super::answer::{Plain, Witness, dead};
use super::way::{ByTwin, Found};
use crate::chain::arguments::{Arguments, Blank, Callable, Counts, Packed};
use crate::chain::word::Code;
use crate::types::Invariant;

/// A way to `callee`, a function from `A` to `O` at the address `entry`.
pub struct Link<Way, A, O, F> {
    pub(crate) way: Way,
    pub(crate) callee: F,
    pub(crate) entry: Code,
    pub(crate) twin: Option<Code>,
    /// Invariant, so that generic parameters keep their bounds for inference.
    types: Invariant<(A, O)>,
}

impl<Way: Copy, A, O, F: Copy> Copy for Link<Way, A, O, F> {}
impl<Way: Copy, A, O, F: Copy> Clone for Link<Way, A, O, F> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Way, A, O, F> Link<Way, A, O, F> {
    #[inline(always)]
    pub(crate) fn new(way: Way, callee: F, entry: Code, twin: Option<Code>) -> Self {
        Link { way, callee, entry, twin, types: PhantomData }
    }

    #[inline]
    pub fn or<Other>(self, _: Other) -> Self {
        self
    }
}

impl<Way> Found<Way> {
    /// A callee as a value. A plain one need not be a function, so a site only lends it.
    #[inline]
    pub fn copy<F: Copy>(self, callee: &F) -> F {
        *callee
    }

    /// # Safety
    /// `entry` must be `callee`. A link can run it, in whatever hands, so the site must also call it in
    /// a form that the compiler checks for `unsafe`.
    #[inline]
    pub unsafe fn link<A: Arguments, O, F>(
        self,
        _: impl Counts<A>,
        callee: F,
        entry: A::Entry<O>,
    ) -> Link<Way, A, O, F> {
        let twin = self.twin_of::<F>();
        Link::new(self.way, callee, A::entry_code(entry), twin)
    }
}

impl<Way, A: Arguments, O, F> Link<Way, A, O, F> {
    /// What a site calls in place of the callee: it takes the same arguments, and only packs them.
    #[inline]
    pub fn stand_in<Callee>(self, _: Callee) -> A::Function<Packed<A, O>> {
        A::packer()
    }

    /// For dead code, which calls it.
    pub fn callee<Count>(self, _: Count) -> F {
        dead()
    }
}

/// For a plain callee, the stand-in is the callee itself, so the site makes the call as it is written.
impl Plain {
    #[inline]
    pub fn copy<F>(self, _: &F) {}

    /// # Safety
    /// None is needed; this has the signature of the other case.
    #[inline]
    pub unsafe fn link<Count>(self, _: Count, (): (), (): ()) -> Plain {
        Plain
    }

    #[inline]
    pub fn stand_in<Callee>(self, callee: Callee) -> Callee {
        callee
    }

    pub fn callee<Count: Blank>(self, _: Count) -> <Count::Arguments as Arguments>::Function<()> {
        dead()
    }
}

// The `__tco_match` methods do nothing, but help inference where their types fit.

impl<Way, A, O, F: Callable<A>> Link<Way, A, O, F> {
    /// Coercion to a pointer relates generic parameters only as subtypes. A closure gets its
    /// signature from a bound only if they are equal, which this makes them.
    pub fn __tco_match_bounds(self) {}
}

impl<A, O, F, const MAY_RELAY: bool> Link<ByTwin<A, O, MAY_RELAY>, A, O, F> {
    /// Gives a generic twin the generics of the callee, once the arguments have settled those.
    #[inline]
    pub fn __tco_match_twin(self) {}
}

/// A link, in a caller whose return type nothing else coerces to.
pub struct Expecting<L, R>(PhantomData<(L, R)>);

impl<Way, A, R, F> Expecting<Link<Way, A, R, F>, Witness<R>> {
    /// The arguments are checked against what the return type implies, as in the real call.
    pub fn __tco_match_result(self) {}
}

/// A callee may return a pointer that only coerces to the caller's, as `Box<T>` to `Box<dyn Trait>`.
macro_rules! coercible {
    ($($Pointer:ty),*) => {$(
        impl<T: ?Sized> Witness<$Pointer> {
            pub fn __tco_expecting<L>(self, _: L) -> Expecting<L, ()> {
                dead()
            }
        }
    )*};
}

coercible!(&T, &mut T, *const T, *mut T);
#[cfg(feature = "alloc")]
coercible!(alloc::boxed::Box<T>, alloc::rc::Rc<T>);
#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
coercible!(alloc::sync::Arc<T>, core::pin::Pin<alloc::boxed::Box<T>>);

pub trait Unmatched: Sized {
    fn __tco_match_bounds(self) {}

    #[inline]
    fn __tco_match_twin(self) {}

    fn __tco_match_result(self) {}

    fn __tco_expecting<L>(self, _: L) -> Expecting<L, Self> {
        dead()
    }
}

impl<T> Unmatched for T {}
