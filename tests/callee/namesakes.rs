//! In a method that is annotated alone, `Self::name` may be another method of that name.

use crate::support::{DEEP, small_stack};
use tco::{tail, tco};

#[test]
fn a_bound_of_a_blanket_impl_comes_first() {
    trait Inner {
        fn step(&self, n: u32) -> u32 {
            1000 + n
        }
    }
    trait Outer {
        fn step(&self, n: u32) -> u32;
    }
    impl<T: Inner> Outer for T {
        #[tco]
        fn step(&self, n: u32) -> u32 {
            if n == 0 { 0 } else { self.step(n - 1) }
        }
    }
    impl Inner for () {}

    assert_eq!(Outer::step(&(), 5), 1004);
}

#[test]
fn the_methods_of_a_dyn_type_come_first() {
    trait Shape {
        fn size(&self, n: u32) -> u32 {
            1000 + n
        }
    }
    trait Measure {
        fn size(&self, n: u32) -> u32;
    }
    impl Measure for dyn Shape {
        #[tco]
        fn size(&self, n: u32) -> u32 {
            if n == 0 { 0 } else { self.size(n - 1) }
        }
    }
    impl Shape for () {}

    assert_eq!(<dyn Shape as Measure>::size(&(), 5), 1004);
}

#[tco]
fn through<T>(function: fn(usize, usize) -> T) -> T {
    tail!(function(8, 8))
}

macro_rules! like_a_dispatch {
    ($value:expr) => {
        $value
    };
}

#[test]
fn a_variant_is_not_taken_for_the_method() {
    #[derive(Debug, PartialEq)]
    #[allow(non_camel_case_types)]
    enum Op {
        step(usize, usize),
    }
    impl Op {
        #[tco]
        fn step(&self, text: &str) -> usize {
            like_a_dispatch!(text.len())
        }
    }

    let op = through(Op::step);
    assert_eq!(op.step("abc"), 3);
    assert_eq!(through(Op::step), Op::step(8, 8));
}

#[test]
fn an_impl_nested_in_its_namesake_is_not_that_method() {
    struct Counter;
    trait Count {
        fn count(&self, n: u32) -> u32;
    }
    impl Counter {
        fn count(&self, n: u32) -> u32 {
            #[allow(non_local_definitions)]
            impl Count for Counter {
                #[tco]
                fn count(&self, n: u32) -> u32 {
                    if n == 0 { 0 } else { self.count(n - 1) }
                }
            }
            1000 + n
        }
    }

    assert_eq!(Count::count(&Counter, 5), 1004);
}

trait Countdown<T> {
    fn tick<U>(&self, left: u32, load: U) -> U;
}

mod far_from_the_type_and_the_trait {
    impl<T> super::Countdown<T> for Vec<T> {
        #[tco::tco]
        fn tick<U>(&self, left: u32, load: U) -> U {
            if left == 0 { load } else { Self::tick::<U>(self, left - 1, load) }
        }
    }
}

#[test]
fn an_impl_in_another_module_still_finds_itself() {
    assert_eq!(small_stack(|| vec![1u8].tick(DEEP, 'x')), 'x');
}

#[test]
fn an_associated_function_is_not_taken_for_the_method() {
    struct Table;
    trait Get {
        fn start(&self, n: u32) -> u32;
        fn get(&self, n: u32) -> u32;
    }
    #[tco]
    impl Table {
        fn get(_: &Self, n: u32) -> u32 {
            tail!(u32::reverse_bits(n << 31))
        }

        fn marked(&self) -> u32 {
            tail!(self.get(0))
        }
    }
    #[tco]
    impl Get for Table {
        fn start(&self, n: u32) -> u32 {
            self.get(n)
        }

        fn get(&self, n: u32) -> u32 {
            if n == 0 { 100 + Table::get(self, 1) } else { self.start(n - 1) }
        }
    }

    assert_eq!([Table.marked(), Table.marked(), Table.start(2), Table.start(2)], [101; 4]);
}

#[test]
fn a_method_of_a_pointers_target_comes_first() {
    struct Text;
    type Lent = &'static Text;
    impl Text {
        fn width(&self, _: u32) -> u32 {
            7
        }
    }
    trait Width {
        fn start(self, n: u32) -> u32;
        fn width(self, n: u32) -> u32;
    }
    #[tco]
    impl Width for Lent {
        fn start(self, n: u32) -> u32 {
            self.width(n)
        }

        fn width(self, n: u32) -> u32 {
            if n == 0 { self.start(1) } else { self.width(n - 1) }
        }
    }

    assert_eq!([Text.start(2), Width::width(&Text, 2)], [7; 2]);
}

#[test]
fn a_method_may_have_the_name_of_one_that_every_type_has() {
    #[derive(Clone, Copy)]
    struct Small(u8);
    #[tco]
    #[allow(clippy::from_over_into)]
    impl Into<u32> for Small {
        fn into(self) -> u32 {
            self.0.into()
        }
    }
    #[tco]
    impl From<Small> for u64 {
        fn from(small: Small) -> u64 {
            small.0.into()
        }
    }
    trait Copied {
        fn copied(&self) -> Self;
    }
    #[tco]
    impl Copied for Small {
        #[allow(clippy::clone_on_copy)]
        fn copied(&self) -> Self {
            self.clone()
        }
    }

    assert_eq!((Into::<u32>::into(Small(1).copied()), u64::from(Small(2))), (1, 2));
}
