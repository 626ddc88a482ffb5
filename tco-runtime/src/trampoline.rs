//! Recursion as a value.
//!
//! Each `flat_map` allocates one [`Bind`], which plays three roles in turn. It is a [`Node`] while
//! the chain is built, a [`Task`] when the driver reaches it, and a [`Continuation`] while its
//! source runs. So the waiting binds form a linked stack, at no further allocation.

use alloc::boxed::Box;
use alloc::rc::Rc;
use core::cell::Cell;
use core::fmt;
use core::marker::PhantomData;

/// A computation of a `T` that runs in bounded stack, however deeply its steps are nested.
///
/// Use it where the recursion is in closures or is put together at run time. For functions that you
/// can annotate, `#[tco]` and `#[tco(deep)]` are simpler and faster.
///
/// Nothing runs before [`run`](Self::run). Steps are `FnOnce` and may borrow for `'a`. Each costs
/// one allocation, which is freed when the step runs. The type is not `Send`.
///
/// ```
/// # use tco_runtime::Trampoline;
/// fn sum(items: &[u64]) -> Trampoline<'_, u64> {
///     match items {
///         [] => Trampoline::ret(0),
///         [first, rest @ ..] => Trampoline::suspend(|| sum(rest)).map(move |total| first + total),
///     }
/// }
///
/// assert_eq!(sum(&vec![1; 100_000]).run(), 100_000);
/// ```
///
/// Dropping is stack-safe too, with one exception: an unrun chain in which each closure *captures*
/// the one before, as in `chain = Trampoline::suspend(move || chain)`. Running that chain is safe.
#[must_use = "a `Trampoline` does nothing until it is `run`"]
pub struct Trampoline<'a, T>(Form<'a, T>);

enum Form<'a, T> {
    Value(T),
    Steps(Chain<'a, dyn Node<'a, T> + 'a>),
}

impl<'a, T: 'a> Trampoline<'a, T> {
    /// A computation that is already done. It allocates nothing.
    pub fn ret(value: T) -> Self {
        Trampoline(Form::Value(value))
    }

    /// Puts off `step` until the trampoline runs. Wrap each recursive call in this.
    pub fn suspend(step: impl FnOnce() -> Self + 'a) -> Self {
        Trampoline::ret(()).flat_map(|()| step())
    }

    /// Applies `convert` to the result.
    pub fn map<U: 'a>(self, convert: impl FnOnce(T) -> U + 'a) -> Trampoline<'a, U> {
        self.flat_map(|value| Trampoline::ret(convert(value)))
    }

    /// Continues with the computation that `step` makes from the result.
    pub fn flat_map<U: 'a>(
        self,
        step: impl FnOnce(T) -> Trampoline<'a, U> + 'a,
    ) -> Trampoline<'a, U> {
        let bind = Bind { source: Some(self.0), step, next: Chain::empty() };
        Trampoline(Form::Steps(Chain::new(Box::new(bind))))
    }

    /// Runs every step, in order, and returns the result.
    pub fn run(self) -> T {
        let first = match self.0 {
            Form::Value(value) => return value,
            Form::Steps(steps) => steps.into_first(),
        };
        let result = Rc::new(Cell::new(None));
        let mut task = Some(first.then(Chain::new(Box::new(Root(result.clone())))));
        while let Some(current) = task {
            task = current.advance();
        }
        result.take().expect("only the root ends the loop, and it stores the result")
    }
}

impl<'a, T: 'a> Trampoline<'a, Trampoline<'a, T>> {
    /// Continues with the computation that is the result.
    pub fn flatten(self) -> Trampoline<'a, T> {
        self.flat_map(|inner| inner)
    }
}

impl<'a, T: 'a> From<T> for Trampoline<'a, T> {
    fn from(value: T) -> Self {
        Trampoline::ret(value)
    }
}

impl<'a, T: Default + 'a> Default for Trampoline<'a, T> {
    fn default() -> Self {
        Trampoline::ret(T::default())
    }
}

impl<T> fmt::Debug for Trampoline<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Trampoline").finish_non_exhaustive()
    }
}

type Next<'a, T> = Chain<'a, dyn Continuation<'a, T> + 'a>;
type Ready<'a> = Box<dyn Task<'a> + 'a>;

/// A computation of a `T` that has not started.
trait Node<'a, T>: Link<'a> {
    fn then(self: Box<Self>, next: Next<'a, T>) -> Ready<'a>;
}

trait Task<'a> {
    fn advance(self: Box<Self>) -> Option<Ready<'a>>;
}

/// What waits for a `T`.
trait Continuation<'a, T>: Link<'a> {
    fn feed(self: Box<Self>, value: T) -> Option<Ready<'a>>;
}

struct Bind<'a, A, T, F> {
    /// `None` while the source runs.
    source: Option<Form<'a, A>>,
    step: F,
    /// Empty until the bind starts.
    next: Next<'a, T>,
}

impl<'a, A: 'a, T: 'a, F: FnOnce(A) -> Trampoline<'a, T> + 'a> Node<'a, T> for Bind<'a, A, T, F> {
    fn then(mut self: Box<Self>, next: Next<'a, T>) -> Ready<'a> {
        self.next = next;
        self
    }
}

impl<'a, A: 'a, T: 'a, F: FnOnce(A) -> Trampoline<'a, T> + 'a> Task<'a> for Bind<'a, A, T, F> {
    fn advance(mut self: Box<Self>) -> Option<Ready<'a>> {
        let value = match self.source.take()? {
            Form::Steps(source) => return Some(source.into_first().then(Chain::new(self))),
            Form::Value(value) => value,
        };
        // The block frees the box first, so that the step can reuse its memory.
        let Bind { step, next, .. } = *{ self };
        match step(value).0 {
            Form::Value(value) => next.into_first().feed(value),
            Form::Steps(steps) => Some(steps.into_first().then(next)),
        }
    }
}

impl<'a, A: 'a, T: 'a, F: FnOnce(A) -> Trampoline<'a, T> + 'a> Continuation<'a, A>
    for Bind<'a, A, T, F>
{
    fn feed(mut self: Box<Self>, value: A) -> Option<Ready<'a>> {
        self.source = Some(Form::Value(value));
        Some(self)
    }
}

impl<'a, A: 'a, T: 'a, F> Link<'a> for Bind<'a, A, T, F> {
    fn unlink(mut self: Box<Self>, rest: &mut Rest<'a>) {
        if let Some(next) = self.next.0.take() {
            rest.0 = Some(next);
        } else if let Some(Form::Steps(source)) = &mut self.source {
            rest.0 = source.0.take().map(|node| node as _);
        }
    }
}

/// The last continuation, which hands the result to `run`.
struct Root<T>(Rc<Cell<Option<T>>>);

impl<'a, T> Continuation<'a, T> for Root<T> {
    fn feed(self: Box<Self>, value: T) -> Option<Ready<'a>> {
        self.0.set(Some(value));
        None
    }
}

impl<'a, T> Link<'a> for Root<T> {
    fn unlink(self: Box<Self>, _: &mut Rest<'a>) {}
}

trait Link<'a> {
    /// Moves the links behind this one to `rest`, and only then drops this one.
    fn unlink(self: Box<Self>, rest: &mut Rest<'a>);
}

/// Linked boxes that are dropped in a loop. The marker gives `'a` a use.
struct Chain<'a, L: Link<'a> + ?Sized>(Option<Box<L>>, PhantomData<&'a ()>);

impl<'a, L: Link<'a> + ?Sized> Chain<'a, L> {
    fn empty() -> Self {
        Chain(None, PhantomData)
    }

    fn new(first: Box<L>) -> Self {
        Chain(Some(first), PhantomData)
    }

    fn into_first(mut self) -> Box<L> {
        self.0.take().expect("a chain is empty only before its bind starts, or while it is dropped")
    }
}

impl<'a, L: Link<'a> + ?Sized> Drop for Chain<'a, L> {
    fn drop(&mut self) {
        if let Some(first) = self.0.take() {
            first.unlink(&mut Rest(None));
        }
    }
}

/// Links that are still to be dropped.
struct Rest<'a>(Option<Box<dyn Link<'a> + 'a>>);

impl Drop for Rest<'_> {
    fn drop(&mut self) {
        while let Some(link) = self.0.take() {
            // If a destructor panics, unwinding drops `behind`, which goes on with the loop.
            let mut behind = Rest(None);
            link.unlink(&mut behind);
            self.0 = behind.0.take();
        }
    }
}
