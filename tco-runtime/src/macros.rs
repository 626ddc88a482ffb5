//! Macros that generated code uses for what an attribute cannot do itself.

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
