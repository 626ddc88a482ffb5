//! `tail!(object.m(..))` is eliminated on a `dyn` value.

use crate::support::{DEEP, small_stack};
use tco::{tail, tco};

#[test]
fn shared_objects_call_each_other() {
    #[tco]
    trait Player {
        fn pass(&self, to: &dyn Player, left: u32) -> &'static str;
    }

    #[tco]
    impl Player for &'static str {
        fn pass(&self, to: &dyn Player, left: u32) -> &'static str {
            if left == 0 { self } else { tail!(to.pass(self, left - 1)) }
        }
    }

    assert_eq!(small_stack(|| "first".pass(&"second", DEEP)), "first");
    assert_eq!(small_stack(|| "first".pass(&"second", DEEP + 1)), "second");
}

#[test]
fn mutable_objects_of_a_generic_trait_are_reached_through_a_free_function() {
    #[tco]
    trait Filter<T> {
        fn apply(&mut self, rest: &mut [Box<dyn Filter<T>>], value: T) -> T;
    }

    #[tco]
    fn forward<T>(filters: &mut [Box<dyn Filter<T>>], value: T) -> T {
        let [first, rest @ ..] = filters else { return value };
        tail!(first.apply(rest, value))
    }

    struct Add(u32);

    #[tco]
    impl Filter<u32> for Add {
        fn apply(&mut self, rest: &mut [Box<dyn Filter<u32>>], value: u32) -> u32 {
            forward(rest, value + std::mem::take(&mut self.0))
        }
    }

    let totals = small_stack(|| {
        let mut filters: Vec<_> = (0..DEEP).map(|_| Box::new(Add(2)) as _).collect();
        (forward(&mut filters, 0), forward(&mut filters, 0))
    });
    assert_eq!(totals, (2 * DEEP, 0));
}

#[test]
fn a_boxed_state_is_consumed_by_its_call() {
    #[tco]
    trait State {
        fn run(self: Box<Self>, steps: u32) -> u32;
    }

    struct Waiting(u32);
    struct Finished;

    #[tco]
    impl State for Waiting {
        fn run(self: Box<Self>, steps: u32) -> u32 {
            let next: Box<dyn State> =
                if self.0 == 1 { Box::new(Finished) } else { Box::new(Waiting(self.0 - 1)) };
            tail!(next.run(steps + 1))
        }
    }

    impl State for Finished {
        fn run(self: Box<Self>, steps: u32) -> u32 {
            steps
        }
    }

    assert_eq!(small_stack(|| Box::new(Waiting(DEEP)).run(0)), DEEP);
}

#[test]
fn the_receiver_may_be_cast_to_the_dyn_type() {
    #[tco]
    trait Countdown {
        fn tick(&self, left: u32) -> char;
    }

    #[tco]
    impl Countdown for char {
        fn tick(&self, left: u32) -> char {
            if left == 0 { *self } else { tail!((self as &dyn Countdown).tick(left - 1)) }
        }
    }

    assert_eq!(small_stack(|| 'x'.tick(DEEP)), 'x');
}

#[test]
fn the_dyn_type_may_have_generic_arguments() {
    #[tco]
    trait Carry<T> {
        fn carry(&self, load: T, left: u32) -> T;
    }

    #[tco]
    impl Carry<char> for () {
        fn carry(&self, load: char, left: u32) -> char {
            if left == 0 { load } else { tail!((self as &dyn Carry<char>).carry(load, left - 1)) }
        }
    }

    assert_eq!(small_stack(|| ().carry('x', DEEP)), 'x');
}
