//! With the arguments in hand and their types known: whether the call is eliminated.

use core::marker::PhantomData;

use super::answer::{Never, No, Plain, Witness, Yes, dead};
use super::link::Link;
use super::marker::StdOr;
use super::way::{ByAddress, ByLoop, ByTwin};
use crate::address::call::Address;
use crate::chain::arguments::{Arguments, Blank, Packed};
use crate::chain::call::{Call, Twin};
use crate::chain::frame::{Descriptor, Done, Inside};
use crate::chain::word::Code;
use crate::types::Invariant;

/// What a site does next. A witness says whether its case can occur.
pub enum Route<Descriptor, CanBePacked, F, A, CanReturn, Value> {
    /// Leaves the body with this descriptor.
    Eliminated(Descriptor),
    /// Makes an ordinary call with the arguments that the stand-in took.
    Packed(Witness<CanBePacked>, F, A),
    /// The callee was its own stand-in, and has returned.
    Returned(Witness<CanReturn>, Value),
}

/// The caller's return type, at a call whose value is dropped or awaited.
#[derive(Clone, Copy)]
pub struct Discards<Returns>(pub Returns);

/// `Witness<R>` or `Discards<Witness<R>>`.
pub trait Returning {
    type Type;
}

impl<R> Returning for Witness<R> {
    type Type = R;
}

impl<R> Returning for Discards<Witness<R>> {
    type Type = R;
}

/// What an ordinary call at this place may return.
pub trait Expects<T> {}
impl<R> Expects<R> for Witness<R> {}
impl<R, T> Expects<T> for Discards<R> {}

/// A link with its arguments, in a caller that returns `R`.
pub struct Ready<Way, A, O, F, R>(
    pub(crate) Link<Way, A, O, F>,
    pub(crate) A,
    pub(crate) Invariant<R>,
);

impl<Way, A, O, F> Link<Way, A, O, F> {
    #[inline]
    pub fn with<Count, E: Returning>(
        self,
        _: (Count, E),
        packed: Packed<A, O>,
    ) -> Ready<Way, A, O, F, E::Type> {
        Ready(self, packed.0, PhantomData)
    }
}

/// A way that is open to a callee `F` from `A` to `O`, in a caller that returns `R`.
pub trait Open<A, O, F, R> {
    type Target;
    /// Whether the call may still prove to be ordinary at run time.
    type CanFail;
    /// Whether it works without `std`.
    type IsStatic;
    fn target(self, twin: Option<Code>, entry: Code) -> Option<Self::Target>;
}

impl<A: Arguments, R, F, const MAY_RELAY: bool> Open<A, R, F, R> for ByTwin<A, R, MAY_RELAY> {
    type Target = Twin<A, R, MAY_RELAY>;
    type CanFail = Yes;
    type IsStatic = Yes;

    #[inline(always)]
    #[expect(clippy::manual_map, reason = "a debug build would make two more calls")]
    fn target(self, twin: Option<Code>, _: Code) -> Option<Self::Target> {
        match twin {
            // SAFETY: it is the callee's twin; see `Found::link` for the callee's requirements.
            Some(twin) => Some(unsafe { Twin::new(twin) }),
            None => None,
        }
    }
}

impl<A, R, F> Open<A, R, F, R> for ByAddress {
    type Target = Address<A, R>;
    type CanFail = No;
    type IsStatic = No;

    #[inline]
    fn target(self, _: Option<Code>, entry: Code) -> Option<Address<A, R>> {
        // SAFETY: it is the callee's address; see `Found::link` for the callee's requirements.
        Some(unsafe { Address::new(entry, None) })
    }
}

impl<A, O, Own, HasAddress, R> Open<A, O, Own, R> for ByLoop<Own, HasAddress> {
    type Target = Again;
    type CanFail = No;
    type IsStatic = Yes;

    #[inline]
    fn target(self, _: Option<Code>, _: Code) -> Option<Again> {
        Some(Again)
    }
}

/// A way under a condition: an answer, or one that only the optimiser can settle.
macro_rules! conditional {
    ($($Condition:ty: $holds:expr => $CanFail:ty;)*) => {$(
        impl<Way: Open<A, O, F, R>, A, O, F, R> Open<A, O, F, R> for ($Condition, Way) {
            type Target = Way::Target;
            type CanFail = $CanFail;
            type IsStatic = Way::IsStatic;

            #[inline]
            fn target(self, twin: Option<Code>, entry: Code) -> Option<Way::Target> {
                self.1.target(twin, entry).filter(|_| $holds(self.0))
            }
        }
    )*};
}

conditional! {
    Yes: |_| true => Way::CanFail;
    bool: |holds| holds => Yes;
}

impl<Way, A, O, F, R> Ready<Way, A, O, F, R> {
    #[inline]
    pub fn only_if<Condition>(self, condition: Condition) -> Ready<(Condition, Way), A, O, F, R> {
        let Ready(Link { way, callee, entry, twin, .. }, arguments, _) = self;
        Ready(Link::new((condition, way), callee, entry, twin), arguments, PhantomData)
    }
}

impl<Way: Open<A, O, F, R>, A, O, F, R> Ready<Way, A, O, F, R> {
    #[inline]
    #[expect(clippy::type_complexity, reason = "an alias would take as many parameters")]
    pub fn __tco_route(self) -> Route<Call<Way::Target, A>, Way::CanFail, F, A, No, O>
    where
        Way::IsStatic: StdOr,
    {
        let link = self.0;
        match link.way.target(link.twin, link.entry) {
            Some(target) => Route::Eliminated(Call { target, arguments: self.1 }),
            None => Route::Packed(Witness::unknown(), link.callee, self.1),
        }
    }
}

pub trait Ordinary {
    type Route;
    fn __tco_route(self) -> Self::Route;
}

impl<Way, A, O, F, R> Ordinary for Ready<Way, A, O, F, R> {
    type Route = Route<NoCall<A>, Yes, F, A, No, O>;

    #[inline]
    fn __tco_route(self) -> Self::Route {
        Route::Packed(Witness::unknown(), self.0.callee, self.1)
    }
}

/// The result of a plain callee with `Count` arguments.
pub struct Returned<Count, T>(T, PhantomData<Count>);

impl Plain {
    #[inline]
    pub fn with<Count, E: Expects<T>, T>(self, _: (Count, E), value: T) -> Returned<Count, T> {
        Returned(value, PhantomData)
    }
}

impl<Count, T> Returned<Count, T> {
    #[inline]
    pub fn only_if<Condition>(self, _: Condition) -> Self {
        self
    }
}

impl<Count: Blank, T> Ordinary for Returned<Count, T> {
    type Route = Route<
        NoCall<Count::Arguments>,
        No,
        <Count::Arguments as Arguments>::Function<T>,
        Count::Arguments,
        Yes,
        T,
    >;

    #[inline]
    fn __tco_route(self) -> Self::Route {
        Route::Returned(Witness::unknown(), self.0)
    }
}

impl<Descriptor, P, F, A, R, Value> Route<Descriptor, P, F, A, R, Value> {
    /// For a method, whose site makes an ordinary call without coming here.
    #[inline]
    pub fn eliminated(self) -> Descriptor {
        match self {
            Route::Eliminated(call) => call,
            _ => dead(),
        }
    }
}

impl<Target, A> Call<Target, A> {
    #[inline]
    pub fn is_eliminated(&self) -> Yes {
        Yes
    }

    #[inline]
    pub fn gate(&self) {}

    /// For dead code, which asks about the types of the arguments.
    pub fn peek(&self) -> A {
        dead()
    }

    #[inline]
    pub fn arguments(self) -> A {
        self.arguments
    }
}

/// Stands for the descriptor of a call that is not eliminated.
pub struct NoCall<A>(PhantomData<fn() -> A>);

impl<A> NoCall<A> {
    pub fn is_eliminated(&self) -> No {
        dead()
    }

    /// Makes what follows dead code, so that an ordinary call may borrow the caller's locals.
    pub fn gate(&self) -> Never {
        dead()
    }

    pub fn peek(&self) -> A {
        dead()
    }

    pub fn arguments(self) -> A {
        dead()
    }
}

/// The target of a self call, whose arguments go round the loop.
pub struct Again;

/// Neither leaves a body, but each meets the code that would do so.
macro_rules! never_run {
    ($($Call:ty),*) => {$(
        impl<A, R> Descriptor<R> for $Call {
            fn run(self, _: Inside) -> Done<R> {
                dead()
            }

            fn run_or_defer(self, _: Inside) -> Done<R> {
                dead()
            }
        }
    )*};
}

never_run!(NoCall<A>, Call<Again, A>);
