//! The questions that a call site asks the compiler, where the macro cannot know the answer.
//!
//! A question is a method call. An inherent impl answers if its bounds hold, and otherwise the call
//! goes through `Deref` to a default. Most are asked in dead code, for their types alone. A wrong
//! answer can keep a call ordinary or refuse it, but cannot be unsound.

pub mod alive;
pub mod gate;
pub mod identity;
pub mod marker;
pub mod question;
pub mod shape;
pub mod walk;
pub mod witness;

/// Sends the methods that `$Question` lacks to `$Default`, a type with no fields but a witness.
macro_rules! by_default {
    ([$($generics:tt)*] $Question:ty => $Default:ident $(<$($T:ty),*>)?) => {
        impl<$($generics)*> core::ops::Deref for $Question {
            type Target = $Default $(<$($T),*>)?;

            #[inline(always)]
            fn deref(&self) -> &Self::Target {
                &$Default(core::marker::PhantomData)
            }
        }
    };
}
pub(crate) use by_default;
