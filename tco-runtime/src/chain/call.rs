//! Descriptors: calls that have their arguments, and have not been made.

use core::marker::PhantomData;

use super::arity::Arguments;
use super::frame::{self, Link};
use super::word::{Code, Word};

/// A valid call that returns `R`, like a closure `move || f(arguments)`. It borrows what `D` does.
pub struct Call<D, R, Safety = Safe>(pub(crate) D, PhantomData<fn() -> (R, Safety)>);

/// The call may be run. `Abi` is that of the function's entry, as in `extern "C" fn()`.
pub struct Safe<Abi = fn()>(Abi);

/// The callee is an `unsafe fn`, so the call needs [`Call::permit`].
pub struct Unsafe<Abi = fn()>(Abi);

pub trait HasAbi {
    type Abi;
}

impl<Abi> HasAbi for Safe<Abi> {
    type Abi = Abi;
}

impl<Abi> HasAbi for Unsafe<Abi> {
    type Abi = Abi;
}

impl<D, R, Safety> Call<D, R, Safety> {
    /// # Safety
    /// `descriptor` must be such a call.
    #[inline(always)]
    pub(crate) unsafe fn new(descriptor: D) -> Self {
        Call(descriptor, PhantomData)
    }
}

impl<D, R, Abi> Call<D, R, Safe<Abi>> {
    #[inline(always)]
    pub fn permit(self) -> Call<D, R> {
        Call(self.0, PhantomData)
    }

    /// The same call, as its maker's signature describes it.
    #[inline(always)]
    pub fn labelled<Safety>(self) -> Call<D, R, Safety> {
        Call(self.0, PhantomData)
    }
}

impl<D, R, Abi> Call<D, R, Unsafe<Abi>> {
    /// # Safety
    /// The requirements of the callee must hold.
    #[inline(always)]
    pub unsafe fn permit(self) -> Call<D, R> {
        Call(self.0, PhantomData)
    }
}

/// A callee with its arguments. Only a [`Call`] says that it is valid, and what it returns.
pub trait Descriptor: Sized {
    /// The callee's rank. A caller of a higher one leaves the test of headroom to it, so at most
    /// two calls in a row go untested.
    const RANK: u8 = u8::MAX;

    /// Makes the call now, however much stack the chain has used, and so fills the frame.
    ///
    /// # Safety
    /// It must be a valid call that returns `R`. The frame must be live and made for `R` or a
    /// supertype, and all that the arguments borrow must outlive it.
    unsafe fn run<R>(self, link: Link);

    /// The same if there is headroom. Otherwise it leaves the call to the trampoline.
    ///
    /// # Safety
    /// As for [`Self::run`].
    unsafe fn run_or_defer<R>(self, link: Link);
}

/// Whether arguments would use up the headroom at once. They take the shortest way to the slot,
/// because a debug build keeps a copy for each function that they pass through.
pub const fn is_large<A>() -> bool {
    size_of::<A>() > 1024
}

/// A call to a twin.
pub struct Direct<A> {
    pub(crate) twin: Code,
    pub(crate) arguments: A,
}

impl<A: Arguments> Direct<A> {
    /// Runs the chain that starts with this call.
    ///
    /// # Safety
    /// It must be a valid call that returns `R`.
    // Inlined in a debug build, it would enlarge the frames that a first call by address keeps.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) unsafe fn begin<R>(self) -> R {
        // SAFETY: the caller's promise.
        unsafe {
            if const { is_large::<A>() } { frame::drive_large(self) } else { frame::start(self) }
        }
    }
}

impl<A: Arguments> Descriptor for Direct<A> {
    // Inlined in a debug build, it would enlarge the trampoline's frame.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn run<R>(self, link: Link) {
        // SAFETY: the caller's promise.
        unsafe { self.arguments.call_twin(self.twin, link) }
    }

    #[inline(always)]
    unsafe fn run_or_defer<R>(self, link: Link) {
        if const { is_large::<A>() } {
            // SAFETY: the caller's promise.
            return unsafe { link.defer::<R, _>(self) };
        }
        if link.has_headroom() {
            // SAFETY: the caller's promise.
            return unsafe { self.run::<R>(link) };
        }
        self.arguments.cold(link, Word::new(self.twin), |arguments, link, twin| {
            // SAFETY: it is the same call.
            unsafe { link.defer::<R, _>(Direct { twin: twin.get(), arguments }) }
        })
    }
}

/// What a maker says about its function.
pub struct Kind<const RANK: u8, const IS_METHOD: bool, Maker>(pub Maker);

/// What a maker returns: a call to the twin of the function whose type is `Function`.
pub struct Made<A, Function, Kind> {
    pub(crate) call: Direct<A>,
    /// The function's address, or null.
    pub(crate) entry: Code,
    pub(crate) function: PhantomData<fn() -> (Function, Kind)>,
}

/// A `Made`, as the signature of a maker can name it.
pub trait Packed: Descriptor {
    const IS_METHOD: bool;
    type Function;
    type Maker;
    type Arguments: Arguments;

    /// The call, and its function's address.
    fn unpack(self) -> (Direct<Self::Arguments>, Code);
}

impl<A: Arguments, F, M, const RANK: u8, const METHOD: bool> Packed
    for Made<A, F, Kind<RANK, METHOD, M>>
{
    const IS_METHOD: bool = METHOD;
    type Function = F;
    type Maker = M;
    type Arguments = A;

    #[inline(always)]
    fn unpack(self) -> (Direct<A>, Code) {
        (self.call, self.entry)
    }
}

impl<A: Arguments, F, M, const RANK: u8, const METHOD: bool> Descriptor
    for Made<A, F, Kind<RANK, METHOD, M>>
{
    const RANK: u8 = if is_large::<A>() { u8::MAX } else { RANK };

    #[inline(always)]
    unsafe fn run<R>(self, link: Link) {
        // SAFETY: the caller's promise.
        unsafe { self.call.run::<R>(link) }
    }

    #[inline(always)]
    unsafe fn run_or_defer<R>(self, link: Link) {
        // SAFETY: the caller's promise.
        unsafe { self.call.run_or_defer::<R>(link) }
    }
}

#[test]
fn a_call_with_large_arguments_is_always_tested() {
    assert_eq!(Made::<([u8; 1024],), (), Kind<1, false, ()>>::RANK, 1);
    assert_eq!(Made::<([u8; 1025],), (), Kind<1, false, ()>>::RANK, u8::MAX);
}
