//! A `const` method's tail call on another `Self` is eliminated where it is written as a path.

use crate::support::{DEEP, small_stack};
use tco::tco;

#[test]
fn a_generic_method_follows_references_at_compile_time_and_run_time() {
    struct Chain<'a, T>(T, Option<&'a Chain<'a, T>>);

    impl<T> Chain<'_, T> {
        #[tco]
        const fn last(&self) -> &T {
            let Some(next) = self.1 else { return &self.0 };
            Self::last(next)
        }
    }

    const LAST: char = *Chain('a', Some(&Chain('b', None))).last();
    assert_eq!(LAST, 'b');

    let mut slots: Vec<_> = (0..DEEP).map(|n| Chain(n, None)).collect();
    let head = slots.iter_mut().fold(None, |next, slot| {
        slot.1 = next;
        Some(&*slot)
    });
    assert_eq!(small_stack(|| *head.unwrap().last()), 0);
}

#[test]
fn the_receiver_may_be_an_element_of_a_slice() {
    struct Set {
        id: usize,
        parent: usize,
    }

    #[tco]
    impl Set {
        const fn root(&self, sets: &[Self]) -> usize {
            if self.parent == self.id { self.id } else { Self::root(&sets[self.parent], sets) }
        }
    }

    let top = DEEP as usize;
    let sets: Vec<_> = (0..=top).map(|id| Set { id, parent: top.min(id + 1) }).collect();
    assert_eq!(small_stack(|| sets[0].root(&sets)), top);
}

#[test]
fn a_method_from_a_macro_takes_a_new_value() {
    macro_rules! counter {
        ($name:ident, $int:ty) => {
            struct $name($int);

            #[tco]
            impl $name {
                const fn doubled(self, total: $int) -> $int {
                    if self.0 == 0 { total } else { Self::doubled($name(self.0 - 1), total + 2) }
                }
            }
        };
    }

    counter!(Laps, u32);

    // More calls than the compiler's interpreter has frames for.
    const DOUBLED: u32 = Laps(1000).doubled(0);
    assert_eq!(DOUBLED, 2000);
    assert_eq!(small_stack(|| Laps(DEEP).doubled(0)), 2 * DEEP);
}

#[test]
fn the_receiver_may_be_mutable() {
    struct Digit(u32);

    #[tco]
    impl Digit {
        const fn increment(&mut self, higher: &mut [Digit]) -> bool {
            self.0 = (self.0 + 1) % 10;
            match higher {
                [next, rest @ ..] if self.0 == 0 => Self::increment(next, rest),
                _ => self.0 == 0,
            }
        }
    }

    let mut digits: Vec<_> = (0..DEEP).map(|_| Digit(9)).collect();
    assert!(small_stack(|| Digit(9).increment(&mut digits)));
    assert!(digits.iter().all(|digit| digit.0 == 0));
}

#[test]
fn a_method_of_the_same_name_on_another_type_is_not_a_self_call() {
    struct Text<'a>(&'a str);

    #[tco]
    impl Text<'_> {
        const fn len(&self) -> usize {
            self.0.len()
        }
    }

    const LEN: usize = Text("four").len();
    assert_eq!(LEN, 4);
}
