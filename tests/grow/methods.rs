//! `#[tco(grow)]` on methods, on groups, and on members of other groups.

use std::pin::Pin;
use std::rc::Rc;

use tco::tco;

use crate::stacks::{DEPTH, plus_one, with_and_without_room};
use crate::support::{DEEP, Log, small_stack, small_thread};

trait Count {
    fn count(&self, n: u32) -> u32;
}

#[test]
fn a_lone_method_takes_any_receiver() {
    struct Counter(u32);
    impl Counter {
        #[tco(grow)]
        fn shared(&self, n: u32) -> u32 {
            if n == 0 { self.0 } else { plus_one(self.shared(n - 1)) }
        }
        #[tco(grow)]
        fn unique(&mut self, n: u32) -> &mut Self {
            if n > 0 {
                self.unique(n - 1).0 += 1;
            }
            self
        }
        #[tco(grow)]
        fn owned(mut self, n: u32) -> Self {
            self.0 += 1;
            if n == 1 { self } else { std::hint::black_box(self.owned(n - 1)) }
        }
        #[tco(grow)]
        fn counted(self: Rc<Self>, n: u32) -> u32 {
            if n == 0 { self.0 } else { plus_one(self.counted(n - 1)) }
        }
        #[tco(grow)]
        fn pinned(self: Pin<&mut Self>, n: u32) -> u32 {
            if n == 0 { self.0 } else { plus_one(self.pinned(n - 1)) }
        }
        #[tco(grow)]
        fn associated(n: u32) -> Self {
            Self(if n == 0 { 0 } else { plus_one(Self::associated(n - 1).0) })
        }
    }
    small_thread(|| {
        assert_eq!(Counter(0).shared(DEPTH), DEPTH);
        assert_eq!(Counter(0).unique(DEPTH).0, DEPTH);
        assert_eq!(Counter(0).owned(DEPTH).0, DEPTH);
        assert_eq!(Rc::new(Counter(0)).counted(DEPTH), DEPTH);
        assert_eq!(Pin::new(&mut Counter(0)).pinned(DEPTH), DEPTH);
        assert_eq!(Counter::associated(DEPTH).0, DEPTH);
    });
}

#[test]
fn a_lone_default_method_leaves_its_trait_dyn_compatible() {
    trait Countdown {
        #[tco(grow)]
        fn count(&self, n: u32) -> u32 {
            if n == 0 { 0 } else { plus_one(self.count(n - 1)) }
        }
    }
    impl Countdown for () {}
    assert_eq!(small_thread(|| (&() as &dyn Countdown).count(DEPTH)), DEPTH);
}

#[test]
fn a_lone_method_of_a_trait_impl_recurses_through_dyn() {
    struct Dynamic;
    impl Count for Dynamic {
        #[tco(grow)]
        fn count(&self, n: u32) -> u32 {
            if n == 0 { 0 } else { plus_one((self as &dyn Count).count(n - 1)) }
        }
    }
    assert_eq!(small_thread(|| Dynamic.count(DEPTH)), DEPTH);
}

#[test]
fn a_method_is_not_confused_with_an_inherent_namesake() {
    struct Lone;
    struct Grouped;
    impl Lone {
        fn count(&self, n: u32) -> u32 {
            n
        }
    }
    impl Grouped {
        fn count(&self, n: u32) -> u32 {
            n
        }
    }
    impl Count for Lone {
        #[tco(grow)]
        #[track_caller]
        fn count(&self, n: u32) -> u32 {
            self.count(n) + 100
        }
    }
    #[tco(grow)]
    impl Count for Grouped {
        fn count(&self, n: u32) -> u32 {
            self.count(n) + 100
        }
    }
    with_and_without_room(|| {
        assert_eq!([Count::count(&Lone, 1), Count::count(&Grouped, 1)], [101, 101]);
    });
}

#[test]
fn a_group_covers_its_members_and_leaves_const_fns_alone() {
    #[tco(grow)]
    mod group {
        use crate::stacks::plus_one;

        pub struct Counter;

        pub const fn zero() -> u32 {
            0
        }
        pub fn free(n: u32) -> u32 {
            if n == 0 { const { zero() } } else { plus_one(free(n - 1)) }
        }
        impl Counter {
            pub const fn new() -> Self {
                Counter
            }
            pub fn method(&self, n: u32) -> u32 {
                if n == 0 { 0 } else { plus_one(self.method(n - 1)) }
            }
        }
    }
    const COUNTER: group::Counter = group::Counter::new();
    assert_eq!(small_thread(|| [group::free(DEPTH), COUNTER.method(DEPTH)]), [DEPTH; 2]);
}

#[test]
fn a_trait_and_its_impl_are_groups() {
    #[tco(grow)]
    trait Walk {
        fn required(&self, n: u32) -> u32;
        fn provided(&self, n: u32) -> u32 {
            if n == 0 { 0 } else { plus_one(self.provided(n - 1)) }
        }
    }
    #[tco(grow)]
    impl<T> Walk for [T] {
        fn required(&self, n: u32) -> u32 {
            if n == 0 { 0 } else { plus_one(self.required(n - 1)) }
        }
    }
    assert_eq!(small_thread(|| [[()].required(DEPTH), [()].provided(DEPTH)]), [DEPTH; 2]);
}

#[test]
fn a_member_of_another_group_eliminates_nothing() {
    struct Machine(Log);
    #[tco]
    impl Machine {
        fn spin(&self, n: u32) -> u32 {
            if n == 0 { 0 } else { self.spin(n - 1) }
        }
        #[tco(grow)]
        fn count(&self, n: u32) -> u32 {
            if n == 0 { self.spin(3) } else { plus_one(self.count(n - 1)) }
        }
        #[tco(grow)]
        fn guarded(&self) {
            let _guard = self.0.noisy("guard");
            self.finish()
        }
        fn finish(&self) {
            self.0.note("finish");
        }
    }
    assert_eq!(small_stack(|| Machine(Log::default()).spin(DEEP)), 0);
    assert_eq!(small_thread(|| Machine(Log::default()).count(DEPTH)), DEPTH);
    let machine = Machine(Log::default());
    machine.guarded();
    assert_eq!(machine.0.take(), "finish -guard");
}
