//! Bounds, and the ways in which people write a type.

use std::fmt::Debug;
use std::hash::{BuildHasher, RandomState};

use tco::tco;

use crate::DEPTH;
use crate::support::small_thread;

#[test]
fn one_annotated_type_protects_a_cycle_of_types() {
    #[derive(Clone, Debug, PartialEq, PartialOrd, Hash)]
    struct Block(Vec<Statement>);

    #[tco(grow)]
    #[derive(Clone, Debug)]
    #[cfg_attr(all(), derive(::core::cmp::PartialEq, PartialOrd, std::hash::Hash))]
    enum Statement {
        Number(i64),
        Block(Block),
    }

    small_thread(|| {
        let deep =
            (0..DEPTH).fold(Statement::Number(1), |inner, _| Statement::Block(Block(vec![inner])));
        let (copy, state) = (deep.clone(), RandomState::new());
        assert!(copy == deep && copy > Statement::Number(2));
        assert_eq!(state.hash_one(&copy), state.hash_one(&deep));
        assert_eq!(format!("{deep:?}").matches("Block(Block(").count(), DEPTH as usize);
    });
}

#[test]
fn associated_types_are_bounded_as_by_the_derives() {
    trait Language {
        type Name;
        type Word<'a>;
    }
    #[derive(Clone, Debug, PartialEq)]
    struct Rust;
    impl Language for Rust {
        type Name = char;
        type Word<'a> = &'a str;
    }

    #[tco(grow)]
    #[derive(Clone, Debug, PartialEq)]
    enum Term<'a, L: Language = Rust, const N: usize = 1>
    where
        L: 'a,
    {
        Names([Option<L::Name>; N]),
        Word(L::Word<'a>),
        Not(Box<Self>),
        Hole,
    }

    let terms: [Term; 3] =
        [Term::Names([Some('x')]), Term::Word("y"), Term::Not(Box::new(Term::Hole))];
    assert_eq!(format!("{:?}", terms.clone()), r#"[Names([Some('x')]), Word("y"), Not(Hole)]"#);
}

#[test]
fn a_type_that_is_copy_keeps_its_clone_and_gets_no_drop() {
    #[tco(grow)]
    #[derive(Clone, Copy, PartialEq)]
    struct Link<'a>(Option<&'a Link<'a>>);

    small_thread(|| {
        let chain =
            || (0..DEPTH).fold(Link(None), |inner, _| Link(Some(Box::leak(Box::new(inner)))));
        assert!(chain() == chain());
    });
    assert!(!std::mem::needs_drop::<Link>());
}

#[test]
fn floats_and_types_with_no_fields_compare_as_usual() {
    #[tco(grow)]
    #[derive(Clone, Debug, PartialEq, PartialOrd)]
    struct Number(f32, Vec<Number>);
    #[tco(grow)]
    #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    enum Never {}
    #[tco(grow)]
    #[derive(Clone, Debug, PartialEq, PartialOrd)]
    enum Level {
        High = 1 << 4,
        Low = -1,
        Zero,
    }

    let nan = Number(f32::NAN, vec![]);
    assert!(nan != nan.clone() && nan.partial_cmp(&nan).is_none());
    assert_eq!(None::<Never>, None);
    assert!(Level::Low < Level::Zero && Level::Zero < Level::High && Level::High as u8 == 16);
}

#[test]
fn a_macro_may_write_the_type_and_its_derives() {
    macro_rules! list {
        ($name:ident, $item:ty, $($derive:path),*) => {
            #[tco(grow)]
            #[derive($($derive),*)]
            struct $name { item: $item, rest: Option<Box<$name>> }
        };
    }
    list!(List, u32, Clone, Default, PartialEq, std::fmt::Debug);

    small_thread(|| {
        let deep = (0..DEPTH)
            .fold(List::default(), |rest, item| List { item, rest: Some(Box::new(rest)) });
        assert!(deep.clone() == deep);
    });
}

#[test]
fn grow_on_a_module_leaves_a_type_alone_unless_it_asks() {
    #[tco(grow)]
    mod syntax {
        pub struct Plain(pub Vec<Plain>);
        #[tco::tco(grow, no_drop)]
        #[derive(Clone)]
        pub struct Asks(pub Vec<Asks>);
    }

    // Neither has a `Drop` impl, so a field can move out.
    let (syntax::Plain(plain), syntax::Asks(asks)) =
        (syntax::Plain(vec![]), syntax::Asks(vec![]).clone());
    assert!(plain.is_empty() && asks.is_empty());
}

#[test]
fn a_derive_obeys_the_limit_and_the_drop_does_not() {
    #[tco(grow)]
    #[derive(Clone)]
    struct Node(Vec<Node>);

    let deep = (0..DEPTH).fold(Node(vec![]), |inner, _| Node(vec![inner]));
    assert_eq!(tco::with_stack(64 << 10, || deep.clone()).is_err(), tco::STACK_GROWS);
    assert_eq!(tco::with_stack(64 << 10, || drop(deep)), Ok(()));
}

#[no_implicit_prelude]
#[forbid(deprecated, unreachable_patterns)]
#[allow(dead_code, non_upper_case_globals)]
mod strict {
    const f: u8 = 0;
    const other: u8 = 0;
    const state: u8 = 0;

    #[::tco::tco(grow)]
    #[derive(Clone, Debug, PartialEq, PartialOrd, Hash)]
    pub enum List {
        Last(u8),
        More(::std::boxed::Box<List>),
    }
}

#[test]
fn the_names_and_the_lints_around_a_type_do_not_matter() {
    let last = strict::List::Last(1);
    assert!(strict::List::More(Box::new(last.clone())) > last);
}

#[test]
fn equality_looks_at_scalars_before_children() {
    struct Unreached;
    impl PartialEq for Unreached {
        fn eq(&self, _: &Self) -> bool {
            panic!("the ids differ")
        }
    }
    #[tco(grow)]
    #[derive(PartialEq)]
    struct Node(Unreached, Vec<Node>, u32);

    assert!(Node(Unreached, vec![], 1) != Node(Unreached, vec![], 2));
}
