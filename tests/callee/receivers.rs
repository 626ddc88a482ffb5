//! A method call keeps its target and its receiver, however that is spelt.

use crate::support::{DEEP, small_stack};
use tco::tco;

#[test]
fn an_owned_self_may_be_a_reference() {
    struct Chain(Vec<u32>);
    trait Follow {
        fn follow(self, left: u32) -> usize;
    }
    #[tco]
    impl Follow for &Chain {
        fn follow(self, left: u32) -> usize {
            if left == 0 { self.0.len() } else { Self::follow(self, left - 1) }
        }
    }
    #[tco]
    impl Follow for &mut u32 {
        fn follow(self, left: u32) -> usize {
            *self += 1;
            if left == 0 { *self as usize } else { Self::follow(self, left - 1) }
        }
    }

    assert_eq!(small_stack(|| Chain(vec![1, 2]).follow(DEEP)), 2);
    assert_eq!(small_stack(|| 0.follow(DEEP)), DEEP as usize + 1);
}

#[test]
fn a_receiver_may_be_an_alias_of_a_reference() {
    struct Cell;
    type Lent<'a> = &'a Cell;
    #[tco]
    impl Cell {
        fn hops(self: Lent<'_>, next: &Cell, left: u32) -> u32 {
            if left == 0 { 7 } else { next.hops(next, left - 1) }
        }
    }

    assert_eq!(small_stack(|| Cell.hops(&Cell, DEEP)), 7);
}

#[test]
#[allow(clippy::boxed_local)]
fn an_impl_for_a_pointer_forwards_to_the_inherent_method() {
    struct Chain(Vec<u32>);
    trait Total {
        fn total(self, start: u32) -> u32;
    }
    impl Chain {
        fn total(&self, start: u32) -> u32 {
            start + self.0.iter().sum::<u32>()
        }
    }
    impl Total for &Chain {
        #[tco]
        fn total(self, start: u32) -> u32 {
            self.total(start)
        }
    }
    struct Boxed;
    impl Boxed {
        fn total(self: Box<Self>, start: u32) -> u32 {
            start + 1
        }
    }
    #[tco]
    impl Total for Box<Boxed> {
        fn total(self, start: u32) -> u32 {
            self.total(start)
        }
    }

    assert_eq!(Total::total(&Chain(vec![1, 2]), 10), 13);
    assert_eq!(Total::total(Box::new(Boxed), 10), 11);
}

#[test]
fn a_method_call_passes_over_a_function_without_self() {
    struct Chain;
    trait Describe {
        fn describe(&self) -> char {
            'm'
        }
    }
    impl Describe for Chain {}
    #[tco]
    impl Chain {
        fn describe(_: &Self) -> char {
            'f'
        }
    }
    #[tco]
    impl Chain {
        fn ask(&self) -> char {
            self.describe()
        }
    }

    assert_eq!((Chain.ask(), Chain::describe(&Chain)), ('m', 'f'));
}

#[test]
#[allow(unused_assignments)]
fn an_argument_that_assigns_to_the_receiver_comes_too_late() {
    struct Tag(char);
    type Pair<'a> = (&'a mut Tag, &'a mut Tag);
    #[tco]
    impl Tag {
        fn by_field(&mut self, pair: Option<Pair<'_>>) -> char {
            let Some(mut pair) = pair else { return self.0 };
            pair.0.by_field({
                pair.0 = pair.1;
                None
            })
        }

        fn by_pattern(&mut self, pair: Option<Pair<'_>>) -> char {
            let Some((mut first, second)) = pair else { return self.0 };
            first.by_pattern({
                (first, _) = (second, ());
                None
            })
        }
    }

    assert_eq!(Tag('a').by_field(Some((&mut Tag('b'), &mut Tag('c')))), 'b');
    assert_eq!(Tag('a').by_pattern(Some((&mut Tag('b'), &mut Tag('c')))), 'b');
}

#[test]
fn tail_finds_a_method_behind_a_unique_borrow_and_two_pointers() {
    struct Core(u32);

    #[tco]
    impl Core {
        fn read(&self) -> u32 {
            self.0
        }
    }

    #[tco]
    #[allow(clippy::redundant_allocation)]
    fn through(pointer: &mut std::rc::Rc<Box<Core>>) -> u32 {
        tco::tail!(pointer.read())
    }

    assert_eq!(through(&mut Box::new(Core(7)).into()), 7);
}
