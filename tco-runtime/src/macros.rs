/// Eliminates a tail call whose callee `#[tco]` cannot find by name: a fn pointer, a method of
/// another type, or a method of a `dyn` or generic receiver.
///
/// The call is eliminated, or the build fails. It must be in tail position in a `#[tco]` function,
/// and the callee must have the same return type.
#[macro_export]
macro_rules! tail {
    // `#[tco]` leaves this in place of the call, so that the user's import counts as used.
    (@eliminated) => {};
    // And this where it has reported an error, so that no second one follows.
    (@ordinary $($call:tt)*) => { $($call)* };
    ($($call:tt)*) => {
        ::core::compile_error!(
            "`tail!` works only in the body of a `#[tco]` function, under this name and not inside \
             another macro; add `#[tco]` to this function, or remove `tail!`"
        )
    };
}

/// Emits the companion of a free function. An attribute cannot see that its function is in an impl,
/// where this fails; the compiler's error then shows this macro's name.
#[doc(hidden)]
#[macro_export]
macro_rules! __in_an_impl_put_tco_on_the_impl_block {
    ($(#[$attribute:meta])* $vis:vis enum $name:ident {} $($rest:tt)*) => {
        $(#[$attribute])* $vis enum $name {}
        $($rest)*
    };
}

/// `impl Trait` as this crate's edition reads it, capturing every lifetime in the signature.
#[doc(hidden)]
#[macro_export]
macro_rules! __capturing {
    ($trait:ident, $output:ty) => { impl $crate::__private::$trait<Output = $output> };
}
