//! Serde's derives keep their attributes and their bounds.

use std::borrow::Cow;
use std::marker::PhantomData;

use serde::{Deserialize, Serialize};
use tco::tco;

use crate::DEPTH;
use crate::support::small_thread;

#[test]
fn a_deep_value_is_written_and_read() {
    #[tco(grow)]
    #[derive(PartialEq, serde::Serialize, Deserialize)]
    #[serde(rename_all = "lowercase", deny_unknown_fields)]
    enum Expr {
        Null,
        Not {
            #[serde(rename = "of")]
            inner: Box<Self>,
        },
    }

    small_thread(|| {
        let deep = (0..DEPTH).fold(Expr::Null, |inner, _| Expr::Not { inner: Box::new(inner) });
        let text = serde_json::to_string(&deep).unwrap();
        assert!(text.starts_with(r#"{"not":{"of":{"not":"#));
        let mut reader = serde_json::Deserializer::from_str(&text);
        reader.disable_recursion_limit();
        assert!(Expr::deserialize(&mut reader).unwrap() == deep);
    });
}

#[test]
fn a_parameter_is_bounded_only_where_serde_bounds_it() {
    #[derive(Default)]
    struct NoSerde;
    trait Language {
        type Name;
    }
    impl Language for NoSerde {
        type Name = char;
    }

    #[tco(grow)]
    #[derive(Serialize, Deserialize)]
    struct Node<Skipped, Phantom, L: Language, Defaulted, Own> {
        #[serde(skip)]
        _skipped: Skipped,
        #[serde(skip)]
        _phantom: PhantomData<Phantom>,
        name: L::Name,
        #[serde(default)]
        defaulted: Defaulted,
        #[serde(bound(
            serialize = "Own: Serialize + Copy",
            deserialize = "Own: Deserialize<'de>"
        ))]
        own: Own,
        #[serde(skip_serializing_if = "Vec::is_empty", default = "Vec::new", bound = "")]
        children: Vec<Self>,
    }

    let node: Node<NoSerde, NoSerde, NoSerde, u8, bool> =
        serde_json::from_str(r#"{"name":"x","own":true}"#).unwrap();
    assert_eq!(serde_json::to_string(&node).unwrap(), r#"{"name":"x","defaulted":0,"own":true}"#);
}

#[test]
fn a_field_that_names_self_bounds_every_parameter() {
    #[tco(grow)]
    #[derive(Serialize, Deserialize)]
    struct Node<T>(T, #[serde(default)] Vec<Self>);

    let node: Node<u8> = serde_json::from_str("[1, [[2]]]").unwrap();
    assert_eq!(serde_json::to_string(&node).unwrap(), "[1,[[2,[]]]]");
}

#[test]
fn a_value_may_borrow_from_its_input() {
    #[tco(grow)]
    #[derive(Debug, Deserialize)]
    #[serde(untagged, crate = "serde")]
    enum Text<'a, 'b, 'unborrowed> {
        Word(&'a str),
        Tagged {
            #[serde(borrow)]
            tag: Cow<'b, str>,
            note: Cow<'unborrowed, str>,
        },
        List(Vec<Self>),
    }
    fn read(json: &str) -> Text<'_, '_, 'static> {
        serde_json::from_str(json).unwrap()
    }

    let text = read(r#"["a", {"tag": "b", "note": "c"}]"#);
    assert_eq!(format!("{text:?}"), r#"List([Word("a"), Tagged { tag: "b", note: "c" }])"#);
}

#[test]
fn a_derived_default_may_fill_in_every_field() {
    #[tco(grow)]
    #[derive(Debug, Default, Deserialize)]
    #[serde(default, rename_all = "UPPERCASE")]
    struct Plan<T> {
        cost: u8,
        #[serde(default = "Vec::new")]
        notes: Vec<T>,
        inputs: Vec<Self>,
    }

    let plan: Plan<char> = serde_json::from_str(r#"{"INPUTS": [{"COST": 1}]}"#).unwrap();
    let inner = "Plan { cost: 1, notes: [], inputs: [] }";
    assert_eq!(format!("{plan:?}"), format!("Plan {{ cost: 0, notes: [], inputs: [{inner}] }}"));
}

#[test]
fn conversions_and_tags_are_kept() {
    #[tco(grow)]
    #[derive(Clone, Serialize, Deserialize)]
    #[serde(into = "usize", from = "usize")]
    struct Peano(Option<Box<Peano>>);
    impl From<usize> for Peano {
        fn from(n: usize) -> Self {
            Peano(n.checked_sub(1).map(|less| Box::new(less.into())))
        }
    }
    impl From<Peano> for usize {
        fn from(mut number: Peano) -> usize {
            number.0.take().map_or(0, |less| usize::from(*less) + 1)
        }
    }
    #[tco(grow)]
    #[derive(Serialize, Deserialize)]
    #[serde(tag = "kind")]
    #[non_exhaustive]
    enum Shape {
        Group { count: Peano, parts: Vec<Shape> },
        Point,
    }

    let json = r#"{"kind":"Group","count":2,"parts":[{"kind":"Point"}]}"#;
    assert_eq!(serde_json::to_string(&serde_json::from_str::<Shape>(json).unwrap()).unwrap(), json);
}

#[test]
fn a_transparent_struct_has_no_use_for_its_default() {
    #[tco(grow)]
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default, transparent)]
    struct Lists {
        inner: Vec<Lists>,
    }

    let lists: Lists = serde_json::from_str("[[],[[]]]").unwrap();
    assert_eq!(serde_json::to_string(&lists).unwrap(), "[[],[[]]]");
}
