//! A call that only shares its name with a member of the group closes no cycle, and is not refused.

use std::ops::Deref;

use tco::tco;

fn weight(n: u32) -> u32 {
    n
}

mod outside {
    pub fn size(n: u32) -> u32 {
        n
    }
}

#[tco]
mod functions {
    pub fn by_parameter(size: fn(u32) -> u32) -> u32 {
        size(1) + 1
    }

    pub fn by_module(n: u32) -> u32 {
        super::outside::size(n) + 1
    }

    pub fn size(n: u32) -> u32 {
        if n == 0 { by_parameter(|n| n) } else { by_module(n) }
    }

    pub mod inner {
        use super::super::weight;

        fn size(n: u32) -> u32 {
            n
        }

        pub fn beside_a_namesake(n: u32) -> u32 {
            size(n) + weight(n)
        }
    }

    pub mod other {
        pub fn size(n: u32) -> u32 {
            super::inner::beside_a_namesake(n)
        }

        pub struct Scale;

        impl Scale {
            pub fn weight(n: u32) -> u32 {
                super::inner::beside_a_namesake(n)
            }
        }
    }
}

#[test]
fn functions_of_one_name() {
    assert_eq!((functions::size(0), functions::size(2)), (2, 3));
    assert_eq!((functions::other::size(2), functions::other::Scale::weight(3)), (4, 6));
}

trait Measure {
    fn width(&self) -> u32;
    fn total(&self) -> u32;
}

impl Measure for u32 {
    fn width(&self) -> u32 {
        *self
    }

    fn total(&self) -> u32 {
        *self
    }
}

#[tco]
mod methods {
    use super::{Deref, Measure};

    pub struct Leaf;
    pub struct Tree;
    pub struct Shared(pub Vec<u8>);

    impl Leaf {
        fn size(&self) -> u32 {
            1
        }

        fn total(&self) -> u32 {
            self.size() + 1
        }
    }

    impl Tree {
        pub fn size(&self) -> u32 {
            let total = Leaf::total(&Leaf);
            total + 1
        }
    }

    impl Measure for Leaf {
        fn width(&self) -> u32 {
            Measure::total(&2) + 1
        }

        fn total(&self) -> u32 {
            Measure::width(self) + 1
        }
    }

    impl Measure for Tree {
        fn width(&self) -> u32 {
            Measure::total(self) + 1
        }

        fn total(&self) -> u32 {
            5
        }
    }

    impl Deref for Shared {
        type Target = [u8];

        fn deref(&self) -> &[u8] {
            &self.0
        }
    }

    impl Shared {
        pub fn len(this: &Self) -> usize {
            this.padded() + 1
        }

        fn padded(&self) -> usize {
            self.len() + 1
        }
    }
}

#[test]
fn methods_of_one_name() {
    use methods::{Leaf, Shared, Tree};
    assert_eq!((Tree.size(), Measure::total(&Leaf), Tree.width()), (3, 4, 6));
    assert_eq!(Shared::len(&Shared(vec![0])), 3);
}

#[test]
fn a_trait_impl_may_call_the_inherent_namesake_anywhere() {
    struct Node<'a>(Option<&'a Node<'a>>);

    impl Node<'_> {
        fn total(&self) -> u32 {
            10
        }

        fn width(&self) -> u32 {
            20
        }
    }

    #[tco]
    impl Measure for Node<'_> {
        fn total(&self) -> u32 {
            self.total() + 1
        }

        fn width(&self) -> u32 {
            match self.0 {
                Some(next) => next.width(),
                None => 0,
            }
        }
    }

    let node = Node(Some(&Node(None)));
    assert_eq!((Measure::total(&node), Measure::width(&node)), (11, 20));
}

#[tco]
mod unnameable {
    pub trait Depth {
        fn depth(&self, n: u32) -> u32;
    }

    impl<T> Depth for T {
        fn depth(&self, n: u32) -> u32 {
            of_any(n)
        }
    }

    pub fn of_any(n: u32) -> u32 {
        if n == 0 { 0 } else { 1 + n.depth(n - 1) }
    }

    pub fn of_hidden(n: u32) -> u32 {
        if n == 0 { 0 } else { 1 + inner::make().height(n - 1) }
    }

    mod inner {
        pub struct Hidden;

        pub fn make() -> Hidden {
            Hidden
        }

        impl Hidden {
            pub fn height(&self, n: u32) -> u32 {
                super::of_hidden(n)
            }
        }
    }
}

#[test]
fn a_cycle_through_a_type_that_the_caller_cannot_name_uses_the_stack() {
    assert_eq!((unnameable::of_any(3), unnameable::of_hidden(4)), (3, 4));
}

#[tco]
mod two_of_a_name {
    pub mod first {
        pub struct Machine;

        impl Machine {
            pub fn step(&self, next: fn() -> u32) -> u32 {
                tco::tail!(next())
            }
        }
    }

    pub mod second {
        pub struct Machine;

        impl std::ops::Deref for Machine {
            type Target = super::first::Machine;

            fn deref(&self) -> &Self::Target {
                &super::first::Machine
            }
        }

        impl Machine {
            pub fn run(&self) -> u32 {
                self.step(|| 7)
            }
        }
    }
}

#[test]
fn types_of_one_name_in_two_modules() {
    assert_eq!(two_of_a_name::second::Machine.run(), 7);
}

#[test]
fn a_pointers_method_may_take_other_arguments_than_a_generic_caller() {
    struct Node(Box<Leaf>);
    struct Leaf;

    trait Weigh {
        fn weigh(&self, unit: u8) -> u8;
    }

    impl Weigh for Box<Leaf> {
        fn weigh(&self, unit: u8) -> u8 {
            unit
        }
    }

    #[tco]
    impl Leaf {
        fn total<T>(&self, _: T, node: &Node) -> u8 {
            node.0.weigh(2) + 1
        }

        fn weigh(&self, unit: u8) -> u8 {
            self.total(unit, &Node(Box::new(Leaf)))
        }
    }

    assert_eq!(Leaf.weigh(0), 3);
}
