//! The manual. Start with the guide to [parsers](parser) or to [interpreters](interpreter).

/// Makes a module of each page. A page defines its links as files; the first definition wins, so
/// these lead to the modules instead.
macro_rules! pages {
    ($($module:ident $file:literal)*) => {
        pages!(@with concat!($("[", $file, "]: crate::manual::", stringify!($module), "\n"),*), $($module $file)*);
    };
    (@with $links:expr, $($module:ident $file:literal)*) => {$(
        #[doc = $links]
        #[doc = include_str!(concat!("../docs/", $file, ".md"))]
        pub mod $module {}
    )*};
}

pages! {
    parser "parser"
    interpreter "interpreter"
    growing_stack "growing-stack"
    types "types"
    tail_calls "tail-calls"
    asynchronous "async"
    deep "deep"
    errors "errors"
    limits "limits"
    platforms "platforms"
    migrating "migrating"
    performance "performance"
}
