//! What the type of a field allows. Each item of [`Field`] has a namesake in [`OtherField`], which
//! the compiler picks where the bounds do not hold.

use core::marker::PhantomData;
use core::mem::needs_drop;
use core::ops::ControlFlow::{self, Break, Continue};

use super::children::{Child, Children};
use super::known::{Array, Blank, DropsSafely};
use crate::site::gate::{Closed, Gate, Open};

/// A field of the type `F`, in a `Node`.
pub struct Field<F, Node>(PhantomData<(F, Node)>);

pub trait OtherField<F, Node> {
    const HAS_DEFAULT: Gate<Closed> = Gate::NEW;
    const DROPS_SAFELY: bool = !needs_drop::<F>();
    const IS_ARRAY: bool = false;
    const IS_CHILDREN: bool = false;
    const IS_PLAIN: bool = !needs_drop::<F>();
    const IS_BLANK: bool = false;

    fn fresh() -> Option<F> {
        None
    }

    fn fresh_array() -> Option<F> {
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
}

impl<F: Array, Node> Field<F, Node> {
    pub const IS_ARRAY: bool = true;

    pub fn fresh_array() -> Option<F> {
        Some(F::of_defaults())
    }
}

impl<F: Blank, Node> Field<F, Node> {
    pub const IS_BLANK: bool = true;
}

impl<F: DropsSafely, Node: DropsSafely> Field<F, Node> {
    pub const DROPS_SAFELY: bool = F::POSTPONES || !Node::POSTPONES;
}

impl<F: Children<Node>, Node> Field<F, Node> {
    pub const IS_CHILDREN: bool = true;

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
