//! What a macro in a body may do: return, bind a name, make a tail call, or none of these.

use tco::{tail, tco};

use crate::support::{DEEP, small_stack};

#[tco]
fn same(n: u32) -> Option<u32> {
    Some(n)
}

#[test]
fn the_arguments_of_a_standard_macro_may_return() {
    macro_rules! give_up {
        () => {
            return None
        };
    }

    #[tco]
    fn by_return(n: u32) -> Option<u32> {
        same(vec![if n == 0 { return None } else { n }; 1][0])
    }

    #[tco]
    fn by_question_mark(n: u32) -> Option<u32> {
        same(u32::from(matches!(n.checked_sub(1)?, small if small < 3)))
    }

    #[tco]
    fn by_another_macro(n: u32) -> Option<u32> {
        same(u32::from(matches!(if n == 0 { give_up!() } else { n }, small if small < 3)))
    }

    for function in [by_return, by_question_mark, by_another_macro] {
        assert_eq!((function(0), function(1)), (None, Some(1)));
    }
}

#[test]
fn a_macro_may_bind_the_name_of_the_callee() {
    macro_rules! bind {
        ($name:ident [$value:expr]) => {
            let $name = $value;
        };
    }

    #[tco]
    fn shadowed(n: u32) -> Option<u32> {
        bind!(same[|n: u32| n.checked_add(1)]);
        bind!(next[|n: u32| n.checked_add(2)]);
        if n > 0 { same(n) } else { next(n) }
    }

    assert_eq!((same(1), shadowed(1), shadowed(0)), (Some(1), Some(2), Some(2)));
}

#[test]
fn a_name_that_a_macro_only_calls_is_not_bound() {
    macro_rules! ignore {
        ($value:expr) => {};
    }

    #[tco]
    fn even(n: u32) -> bool {
        {
            ignore!(odd(n));
        }
        n == 0 || odd(n - 1)
    }

    #[tco]
    fn odd(n: u32) -> bool {
        n != 0 && even(n - 1)
    }

    assert!(small_stack(|| even(DEEP)));
}

#[test]
fn a_function_that_a_macro_defines_may_be_called_anywhere() {
    macro_rules! items {
        ($($item:item)*) => { $($item)* };
    }

    #[tco]
    fn half(n: u32) -> u32 {
        items!(
            fn half(n: u32) -> u32 {
                n / 2
            }
        );
        half(n) + 1
    }

    #[tco]
    fn third(n: u32) -> u32 {
        items!(
            fn third(_: u32) -> u32 {
                3
            }
        );
        third(n) + 1
    }

    assert_eq!((half(8), third(0)), (5, 4));
}

#[test]
fn what_only_looks_like_recursion_in_a_macro_is_not_refused() {
    macro_rules! ignore {
        ($($token:tt)*) => {};
    }
    macro_rules! pass {
        ($value:expr) => {
            $value
        };
    }

    #[tco]
    fn len(n: u32) -> u32 {
        let later = || pass!(len(0));
        ignore!(=> fn len(n) => text().len(n) => <T>::len(n) => len[n] => len { n } => if (n) => tail!(len(n)));
        if n == 0 { 0 } else { later() + 1 }
    }

    struct Bag(Vec<u32>);

    #[tco]
    impl Bag {
        fn len(&self) -> usize {
            pass!(self.0.len()) + 1
        }

        fn on_another(&self, other: Option<&Bag>) -> usize {
            pass!(match other {
                Some(other) => other.on_another(None) + 1,
                None => 0,
            })
        }

        fn first(&self) -> usize {
            ignore!(=> other.first());
            self.len()
        }
    }

    let bag = Bag(vec![1]);
    assert_eq!((len(1), bag.first(), bag.on_another(Some(&bag))), (1, 2, 1));
}

#[test]
fn a_public_function_may_have_tail_in_any_kind_of_macro() {
    macro_rules! unless {
        ($condition:expr, $then:expr) => {
            if !$condition {
                return $then;
            }
        };
    }
    macro_rules! next {
        ($n:ident) => {
            tail!(in_an_argument($n - 1))
        };
    }

    #[tco]
    pub fn in_an_argument(n: u32) -> u32 {
        unless!(n == 0, tail!(in_a_definition(n)));
        7
    }

    #[tco]
    pub fn in_a_definition(n: u32) -> u32 {
        macro_rules! go_on {
            () => {
                tail!(out_of_sight(n))
            };
        }
        go_on!()
    }

    #[tco]
    pub fn out_of_sight(n: u32) -> u32 {
        next!(n)
    }

    assert_eq!(small_stack(|| in_an_argument(DEEP)), 7);
}

/// Each has the name of its module, which a companion would clash with in the re-export.
mod without_a_companion {
    macro_rules! first {
        ($first:expr $(, $rest:expr)*) => {
            $first
        };
    }

    pub use self::{constant::constant, differs::differs, max::max, size_of::size_of};

    mod constant {
        #[tco::tco]
        pub fn constant(_n: u32) -> u32 {
            first!(7, 8)
        }
    }

    mod differs {
        #[tco::tco]
        pub fn differs(head: u32, tail: u32) -> bool {
            let differs = first!(tail != head, tail, head);
            differs && head > 0
        }
    }

    mod max {
        #[tco::tco]
        pub fn max(a: u32, b: u32) -> u32 {
            std::cmp::max(a, b)
        }
    }

    mod size_of {
        #[tco::tco]
        pub fn size_of(n: usize) -> usize {
            usize::pow(n, 2)
        }
    }
}

#[test]
fn a_public_function_that_starts_no_chain_can_be_re_exported_beside_its_module() {
    use without_a_companion::{constant, differs, max, size_of};
    assert_eq!((constant(0), differs(1, 2), max(1, 2), size_of(3)), (7, true, 2, 9));
}

#[test]
fn a_macro_does_not_hide_another_instance_of_a_generic_function() {
    macro_rules! nothing {
        () => {};
    }

    #[tco(drop_early)]
    fn swap<A, B>(n: u32) -> usize {
        nothing!();
        if n == 0 { size_of::<(A, [B; 0])>() } else { swap::<B, A>(n - 1) }
    }

    assert_eq!(small_stack(|| swap::<[u8; 1], [u8; 2]>(DEEP + 1)), 2);
}

#[test]
fn a_statement_macro_may_bind_a_closure_that_is_called_once() {
    macro_rules! define {
        ($name:ident { $value:expr }) => {
            let $name = move || $value;
        };
    }

    #[tco]
    fn take(text: String) -> String {
        define!(give { text });
        give()
    }

    assert_eq!(take("moved".to_owned()), "moved");
}
