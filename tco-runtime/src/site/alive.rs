//! A test that a type has no destructor, for generic code too, which the borrow checker makes.

use core::marker::PhantomData;

use super::witness::Witness;

/// Stands for a variable that a macro may have declared.
pub struct DeclaredByAMacro;

/// Stands for a variable that the callee may point to.
pub struct LentToTheCallee;

struct Borrows<'a>(PhantomData<&'a ()>);

impl Drop for DeclaredByAMacro {
    fn drop(&mut self) {}
}

impl Drop for LentToTheCallee {
    fn drop(&mut self) {}
}

impl Drop for Borrows<'_> {
    fn drop(&mut self) {}
}

/// The drop check looks into the `PhantomData` only if the value is dropped at all, which is up to
/// `T`. Its error shows this name.
#[allow(non_camel_case_types)]
pub struct DropItFirst_OrBindTheResult_OrWrite_tail_Or_drop_early<'a, T>(
    Option<T>,
    PhantomData<Borrows<'a>>,
);

pub const fn hold<T>(
    _: Witness<T>,
    _: &(),
) -> DropItFirst_OrBindTheResult_OrWrite_tail_Or_drop_early<'_, T> {
    DropItFirst_OrBindTheResult_OrWrite_tail_Or_drop_early(None, PhantomData)
}
