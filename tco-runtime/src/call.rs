//! The ways into a chain of calls and on through it: an entry, a known twin, a fn pointer.

use crate::arguments::Arguments;
use crate::frame::{self, Cx, Descriptor, Done, Inside};
use crate::site::exports::Returns;
#[cfg(feature = "std")]
use crate::flag;
use crate::stack::{self, Grower};

/// Whether arguments would use up the headroom at once. They take the shortest way to the slot,
/// because a debug build keeps a copy for each function that they pass through.
const fn is_large<A>() -> bool {
    size_of::<A>() > 1024
}

/// Where a call goes.
pub trait Target<A, R>: Copy {
    const IS_STATIC: bool;

    /// Continues the chain at this target.
    fn continue_with(self, arguments: A, inside: Inside) -> Done<R>;
}

/// A callee whose twin is known.
pub struct Static<A: Arguments, R, Safety>(pub(crate) A::Twin<R, Safety>);

/// A callee that is known only by its address.
pub struct Dynamic<A: Arguments, R>(pub(crate) A::Entry<R>);

impl<A: Arguments, R, Safety> Static<A, R, Safety> {
    /// For [`enter`] only. The other parameters give a closure its signature.
    #[inline(always)]
    pub fn new(_: &A, _: Returns<R>, _: Safety, twin: A::Twin<R, Safety>) -> Self {
        Static(twin)
    }
}

impl<A: Arguments, R, Safety> Copy for Static<A, R, Safety> {}
impl<A: Arguments, R, Safety> Clone for Static<A, R, Safety> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<A: Arguments, R> Copy for Dynamic<A, R> {}
impl<A: Arguments, R> Clone for Dynamic<A, R> {
    fn clone(&self) -> Self {
        *self
    }
}

/// A descriptor: a target with its arguments. Making a target is `unsafe`, so running one is not.
pub struct Call<T, A> {
    pub(crate) target: T,
    pub(crate) arguments: A,
}

/// What a call site hands to its exit. No other crate can name this, so none can be given an `Inside`.
pub trait Exit<R> {
    fn leave(self, inside: Inside) -> Done<R>;
}

impl<T: Target<A, R>, A, R> Exit<R> for Call<T, A>
where
    Self: Descriptor<R>,
{
    #[inline(always)]
    fn leave(self, inside: Inside) -> Done<R> {
        if const { T::IS_STATIC && is_large::<A>() } {
            return inside.defer(self);
        }
        self.target.continue_with(self.arguments, inside)
    }
}

/// Continues the chain. The caller's locals are gone by now.
// Inlined in a debug build, it would enlarge the caller's frame once for each call site.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn continue_in<R>(call: impl Exit<R>, inside: Inside) -> Done<R> {
    call.leave(inside)
}

/// Runs a chain to its end, for a caller that is in no trampoline.
#[inline(always)]
pub fn run_to_end<R>(call: impl Exit<R>) -> R {
    frame::start(|inside| call.leave(inside))
}

impl<A: Arguments, R, Safety> Descriptor<R> for Call<Static<A, R, Safety>, A> {
    #[inline(always)]
    fn run(self, inside: Inside) -> Done<R> {
        // SAFETY: see `Call`; a descriptor's arguments outlive the frame.
        unsafe { self.arguments.call_twin(self.target.0, Cx::new(inside)) }
    }
}

impl<A: Arguments, R, Safety> Target<A, R> for Static<A, R, Safety> {
    const IS_STATIC: bool = true;

    #[inline(always)]
    fn continue_with(self, arguments: A, inside: Inside) -> Done<R> {
        if inside.excess() == 0 {
            // SAFETY: see `Call`; its arguments outlive the frame.
            return unsafe { arguments.call_twin(self.0, Cx::new(inside)) };
        }
        arguments.cold(inside, self, |arguments, inside, target| {
            inside.defer(Call { target, arguments })
        })
    }
}

impl<A: Arguments, R> Descriptor<R> for Call<Dynamic<A, R>, A> {
    #[inline(always)]
    fn run(self, inside: Inside) -> Done<R> {
        // Without `std`, only a call site that has a static link too can get here.
        #[cfg(feature = "std")]
        flag::raise(A::entry_address(self.target.0));
        conclude(self.arguments, self.target.0, inside)
    }
}

impl<A: Arguments, R> Dynamic<A, R> {
    /// # Safety
    /// `twin` must be what the table of twins holds for this address.
    #[cfg(feature = "std")]
    #[inline(always)]
    unsafe fn through(self, twin: *mut ()) -> Static<A, R, frame::Unsafe> {
        // SAFETY: the function at this address recorded its own twin, which has the same signature
        // plus a `Cx`, and the layout of a `Cx` does not depend on its marker.
        Static(unsafe { core::mem::transmute_copy(&twin) })
    }
}

impl<A: Arguments, R> Target<A, R> for Dynamic<A, R> {
    const IS_STATIC: bool = false;

    #[inline(always)]
    fn continue_with(self, arguments: A, inside: Inside) -> Done<R> {
        #[cfg(feature = "std")]
        if let Some(twin) = flag::twin_in_first_place(A::entry_address(self.0), inside.excess()) {
            // SAFETY: it is from the table.
            let target = unsafe { self.through(twin) };
            return Call { target, arguments }.run(inside);
        }
        arguments.cold(inside, self, |arguments, inside, target| {
            #[cfg(feature = "std")]
            if let Some(twin) = flag::twin_of(A::entry_address(target.0)) {
                // SAFETY: it is from the table.
                return unsafe { target.through(twin) }.continue_with(arguments, inside);
            }
            // The ordinary call may last until the chain ends, so it starts from an unwound stack.
            inside.defer(Call { target, arguments })
        })
    }
}

/// The twin of a function that tail-calls no other: ends the chain with an ordinary call.
#[inline(always)]
pub fn conclude<A: Arguments, R>(arguments: A, entry: A::Entry<R>, inside: Inside) -> Done<R> {
    // SAFETY: only generated code has an `Inside`, and it passes on the call that it received.
    inside.finish(unsafe { arguments.call_entry(entry) })
}

/// The twin of a trait's method: continues at the impl's method, which may not be annotated.
#[inline(always)]
pub fn forward<A: Arguments, R>(arguments: A, entry: A::Entry<R>, inside: Inside) -> Done<R> {
    Dynamic::<A, R>(entry).continue_with(arguments, inside)
}

/// The body of an entry: runs `twin` and every tail call that follows.
///
/// # Safety
/// `twin` must be the twin of `entry`, and `arguments` must be those that `entry` received.
#[inline(always)]
pub unsafe fn enter<A: Arguments, R, Safety>(
    arguments: A,
    entry: A::Entry<R>,
    twin: Static<A, R, Safety>,
    grower: &'static Grower,
) -> R {
    let entry = A::entry_address(entry);
    // Where the stack grows, raising the flag makes the check fail.
    #[cfg(feature = "std")]
    if !stack::has_room() || !stack::STACK_GROWS && flag::is_raised_for(entry) {
        return arguments.cold((entry, twin), grower, |arguments, (entry, twin), grower| {
            if flag::is_raised_for(entry) {
                flag::answer(A::twin_address(twin.0));
                if !stack::needs_segment() {
                    let first = Call { target: twin, arguments };
                    return frame::drive::<R, Call<Dynamic<A, R>, A>, _>(first);
                }
            }
            stack::with_room(|| begin(Call { target: twin, arguments }), grower)
        });
    }
    #[cfg(not(feature = "std"))]
    let _ = (entry, grower);
    begin(Call { target: twin, arguments })
}

#[inline(always)]
fn begin<A: Arguments, R, Safety>(first: Call<Static<A, R, Safety>, A>) -> R {
    if const { is_large::<A>() } {
        return frame::drive::<R, (Call<Static<A, R, Safety>, A>, [u8; frame::SLACK]), _>(first);
    }
    frame::start(first)
}
