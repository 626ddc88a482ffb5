//! What the type of a field allows. Each item of [`Field`] has a namesake in [`OtherField`], which
//! the compiler picks where the bounds do not hold.

use core::marker::PhantomData;
use core::mem::{needs_drop, take};
use core::ops::ControlFlow::{self, Break, Continue};

use crate::site::gate::{Closed, Gate, Open};
use crate::stack::Nested;

/// A field of the type `F`, in a `Node`.
pub struct Field<F, Node>(PhantomData<(F, Node)>);

pub trait OtherField<F, Node> {
    const HAS_DEFAULT: Gate<Closed> = Gate::NEW;
    const DROPS_SAFELY: bool = !needs_drop::<F>();

    // Any of these shows that a default is empty, so that no program can notice it.
    const IS_PLAIN: bool = !needs_drop::<F>();
    const IS_OPTION: bool = false;
    const IS_COLLECTION: bool = false;
    const IS_TEXT: bool = false;

    fn fresh() -> Option<F> {
        None
    }

    fn take(_: &mut F) -> Option<F> {
        None
    }

    fn last_child(_: &mut F) -> ControlFlow<Option<Node>> {
        if needs_drop::<F>() { Break(None) } else { Continue(()) }
    }
}

impl<F, Node> OtherField<F, Node> for Field<F, Node> {}

impl<F: Default, Node> Field<F, Node> {
    pub const HAS_DEFAULT: Gate<Open> = Gate::NEW;

    pub fn fresh() -> Option<F> {
        Some(F::default())
    }

    pub fn take(field: &mut F) -> Option<F> {
        needs_drop::<F>().then(|| take(field))
    }
}

impl<T, Node> Field<Option<T>, Node> {
    pub const IS_OPTION: bool = true;
}

impl<F: IntoIterator + FromIterator<F::Item>, Node> Field<F, Node> {
    pub const IS_COLLECTION: bool = true;
}

impl<F: AsRef<str>, Node> Field<F, Node> {
    pub const IS_TEXT: bool = true;
}

impl<F: DropsSafely, Node> Field<F, Node> {
    pub const DROPS_SAFELY: bool = true;
}

impl<F: Children<Node>, Node> Field<F, Node> {
    /// Breaks with the node that the field would drop last, or with `None` if that is no node.
    pub fn last_child(field: &mut F) -> ControlFlow<Option<Node>> {
        let Some(last) = field.pop() else { return Continue(()) };
        Break(last.into_node().map_err(|shared| field.put_back(shared)).ok())
    }
}

#[diagnostic::on_unimplemented(
    message = "`#[tco(grow)]` cannot make the drop of `{Node}` safe, because it can make no value to leave in its place",
    label = "add a variant with no fields, or give those of one a `Default`",
    note = "or wrap the field through which it holds itself in `tco::Nested`, and write `#[tco(grow, no_drop)]`"
)]
pub trait HasPlaceholder<Node> {}

impl<Node> HasPlaceholder<Node> for Gate<Open> {}

pub fn needs_placeholder<Node>(_: impl HasPlaceholder<Node>) {}

/// A type whose drop checks the stack.
pub trait DropsSafely {
    /// Fails to evaluate if a field that may hold a child cannot be taken out.
    const PROOF: () = ();
}

impl<T> DropsSafely for Nested<T> {}

pub trait Children<Node> {
    type Child: Child<Node>;

    fn pop(&mut self) -> Option<Self::Child>;
    fn put_back(&mut self, child: Self::Child);
}

impl<C: Child<Node>, Node> Children<Node> for Option<C> {
    type Child = C;

    fn pop(&mut self) -> Option<C> {
        self.take()
    }

    fn put_back(&mut self, child: C) {
        *self = Some(child);
    }
}

/// A node, or a pointer to one.
pub trait Child<Node>: Sized {
    /// Fails if the node has another owner.
    fn into_node(self) -> Result<Node, Self>;
}

impl<Node> Child<Node> for Node {
    fn into_node(self) -> Result<Node, Self> {
        Ok(self)
    }
}

#[cfg(feature = "alloc")]
mod allocated {
    use alloc::{boxed::Box, vec::Vec};
    use core::cell::RefCell;

    use super::{Child, Children, DropsSafely};

    impl<C: Child<Node>, Node> Children<Node> for Vec<C> {
        type Child = C;

        fn pop(&mut self) -> Option<C> {
            Vec::pop(self)
        }

        fn put_back(&mut self, child: C) {
            self.push(child);
        }
    }

    impl<T: DropsSafely> DropsSafely for Box<T> {}

    impl<Node> Child<Node> for Box<Node> {
        fn into_node(self) -> Result<Node, Self> {
            Ok(*self)
        }
    }

    macro_rules! shared {
        ($($Pointer:ident)::+) => {
            impl<T: DropsSafely> DropsSafely for $($Pointer)::+<T> {}

            impl<Node> Child<Node> for $($Pointer)::+<Node> {
                fn into_node(self) -> Result<Node, Self> {
                    Self::try_unwrap(self)
                }
            }

            impl<Node> Child<Node> for $($Pointer)::+<RefCell<Node>> {
                fn into_node(self) -> Result<Node, Self> {
                    Self::try_unwrap(self).map(RefCell::into_inner)
                }
            }
        };
    }

    shared!(alloc::rc::Rc);
    #[cfg(target_has_atomic = "ptr")]
    shared!(alloc::sync::Arc);
}
