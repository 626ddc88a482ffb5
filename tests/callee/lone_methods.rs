//! An attribute on a function alone cannot see the impl around it.

use tco::{tail, tco};

use crate::support::{DEEP, small_stack};

#[test]
fn a_function_without_self_shows_that_it_is_in_an_impl() {
    struct Text<'a>(&'a str);

    fn skip(_: &str) -> &'static str {
        "free"
    }

    impl<'a> Text<'a> {
        const STEP: u32 = 1;

        #[tco]
        fn skip(text: &'a str) -> &'a str {
            skip(text)
        }

        #[tco]
        fn count(n: u32) -> u32 {
            if n == 0 { 7 } else { Self::count(n - Self::STEP) }
        }
    }

    assert_eq!(Text::skip(Text("").0), "free");
    assert_eq!(small_stack(|| Text::count(DEEP)), 7);
}

#[test]
fn a_loop_in_a_trait_impl_may_end_in_a_call_on_a_type() {
    trait Describe {
        fn describe(&self, n: u32) -> String;
    }

    impl Describe for () {
        #[tco]
        fn describe(&self, n: u32) -> String {
            if n == 0 { String::with_capacity(1) } else { self.describe(n - 1) }
        }
    }

    assert_eq!(small_stack(|| ().describe(DEEP)), "");
}

#[test]
fn calls_through_the_name_of_the_type_are_eliminated() {
    struct Walker;

    impl Walker {
        #[tco]
        fn left(&self, n: u32) -> u32 {
            if n % 4 == 3 { self.left(n - 1) } else { Walker::right(self, n) }
        }

        #[tco]
        fn right(&self, n: u32) -> u32 {
            if n == 0 { 7 } else { Walker::restart(n - 1) }
        }

        #[tco]
        fn restart(n: u32) -> u32 {
            Self::left(&Walker, n)
        }
    }

    assert_eq!(small_stack(|| Walker.left(DEEP)), 7);
}

#[test]
fn a_self_call_may_swap_in_a_receiver_that_lives_less_long() {
    struct Side(u32);

    #[allow(clippy::needless_lifetimes)]
    impl Side {
        #[tco]
        fn elided(&self, other: &Self, n: u32) -> u32 {
            if n == 0 { self.0 } else { other.elided(self, n - 1) }
        }

        #[tco(local)]
        fn named<'a, 'b>(&'a mut self, other: &'b mut Self, n: u32) -> u32 {
            if n == 0 { self.0 } else { other.named(self, n - 1) }
        }

        #[tco(local)]
        fn anonymous(&'_ self, other: &Self, n: u32) -> u32 {
            if n == 0 { self.0 } else { other.anonymous(self, n - 1) }
        }
    }

    small_stack(|| {
        assert_eq!(Side(1).elided(&Side(2), DEEP + 1), 2);
        assert_eq!(Side(1).named(&mut Side(2), DEEP + 1), 2);
        assert_eq!(Side(1).anonymous(&Side(2), DEEP + 1), 2);
    });
}

macro_rules! next {
    ($step:expr, $this:expr, $n:expr) => {
        if $n == 0 { 7 } else { tail!($step($this, $n - 1)) }
    };
}

#[test]
fn tail_in_a_macro_works_in_an_inherent_method_of_a_dyn_type() {
    trait Machine {}
    impl Machine for () {}

    impl dyn Machine {
        #[tco]
        fn step(&self, n: u32) -> u32 {
            next!(<dyn Machine>::step as fn(_, _) -> _, self, n)
        }
    }

    assert_eq!(small_stack(|| <dyn Machine>::step(&(), DEEP)), 7);
}

#[test]
fn an_inherent_method_may_be_named_drop() {
    struct Layers(u32);
    static LOCK: std::sync::Mutex<()> = std::sync::Mutex::new(());

    impl Layers {
        #[tco(drop_early)]
        fn drop(&mut self) {
            if self.0 > 0 {
                let held = LOCK.try_lock();
                assert!(held.is_ok(), "the previous round's locals are dropped");
                self.0 -= 1;
                self.drop()
            }
        }
    }

    struct Owner<'a>(&'a mut Layers);

    impl Owner<'_> {
        fn drop(&mut self) {
            self.0.0 += 1;
        }
    }

    #[tco]
    impl Drop for Owner<'_> {
        fn drop(&mut self) {
            self.0.drop();
            self.drop()
        }
    }

    let mut layers = Layers(DEEP);
    small_stack(|| drop(Owner(&mut layers)));
    assert_eq!(layers.0, 1);
}

#[test]
fn a_namesake_with_more_parameters_is_not_the_method_itself() {
    struct Size(u32);

    trait New {
        fn new() -> Self;
    }

    impl Size {
        fn new(size: u32) -> Self {
            Size(size)
        }
    }

    impl New for Size {
        #[tco(local)]
        fn new() -> Self {
            Self::new(3)
        }
    }

    assert_eq!(<Size as New>::new().0, 3);
}

#[test]
fn a_receiver_with_a_named_lifetime_of_its_own_may_get_shorter() {
    struct Link<'a>(Option<&'a Link<'a>>);

    impl Link<'_> {
        #[tco(local)]
        #[allow(clippy::needless_lifetimes)]
        fn leave<'own>(&'own self, other: &Self, steps: u32) -> bool {
            if steps == 0 { self.0.is_some() } else { other.leave(self, steps - 1) }
        }
    }

    let first = Link(None);
    assert!(small_stack(|| first.leave(&Link(Some(&first)), DEEP + 1)));
}

#[test]
fn a_call_on_another_type_may_give_an_opaque_result() {
    struct Outer;
    struct Inner;

    impl Outer {
        #[tco]
        fn size(&self) -> impl std::fmt::Display {
            let size = Inner.size();
            size + 1
        }
    }

    impl Inner {
        fn size(&self) -> u32 {
            1
        }
    }

    assert_eq!(Outer.size().to_string(), "2");
}

#[test]
fn another_types_function_is_not_taken_for_a_method_of_an_annotated_trait() {
    #[tco]
    trait Measure {
        fn len(&self) -> usize {
            0
        }
    }

    struct Page;
    impl Measure for Page {}

    impl Page {
        #[tco]
        pub fn width(&self, n: u32) -> usize {
            let text = n.to_string();
            String::len(&text)
        }
    }

    assert_eq!((Page.width(100), Page.len()), (3, 0));
}
