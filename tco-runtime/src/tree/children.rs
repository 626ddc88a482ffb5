//! The containers from which a struct's last child can be taken, with no new value left in its place.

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

impl<C: Children<Node>, Node> Children<Node> for core::cell::RefCell<C> {
    type Child = C::Child;

    fn pop(&mut self) -> Option<C::Child> {
        self.get_mut().pop()
    }

    fn put_back(&mut self, child: C::Child) {
        self.get_mut().put_back(child);
    }
}

/// A node, or a pointer to one.
pub trait Child<Node>: Sized {
    /// Fails if anything else points to the node. A `Weak` could tell that it has moved.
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

    use super::{Child, Children};

    impl<C: Child<Node>, Node> Children<Node> for Vec<C> {
        type Child = C;

        fn pop(&mut self) -> Option<C> {
            Vec::pop(self)
        }

        fn put_back(&mut self, child: C) {
            self.push(child);
        }
    }

    impl<Node> Child<Node> for Box<Node> {
        fn into_node(self) -> Result<Node, Self> {
            Ok(*self)
        }
    }

    macro_rules! shared {
        ($($Pointer:ident)::+) => {
            impl<Node> Child<Node> for $($Pointer)::+<Node> {
                fn into_node(self) -> Result<Node, Self> {
                    if Self::weak_count(&self) == 0 { Self::try_unwrap(self) } else { Err(self) }
                }
            }

            impl<Node> Child<Node> for $($Pointer)::+<RefCell<Node>> {
                fn into_node(self) -> Result<Node, Self> {
                    Child::<RefCell<Node>>::into_node(self).map(RefCell::into_inner)
                }
            }
        };
    }

    shared!(alloc::rc::Rc);
    #[cfg(target_has_atomic = "ptr")]
    shared!(alloc::sync::Arc);
}
