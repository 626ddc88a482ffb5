use std::fmt::{self, Display};

use tco::tco;

use crate::support::{DEEP, Log, small_stack};

#[tco]
mod machine {
    use tco::tco;

    pub struct Counter(pub u32);

    pub fn run(n: u32) -> u32 {
        let mut counter = Counter(0);
        step(&mut counter, n)
    }

    fn step(counter: &mut Counter, n: u32) -> u32 {
        if n == 0 { super::read(counter.0) } else { nested::bump(counter, n) }
    }

    mod nested {
        pub fn bump(counter: &mut super::Counter, n: u32) -> u32 {
            counter.0 += 1;
            super::step(counter, n - 1)
        }
    }

    #[tco(skip)]
    pub fn length(n: u32) -> u32 {
        if n == 0 { 0 } else { 1 + length(n / 10) }
    }

    #[tco(mixed)]
    pub fn width(n: u32) -> u32 {
        if n == 0 { 0 } else { 1 + width(n / 2) }
    }
}

fn read(value: u32) -> u32 {
    value
}

#[test]
fn a_wrapper_may_lend_its_locals_to_a_chain_that_cannot_lead_back() {
    assert_eq!(small_stack(|| machine::run(DEEP)), DEEP);
}

#[test]
fn members_carry_their_own_options() {
    assert_eq!([machine::length(123), machine::width(8)], [3, 4]);
}

#[tco]
mod inside {
    pub fn enter(n: u32) -> u32 {
        exit(n)
    }

    fn exit(n: u32) -> u32 {
        if n == 0 { 4 } else { super::outside(n - 1) }
    }
}

#[tco]
fn outside(n: u32) -> u32 {
    inside::enter(n)
}

#[test]
fn a_cycle_may_pass_through_functions_outside_the_group() {
    assert_eq!(small_stack(|| outside(DEEP)), 4);
}

struct Link(Option<&'static Link>);

#[tco]
impl Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("o")?;
        match self.0 {
            Some(next) => next.fmt(f),
            None => '.'.fmt(f),
        }
    }
}

#[test]
fn an_impl_of_a_foreign_trait() {
    static LINKS: [Link; 2] = [Link(Some(&LINKS[1])), Link(Some(&LINKS[0]))];
    struct Limited(u32);
    impl fmt::Write for Limited {
        fn write_str(&mut self, _: &str) -> fmt::Result {
            self.0 = self.0.checked_sub(1).ok_or(fmt::Error)?;
            Ok(())
        }
    }
    assert!(small_stack(|| fmt::write(&mut Limited(DEEP), format_args!("{}", LINKS[0]))).is_err());
    assert_eq!(Link(None).to_string(), "o.");
}

trait Drain {
    fn front(&mut self, log: &Log) -> usize;
    fn back(&mut self, log: &Log) -> usize;
}

#[tco]
impl<T> Drain for &[T] {
    fn front(&mut self, log: &Log) -> usize {
        let [_, rest @ ..] = *self else { return log.take().len() };
        *self = rest;
        self.back(log)
    }

    fn back(&mut self, log: &Log) -> usize {
        let [rest @ .., _] = *self else { return 1 };
        *self = rest;
        Self::front(self, log)
    }
}

#[test]
fn methods_of_a_generic_impl_for_a_foreign_type() {
    let items = vec![(); DEEP as usize + 1];
    assert_eq!(small_stack(|| items.as_slice().front(&Log::default())), 1);
}

trait Accept<T> {
    fn accept(&self, value: T) -> u32;
}

#[derive(Debug, PartialEq)]
struct Wide(u64);

impl Accept<u32> for Wide {
    fn accept(&self, value: u32) -> u32 {
        value
    }
}

#[tco]
impl Accept<bool> for Wide {
    fn accept(&self, value: bool) -> u32 {
        if value { self.accept(false) } else { self.accept(7u32) }
    }
}

impl From<u64> for Wide {
    fn from(value: u64) -> Self {
        Wide(value)
    }
}

#[tco]
impl From<u8> for Wide {
    fn from(value: u8) -> Self {
        Self::from(u64::from(value))
    }
}

#[test]
fn another_impl_of_the_same_generic_trait_is_another_function() {
    assert_eq!(Wide::from(3u8), Wide(3));
    assert_eq!(Wide(0).accept(true), 7);
}
