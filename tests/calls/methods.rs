use std::pin::Pin;
use std::rc::Rc;

use tco::{tail, tco};

use crate::support::{DEEP, small_stack};

#[derive(Debug)]
struct Node {
    value: u32,
    next: Option<Box<Node>>,
}

fn list() -> Node {
    let last = Node { value: 0, next: None };
    (1..DEEP).fold(last, |next, value| Node { value, next: Some(Box::new(next)) })
}

impl Node {
    #[tco]
    fn last(&self) -> u32 {
        match &self.next {
            Some(next) => next.last(),
            None => self.value,
        }
    }

    #[tco]
    fn set_last(&mut self, value: u32) {
        match &mut self.next {
            Some(next) => next.set_last(value.max(next.value)),
            None => self.value = value,
        }
    }

    #[tco(drop_early)]
    fn describe_last(self) -> String {
        match self.next {
            Some(next) => next.describe_last(),
            None => format!("{self:?} {{self}}"),
        }
    }
}

#[test]
fn the_same_method_on_another_self() {
    let mut list = list();
    assert_eq!(small_stack(|| list.last()), 0);
    small_stack(|| list.set_last(0));
    let text = small_stack(|| list.describe_last());
    assert_eq!(text, format!("Node {{ value: {}, next: None }} {{self}}", DEEP - 2));
}

#[derive(Clone, Copy)]
struct Wheel(u32);

impl Wheel {
    #[tco]
    fn by_value(self, n: u32) -> u32 {
        if n == 0 { self.0 } else { Self::boxed(Box::new(Wheel(self.0 + 1)), n) }
    }

    #[tco(drop_early)]
    fn boxed(self: Box<Self>, n: u32) -> u32 {
        Wheel::counted(Rc::new(*self), n)
    }

    #[tco(drop_early)]
    fn counted(self: Rc<Self>, n: u32) -> u32 {
        Self::by_value(*self, n - 1)
    }

    #[tco]
    fn pinned(mut self: Pin<&mut Self>, n: u32) -> u32 {
        self.0 += 1;
        if n == 0 { Self::unique(self.get_mut()) } else { self.pinned(n - 1) }
    }

    #[tco]
    fn unique(&mut self) -> u32 {
        self.shared(|n| n.pow(1))
    }

    #[tco(drop_early)]
    fn shared(&self, then: impl Fn(u32) -> u32) -> u32 {
        self.by_value(then(0))
    }
}

#[test]
fn every_kind_of_receiver() {
    assert_eq!(small_stack(|| Wheel(0).by_value(DEEP)), DEEP);
    assert_eq!(small_stack(|| Pin::new(&mut Wheel(0)).pinned(DEEP)), DEEP + 1);
}

struct Skipper(u32);

impl Iterator for Skipper {
    type Item = u32;

    #[tco]
    fn next(&mut self) -> Option<u32> {
        self.0 = self.0.checked_sub(1)?;
        if self.0 > 2 { self.next() } else { Some(self.0) }
    }
}

impl Skipper {
    #[tco]
    pub fn count(&self) -> usize {
        99
    }

    #[tco]
    fn remaining(&mut self) -> usize {
        self.count()
    }
}

#[test]
fn a_lone_method_in_a_trait_impl() {
    assert_eq!(small_stack(|| Skipper(DEEP).next()), Some(2));
}

#[test]
fn a_trait_method_on_the_reference_comes_before_the_inherent_one() {
    assert_eq!(Skipper(3).remaining(), 3);
    assert_eq!(Skipper::count(&Skipper(3)), 99);
}

trait Weigh {
    fn weigh(&self, so_far: u32) -> u32;
}

struct Parcel(Option<Box<Parcel>>);

impl Weigh for Box<Parcel> {
    fn weigh(&self, so_far: u32) -> u32 {
        Parcel::weigh(self, so_far + 100)
    }
}

impl Parcel {
    #[tco]
    fn weigh(&self, so_far: u32) -> u32 {
        match &self.0 {
            Some(inner) => inner.weigh(so_far + 1),
            None => so_far,
        }
    }
}

impl Weigh for Parcel {
    #[tco]
    fn weigh(&self, so_far: u32) -> u32 {
        self.weigh(so_far + 10)
    }
}

#[test]
fn method_resolution_decides_the_callee() {
    let parcel = Parcel(Some(Box::new(Parcel(None))));
    assert_eq!(parcel.weigh(0), 101);
    assert_eq!(Weigh::weigh(&parcel, 0), 111);
}

#[test]
#[should_panic = "assertion failed: self.0 > 0"]
fn assert_still_prints_self() {
    struct Fuse(u32);
    impl Fuse {
        #[tco]
        fn burn(&mut self) {
            assert!(self.0 > 0);
            self.0 -= 1;
            self.burn();
        }
    }
    Fuse(2).burn();
}

#[test]
fn a_receiver_may_be_an_alias_with_the_methods_lifetime() {
    struct Walker;
    type Borrowed<'a> = &'a Walker;

    #[tco]
    impl Walker {
        fn walk<'a>(self: &Borrowed<'a>, text: &'a str, left: u32) -> &'a str {
            if left == 0 { text } else { tail!(self.walk(text, left - 1)) }
        }
    }

    assert_eq!(small_stack(|| Walker::walk(&&Walker, "end", DEEP)), "end");
}

#[test]
fn a_bound_may_rely_on_the_lifetime_of_the_receiver() {
    struct Holder<T>(T);

    #[tco]
    impl<T> Holder<T> {
        fn lend<'s, F: FnOnce(&'s Self) -> &'s T>(&'s self, pick: F) -> &'s T {
            pick(self)
        }
    }

    assert_eq!(Holder(3).lend(|holder| &holder.0), &3);
}
