//! A model of `become`: the caller returns a thunk to a loop, which runs it.
//!
//! The thunk travels beside the result, so that signatures, `?` and macros stay as they are.

use std::any::Any;
use std::cell::Cell;

use super::values::Output;

thread_local! {
    pub static DEFERRED: Cell<Option<Box<dyn Any>>> = Cell::default();
}

type Thunk<'a, R> = Box<dyn FnOnce() -> R + 'a>;

/// `return defer(..)` models `become`: it leaves the call to the nearest `finish`.
pub fn defer<A, R: Output>(arguments: A, callee: impl FnOnce(A) -> R) -> R {
    let thunk: Thunk<R> = Box::new(move || callee(arguments));
    // SAFETY: a generated tail call borrows only what the caller of `finish` keeps alive.
    let thunk = unsafe { std::mem::transmute::<Thunk<R>, Thunk<'static, R>>(thunk) };
    DEFERRED.set(Some(Box::new(thunk)));
    R::PLACEHOLDER
}

pub fn finish<R: Output>(mut result: R) -> R {
    while let Some(thunk) = DEFERRED.take() {
        result = thunk.downcast::<Thunk<'static, R>>().unwrap()();
    }
    result
}
