//! `Nested`, which makes derives safe at any depth and otherwise acts as what it wraps.

use std::cmp::Ordering;
use std::fmt::{self, Display};
use std::hash::{BuildHasher, RandomState};
use std::pin::Pin;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use tco::{Nested, STACK_GROWS, with_stack};

use crate::stacks::{DEPTH, block_on, plus_one};
use crate::support::{Log, small_thread};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
enum Expr {
    Leaf(u8),
    Not(Nested<Box<Expr>>),
}

impl Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Expr::Leaf(n) => write!(f, "{n}"),
            Expr::Not(inner) => write!(f, "!{inner}"),
        }
    }
}

fn deep(leaf: u8) -> Expr {
    (0..DEPTH).fold(Expr::Leaf(leaf), |inner, _| Expr::Not(Box::new(inner).into()))
}

fn surround(open: &str, middle: &str, close: &str) -> String {
    open.repeat(DEPTH as usize) + middle + &close.repeat(DEPTH as usize)
}

#[test]
fn a_deep_tree_is_cloned_and_compared() {
    small_thread(|| {
        let (low, high) = (deep(1), deep(2));
        assert!(low.clone() == low && low != high);
        assert_eq!(low.partial_cmp(&high), Some(Ordering::Less));
        assert_eq!(high.cmp(&low), Ordering::Greater);
        let mut copy = Nested::new(low);
        copy.clone_from(&Nested::new(high));
        assert!(*copy == deep(2));
    });
}

#[test]
fn a_deep_tree_is_hashed() {
    let hasher = RandomState::new();
    let [one, same, other] = small_thread(|| [1, 1, 2].map(|leaf| hasher.hash_one(deep(leaf))));
    assert!(one == same && one != other);
    assert_eq!(hasher.hash_one(Nested::new("text")), hasher.hash_one("text"));
}

#[test]
fn a_deep_tree_is_printed() {
    assert!(small_thread(|| deep(1).to_string()) == surround("!", "1", ""));
    assert!(small_thread(|| format!("{:?}", deep(1))) == surround("Not(", "Leaf(1)", ")"));
}

#[test]
fn format_options_reach_the_value() {
    assert_eq!(format!("{:>6.2}", Nested::new(1.0)), "  1.00");
    assert_eq!(format!("{:#x?}", Nested::new([10])), format!("{:#x?}", [10]));
}

#[test]
fn values_with_no_order_stay_so() {
    let nan = Nested::new(f64::NAN);
    assert!(nan != nan.clone());
    assert_eq!(nan.partial_cmp(&Nested::new(0.0)), None);
}

fn parse(json: &str) -> Expr {
    let mut parser = serde_json::Deserializer::from_str(json);
    parser.disable_recursion_limit();
    Expr::deserialize(&mut parser).unwrap()
}

#[test]
fn a_deep_tree_goes_through_serde_transparently() {
    let json = surround(r#"{"Not":"#, r#"{"Leaf":1}"#, "}");
    assert!(small_thread(|| serde_json::to_string(&deep(1))).unwrap() == json);
    assert!(small_thread(|| parse(&json) == deep(1)));
}

#[test]
fn with_stack_bounds_derives() {
    let (expr, json) = (deep(1), surround(r#"{"Not":"#, r#"{"Leaf":1}"#, "}"));
    assert_eq!(with_stack(64 << 10, || parse(&json)).is_err(), STACK_GROWS);
    assert_eq!(with_stack(64 << 10, || expr.clone()).is_err(), STACK_GROWS);
}

#[test]
fn a_deep_future_is_polled() {
    fn count(n: u32) -> Nested<Pin<Box<dyn Future<Output = u32>>>> {
        Nested::new(Box::pin(async move { if n == 0 { 0 } else { plus_one(count(n - 1).await) } }))
    }
    assert_eq!(small_thread(|| block_on(count(DEPTH))), DEPTH);
}

#[test]
fn chains_of_vectors_and_of_shared_nodes_are_dropped() {
    struct Tree(Nested<Vec<Tree>>, Rc<()>);
    struct Node(Nested<Option<Rc<Node>>>, Rc<()>);
    small_thread(|| {
        let token = Rc::new(());
        let tree = (0..DEPTH).fold(vec![], |trees, _| vec![Tree(trees.into(), token.clone())]);
        let node = (0..DEPTH).fold(None, |next, _| Some(Rc::new(Node(next.into(), token.clone()))));
        assert!(tree[0].0.len() == 1 && node.as_ref().is_some_and(|node| node.0.is_some()));
        assert!(Rc::ptr_eq(&tree[0].1, &node.as_ref().unwrap().1));
        drop((tree, node));
        assert_eq!(Rc::strong_count(&token), 1);
    });
}

#[test]
fn into_inner_hands_over_the_drop() {
    let log = Log::default();
    let value = Nested::new(log.noisy("value")).into_inner();
    log.note("unwrapped");
    drop(value);
    assert_eq!(log.take(), "unwrapped -value");
}

#[test]
fn it_converts_and_iterates_as_its_value_does() {
    let mut numbers: Nested<Vec<u32>> = (1..3).collect();
    numbers.push(3);
    numbers.as_mut().push(4);
    for number in &mut numbers {
        *number *= 2;
    }
    assert_eq!(numbers.as_ref(), &[2, 4, 6, 8]);
    assert_eq!((&numbers).into_iter().next_back(), Some(&8));
    assert!(numbers.into_iter().eq([2, 4, 6, 8]));
    assert_eq!(Nested::default(), Nested::from(0));
}

#[test]
fn it_has_the_size_and_the_niche_of_its_value() {
    assert_eq!(size_of::<Option<Nested<Box<Expr>>>>(), size_of::<usize>());
    assert_eq!(size_of::<Nested<[u8; 3]>>(), 3);
}

/// An impl for `&Nested<T>` could send the compiler round `&Nested<Nested<..>>` here.
#[test]
fn a_bound_on_a_borrowed_collection_still_infers() {
    fn length<C>(collection: &C) -> usize
    where
        for<'a> &'a C: IntoIterator,
    {
        collection.into_iter().count()
    }
    fn length_mut<C>(collection: &mut C) -> usize
    where
        for<'a> &'a mut C: IntoIterator,
    {
        collection.into_iter().count()
    }
    assert_eq!([length(&[1, 2]), length(&Nested::new([1, 2]))], [2, 2]);
    assert_eq!([length_mut(&mut [1, 2]), length_mut(&mut Nested::new([1, 2]))], [2, 2]);
}
