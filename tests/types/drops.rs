//! Each value is dropped once, at any depth, and in the usual order where the stack grows.
#![allow(dead_code, reason = "the fields are there to be dropped")]

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::{Rc, Weak};

use tco::tco;

use crate::support::{DEEP, fail, fails, small_thread};

thread_local! {
    static DROPPED: RefCell<Vec<u32>> = const { RefCell::new(Vec::new()) };
}

const PANICS: u32 = u32::MAX;

struct Mark(u32);

impl Drop for Mark {
    fn drop(&mut self) {
        DROPPED.with_borrow_mut(|log| log.push(self.0));
        if self.0 == PANICS {
            fail();
        }
    }
}

/// Its default would show in the log.
struct Noticed(Mark);

impl Default for Noticed {
    fn default() -> Self {
        Noticed(Mark(0))
    }
}

/// So would this one's, although it has no destructor.
struct FreshId;

impl Default for FreshId {
    fn default() -> Self {
        drop(Mark(0));
        FreshId
    }
}

/// Builds a chain whose marks count up from the outside, and drops it. Gives the log.
fn drop_chain<T>(leaf: fn() -> T, wrap: fn(Mark, T) -> T) -> Vec<u32> {
    small_thread(|| {
        drop((0..DEEP).rev().fold(leaf(), |inner, n| wrap(Mark(n), inner)));
        DROPPED.take()
    })
}

fn assert_each_once(mut log: Vec<u32>, count: u32) {
    log.sort_unstable();
    assert!(log.into_iter().eq(0..count));
}

fn assert_in_order(log: Vec<u32>, count: u32) {
    assert!(log.is_sorted() || !tco::STACK_GROWS);
    assert_each_once(log, count);
}

#[tco(grow)]
struct List(Mark, Option<Box<List>>);

#[tco(grow)]
enum Chain {
    Last(Mark),
    Noticed(Noticed),
    Fresh(FreshId),
    Link(Mark, Box<Chain>),
    Many(Vec<Chain>),
}

#[test]
fn a_struct_whose_children_come_last_keeps_the_order() {
    let log = drop_chain(|| List(Mark(DEEP), None), |mark, rest| List(mark, Some(Box::new(rest))));
    assert_in_order(log, DEEP + 1);
}

#[test]
fn an_enum_keeps_the_order_and_prefers_a_placeholder_that_cannot_be_seen() {
    let log =
        drop_chain(|| Chain::Last(Mark(DEEP)), |mark, rest| Chain::Link(mark, Box::new(rest)));
    assert_in_order(log, DEEP + 1);
}

#[test]
fn the_default_of_the_type_may_be_its_placeholder() {
    #[derive(Default)]
    struct Unary(Option<Mark>, Box<Expr>);
    #[tco(grow)]
    enum Expr {
        Unary(Unary),
        Name(Rc<()>),
    }
    impl Default for Expr {
        fn default() -> Self {
            Expr::Name(Rc::default())
        }
    }

    let log =
        drop_chain(Expr::default, |mark, inner| Expr::Unary(Unary(Some(mark), Box::new(inner))));
    assert_in_order(log, DEEP);
}

#[test]
fn an_empty_variant_comes_before_the_default_of_the_type() {
    #[tco(grow)]
    enum Type {
        List(Option<Mark>, Box<Type>),
        Name(String),
    }
    impl Default for Type {
        fn default() -> Self {
            Type::List(None, Box::new(Type::Name("any".to_owned())))
        }
    }

    assert_in_order(
        drop_chain(Type::default, |mark, inner| Type::List(Some(mark), Box::new(inner))),
        DEEP,
    );
}

#[test]
fn a_struct_that_names_itself_protects_its_other_cycles() {
    #[tco(grow)]
    struct Scope(Option<Rc<Scope>>, RefCell<Vec<Closure>>, Box<dyn Fn(&Scope)>);
    struct Closure(Mark, Rc<Scope>);
    fn scope(closures: Vec<Closure>) -> Scope {
        Scope(None, closures.into(), Box::new(|_| ()))
    }

    assert_in_order(
        drop_chain(|| scope(vec![]), |mark, inner| scope(vec![Closure(mark, inner.into())])),
        DEEP,
    );
}

#[test]
fn children_in_any_container_with_a_default_are_taken_out() {
    #[tco(grow)]
    struct Directory {
        mark: Option<Mark>,
        entries: RefCell<HashMap<u8, Rc<Directory>>>,
        name: String,
    }
    fn directory(mark: Option<Mark>, entries: HashMap<u8, Rc<Directory>>) -> Directory {
        Directory { mark, entries: entries.into(), name: "name".to_owned() }
    }

    let log = drop_chain(
        || directory(None, HashMap::new()),
        |mark, inner| directory(Some(mark), [(0, Rc::new(inner))].into()),
    );
    assert_in_order(log, DEEP);
}

#[test]
fn a_struct_may_reach_itself_through_another_type() {
    #[tco(grow)]
    struct Block(Vec<Statement>);
    struct Statement(Mark, Block);

    assert_in_order(
        drop_chain(|| Block(vec![]), |mark, inner| Block(vec![Statement(mark, inner)])),
        DEEP,
    );
}

#[test]
fn a_field_that_is_annotated_too_needs_no_default() {
    #[tco(grow)]
    struct Expr(u32, Box<Kind>);
    #[tco(grow)]
    enum Kind {
        Null,
        Not(Mark, Expr),
    }

    let log = drop_chain(
        || Expr(0, Box::new(Kind::Null)),
        |mark, inner| Expr(0, Box::new(Kind::Not(mark, inner))),
    );
    assert_in_order(log, DEEP);
}

#[test]
fn a_struct_with_destructors_on_both_sides_of_its_children_drops_each_once() {
    #[tco(grow)]
    struct Both(Mark, Vec<Both>, Mark);
    fn both(mark: Mark, children: Vec<Both>) -> Both {
        let after = Mark(2 * DEEP + 1 - mark.0);
        Both(mark, children, after)
    }

    let log = drop_chain(|| both(Mark(DEEP), vec![]), |mark, inner| both(mark, vec![inner]));
    // Only the node at which a new segment starts is out of order.
    let late = log.windows(2).filter(|pair| pair[0] > pair[1]).count();
    assert!(late < 100 || !tco::STACK_GROWS, "{late}");
    assert_each_once(log, 2 * DEEP + 2);
}

#[test]
fn a_shared_child_outlives_its_parent() {
    #[tco(grow)]
    struct Shared(Mark, Option<Rc<Shared>>);

    small_thread(|| {
        let chain = |marks: std::ops::Range<u32>, end| {
            marks.rev().fold(end, |rest, n| Some(Rc::new(Shared(Mark(n), rest))))
        };
        let tail = chain(DEEP / 2..DEEP, None);
        drop(chain(0..DEEP / 2, tail.clone()));
        assert_in_order(DROPPED.with_borrow(Vec::clone), DEEP / 2);
        drop(tail);
        assert_in_order(DROPPED.take(), DEEP);
    });
}

#[test]
fn a_destructor_that_panics_half_way_loses_nothing_and_drops_nothing_twice() {
    fn check<T>(leaf: T, wrap: fn(Mark, T) -> T) {
        let mark = |n| Mark(if n == DEEP / 2 { PANICS } else { n });
        let deep = (0..DEEP).rev().fold(leaf, |inner, n| wrap(mark(n), inner));
        assert!(fails(|| drop(deep)));
        let log = DROPPED.take().into_iter().map(|n| if n == PANICS { DEEP / 2 } else { n });
        assert_in_order(log.collect(), DEEP + 1);
    }

    small_thread(|| {
        check(Chain::Last(Mark(DEEP)), |mark, rest| Chain::Link(mark, Box::new(rest)));
        check(List(Mark(DEEP), None), |mark, rest| List(mark, Some(Box::new(rest))));
    });
}

#[test]
fn a_tree_in_a_thread_local_is_dropped_as_the_thread_ends() {
    #[tco(grow)]
    struct Node(std::sync::Arc<()>, Vec<Node>);
    thread_local!(static TREE: RefCell<Vec<Node>> = const { RefCell::new(Vec::new()) });

    let count = std::sync::Arc::new(());
    small_thread(|| {
        TREE.set((0..DEEP).fold(vec![], |inner, _| vec![Node(count.clone(), inner)]));
    });
    assert_eq!(std::sync::Arc::strong_count(&count), 1);
}

#[test]
fn children_behind_an_alias_keep_the_order() {
    type Link = Option<Box<Node>>;
    #[tco(grow)]
    struct Node(Mark, Link);

    assert_in_order(drop_chain(|| None, |mark, rest| Some(Box::new(Node(mark, rest)))), DEEP);
}

#[test]
fn an_earlier_field_can_still_reach_a_child_by_a_weak_pointer() {
    #[tco(grow)]
    struct Widget(Option<Watcher>, Vec<Rc<Widget>>);
    struct Watcher(Mark, Weak<Widget>);
    impl Drop for Watcher {
        fn drop(&mut self) {
            assert!(self.1.upgrade().is_some());
        }
    }
    fn parent(mark: Mark, child: Rc<Widget>) -> Rc<Widget> {
        Rc::new(Widget(Some(Watcher(mark, Rc::downgrade(&child))), vec![child]))
    }

    assert_in_order(drop_chain(|| Rc::new(Widget(None, vec![])), parent), DEEP);
}

#[test]
fn children_in_a_long_array_are_taken_out() {
    #[tco(grow)]
    struct Trie(Option<Mark>, [Option<Box<Trie>>; 33], Box<[Option<Box<Trie>>; 33]>);
    fn trie(mark: Option<Mark>, child: Option<Box<Trie>>) -> Option<Box<Trie>> {
        let mut trie = Trie(mark, [const { None }; 33], Box::new([const { None }; 33]));
        let is_inline = trie.0.as_ref().is_some_and(|mark| mark.0 < DEEP / 2);
        *(if is_inline { &mut trie.1[7] } else { &mut trie.2[7] }) = child;
        Some(Box::new(trie))
    }

    assert_in_order(drop_chain(|| None, |mark, child| trie(Some(mark), child)), DEEP);
}

#[test]
fn an_annotated_type_needs_no_default_in_an_array_or_a_cell() {
    #[tco(grow)]
    struct Binary(Rc<RefCell<Expr>>, Box<[Expr; 1]>);
    #[tco(grow)]
    enum Expr {
        Null,
        Add(Mark, Binary),
    }
    fn add(mark: Mark, left: Expr) -> Expr {
        Expr::Add(mark, Binary(Rc::new(left.into()), Box::new([Expr::Null])))
    }

    assert_in_order(drop_chain(|| Expr::Null, add), DEEP);
}

#[test]
fn a_concrete_struct_relies_on_a_generic_field_only_where_the_stack_grows() {
    use tco::__private::tree::Field;

    #[tco(grow)]
    enum List<T> {
        Nil,
        Cons(T, Box<List<T>>),
    }

    // These are what the refusal asks. No test can be refused in one build and pass in another.
    let answers = [
        <Field<Box<List<Chain>>, Chain>>::DROPS_SAFELY,
        <Field<tco::Nested<Box<Chain>>, Chain>>::DROPS_SAFELY,
        <Field<Box<Chain>, Chain>>::DROPS_SAFELY,
    ];
    assert_eq!(answers, [tco::STACK_GROWS, tco::STACK_GROWS, true]);
}

#[test]
fn a_placeholder_may_hold_children() {
    struct Expr(Kind);
    #[tco(grow)]
    enum Kind {
        Last(Box<dyn Fn()>),
        Pair(Option<Mark>, Box<Expr>, Box<Expr>),
    }
    impl Default for Expr {
        fn default() -> Self {
            Expr(Kind::Last(Box::new(|| ())))
        }
    }
    #[tco(grow)]
    struct Block(Option<Mark>, Box<Body>);
    struct Body(Vec<Block>);
    impl Default for Body {
        fn default() -> Self {
            Body(vec![Block(None, Box::new(Body(vec![])))])
        }
    }

    let pair = |mark, left| Expr(Kind::Pair(Some(mark), Box::new(left), Box::default()));
    assert_in_order(drop_chain(Expr::default, pair), DEEP);
    let block = |mark, body| Body(vec![Block(Some(mark), Box::new(body))]);
    assert_in_order(drop_chain(Body::default, block), DEEP);
}

#[test]
fn children_in_a_cell_keep_the_order() {
    type Handle = Rc<Node>;
    #[tco(grow)]
    struct Node(Mark, RefCell<Vec<Handle>>);

    let parent = |mark, children: Vec<Handle>| vec![Rc::new(Node(mark, children.into()))];
    assert_in_order(drop_chain(Vec::new, parent), DEEP);
}
