//! Macros of the kinds that users write, which `#[tco]` cannot see into.

#[macro_export]
macro_rules! bail_if {
    ($condition:expr, $value:expr) => {
        if $condition {
            return $value;
        }
    };
}

/// Logs how an expression is spelt, and evaluates it.
#[macro_export]
macro_rules! spelt {
    ($($tokens:tt)*) => {
        ($crate::support::note_spelling(stringify!($($tokens)*)), $($tokens)*).1
    };
}

/// Tells `self` from any other name. Its input is not an expression.
#[macro_export]
macro_rules! read {
    (from self $this:ident) => {
        $this.state.get()
    };
    (from $name:ident) => {
        $name.get()
    };
}

/// Dispatches as an interpreter's `next!` does.
#[macro_export]
macro_rules! jump {
    ($callee:expr; $($argument:expr),*) => {
        return tco::tail!($callee($($argument),*))
    };
}
