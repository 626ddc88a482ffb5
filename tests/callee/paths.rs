//! A path is read as Rust reads it, however its types and modules are spelt.
#![allow(non_camel_case_types)]

use std::ffi::c_int;

use tco::{tail, tco};

use crate::support::{DEEP, small_stack};

#[test]
fn a_type_may_be_in_lower_case() {
    type number = u64;
    type size_t = usize;
    type list<T> = Vec<T>;

    trait zero {
        fn zero() -> u8 {
            0
        }
    }
    impl zero for () {}

    #[tco]
    mod calls {
        pub fn conversion(n: u8) -> u64 {
            type number = u64;
            number::from(n)
        }
    }

    #[tco]
    fn c_types(n: c_int) -> c_int {
        <c_int>::abs(n)
    }

    #[tco]
    fn suffixed(n: usize) -> usize {
        <size_t>::pow(n, 2)
    }

    #[tco]
    fn generic() -> Vec<u8> {
        list::<u8>::new()
    }

    #[tco]
    fn of_a_trait() -> u8 {
        <() as zero>::zero()
    }

    #[tco]
    fn marked<t: From<u8>>(n: u8) -> t {
        tail!(t::from(n))
    }

    assert_eq!((calls::conversion(1), c_types(-2), suffixed(3), of_a_trait()), (1, 2, 9, 0));
    assert_eq!((generic(), marked::<number>(4)), (vec![], 4));
}

#[test]
fn a_method_may_call_itself_by_its_type_or_its_trait() {
    struct Counter;

    trait Count {
        fn by_trait(&self, other: &Self, n: u32) -> u32;
        fn even(&self, n: u32) -> bool;
        fn odd(&self, n: u32) -> bool;
    }

    #[tco]
    impl Counter {
        #[tco(local)]
        fn by_type(&self, n: u32) -> u32 {
            if n == 0 { 7 } else { Counter::by_type(self, n - 1) }
        }
    }

    #[tco]
    impl Count for Counter {
        fn by_trait(&self, other: &Self, n: u32) -> u32 {
            if n == 0 { 8 } else { Count::by_trait(other, self, n - 1) }
        }

        fn even(&self, n: u32) -> bool {
            n == 0 || Count::odd(self, n - 1)
        }

        fn odd(&self, n: u32) -> bool {
            n != 0 && Count::even(self, n - 1)
        }
    }

    small_stack(|| {
        assert_eq!((Counter.by_type(DEEP), Counter.by_trait(&Counter, DEEP)), (7, 8));
        assert!(Counter.even(DEEP));
    });
}

#[test]
fn a_function_of_another_type_is_not_the_namesake_beside_the_caller() {
    struct Other;
    struct Maker;

    impl Other {
        fn make() -> u8 {
            1
        }

        fn take(_: &Maker) -> u8 {
            2
        }
    }

    #[tco]
    impl Maker {
        fn make<T: Default>() -> u8 {
            drop(T::default());
            3
        }

        fn take<T: Default>(&self) -> u8 {
            Self::make::<T>()
        }

        fn choose(&self, makes: bool) -> u8 {
            if makes { Other::make() } else { Other::take(self) }
        }
    }

    assert_eq!((Maker.choose(true), Maker.choose(false), Maker.take::<()>()), (1, 2, 3));
}

#[test]
fn a_path_to_self_reaches_a_provided_method_and_another_instance() {
    #[tco]
    trait Steps {
        fn down(&self, n: u32) -> u32;

        fn again(&self, n: u32) -> u32 {
            self.down(n - 1)
        }
    }

    struct Stairs;

    #[tco]
    impl Steps for Stairs {
        fn down(&self, n: u32) -> u32 {
            if n == 0 { 7 } else { Self::again(&Stairs, n) }
        }
    }

    #[tco]
    impl Stairs {
        fn swap<A, B>(n: u32) -> usize {
            if n == 0 { size_of::<(A, [B; 0])>() } else { Self::swap::<B, A>(n - 1) }
        }
    }

    assert_eq!(small_stack(|| Stairs.down(DEEP)), 7);
    assert_eq!(small_stack(|| Stairs::swap::<[u8; 1], [u8; 2]>(DEEP + 1)), 2);
}

mod shapes {
    #[tco::tco]
    pub trait Link {
        fn length(&self, n: u32) -> u32;
    }

    pub fn length(link: &dyn Link, n: u32) -> u32 {
        link.length(n)
    }
}

#[test]
#[allow(non_local_definitions)]
fn tail_follows_a_path_through_a_module() {
    struct Ring;

    #[tco]
    impl shapes::Link for Ring {
        fn length(&self, n: u32) -> u32 {
            if n == 0 { 7 } else { by_trait(&Ring, n - 1) }
        }
    }

    #[tco]
    fn by_trait(link: &dyn shapes::Link, n: u32) -> u32 {
        tail!(link.length(n))
    }

    #[tco]
    fn by_function(link: &dyn shapes::Link) -> u32 {
        tail!(shapes::length(link, DEEP))
    }

    #[tco]
    impl shapes::Link for dyn Send {
        fn length(&self, n: u32) -> u32 {
            n
        }
    }

    #[tco]
    fn for_another_object(object: &(dyn Send + 'static)) -> u32 {
        tail!(shapes::Link::length(object, 8))
    }

    assert_eq!(for_another_object(&()), 8);

    #[tco]
    fn without_arguments() -> String {
        tail!(String::new())
    }

    #[tco]
    fn by_projection<I: Iterator<Item: From<u8>>>(n: u8) -> I::Item {
        tail!(I::Item::from(n))
    }

    assert_eq!((small_stack(|| by_function(&Ring)), without_arguments()), (7, String::new()));
    assert_eq!(by_projection::<std::ops::Range<u32>>(1), 1);
}

#[tco]
fn even(n: u32) -> bool {
    let odd = n.checked_sub(1);
    odd.is_none() || self::odd(n - 1)
}

#[tco]
fn odd(n: u32) -> bool {
    {
        let even = n == 0;
        if even {
            return false;
        }
    }
    even(n - 1)
}

#[test]
fn a_variable_hides_neither_a_longer_path_nor_a_call_after_its_scope() {
    assert!(small_stack(|| even(DEEP)));
}

#[test]
#[allow(non_upper_case_globals, non_snake_case)]
fn anything_in_the_body_may_hide_the_name_of_the_function() {
    #[tco]
    fn by_function(n: u32) -> u32 {
        fn by_function<T: Into<u32>>(n: T) -> u32 {
            n.into() + 1
        }
        by_function(n)
    }

    #[tco]
    const fn constant(n: u32) -> u32 {
        const fn constant(n: u32) -> u32 {
            n + 1
        }
        constant(n)
    }

    #[tco]
    fn by_static(n: u32) -> u32 {
        static by_static: fn(u32) -> u32 = |n| n + 1;
        by_static(n)
    }

    #[tco]
    fn by_struct(n: u32) -> u32 {
        struct by_struct(u32);
        by_struct(n).0 + 1
    }

    mod other {
        pub fn by_glob(n: u32) -> u32 {
            n + 1
        }
    }

    #[tco(local)]
    fn by_glob(n: u32) -> u32 {
        use other::*;
        by_glob(n)
    }

    #[tco]
    fn by_loop(n: u32) -> u32 {
        for by_loop in [|n| n + 1, |n| n] {
            if n > 0 {
                return by_loop(n);
            }
        }
        0
    }

    #[tco]
    fn by_closure(mut n: u32) -> u32 {
        let mut by_closure = |step| n += step;
        by_closure(0);
        by_closure(1);
        n
    }

    let functions = [by_function, constant, by_static, by_struct, by_glob, by_loop, by_closure];
    assert_eq!(functions.map(|function| function(1)), [2; 7]);
}

#[test]
fn a_glob_of_variants_hides_no_function() {
    #[tco]
    const fn settle(order: std::cmp::Ordering, n: u32) -> u32 {
        use std::cmp::Ordering::*;
        match order {
            Less | Greater if n > 0 => settle(order.reverse(), n - 1),
            _ => n + 7,
        }
    }

    assert_eq!(small_stack(|| settle(std::cmp::Ordering::Less, DEEP)), 7);
}

#[test]
#[allow(non_snake_case)]
fn a_capitalised_function_may_end_in_a_standard_variant() {
    #[tco]
    fn Digits(n: u32) -> Option<u32> {
        if n < 10 { Some(n) } else { Digits(n / 10) }
    }

    assert_eq!(Digits(123), Some(1));
}
