//! An eliminated method call takes its receiver as the real call does: first, or in two phases.
#![allow(clippy::explicit_auto_deref, clippy::redundant_guards, clippy::unit_arg)]
#![allow(unused_assignments, unused_braces)]

use tco::tco;

use crate::support::{DEEP, small_stack};

struct Node {
    value: u32,
    next: &'static mut [Node],
}

fn list(length: u32) -> &'static mut Node {
    let link = |next, value| std::slice::from_mut(Box::leak(Box::new(Node { value, next })));
    &mut (0..length).fold(&mut [][..], link)[0]
}

struct Slot<'a>(&'a mut Node);

struct Named<'a> {
    link: &'a mut Node,
}

/// A method that walks to the end of a list by `$call`, and sums what it is passed.
macro_rules! walk {
    ($($name:ident($this:ident, $next:ident, $total:ident) $call:block)*) => {
        #[tco]
        impl Node {$(
            #[allow(unused_mut, unused_variables)]
            fn $name(&mut $this, mut $total: u64) -> u64 {
                let Some(mut $next) = $this.next.first_mut() else { return $total };
                $call
            }
        )*}
    };
}

macro_rules! pass {
    ($($token:tt)*) => { $($token)* };
}

walk! {
    by_index(self, next, total) { self.next[0].by_index(total + 1) }
    by_computed_place(self, next, total) { (*pass(next)).by_computed_place(total + 1) }
    by_field(self, next, total) {
        let slot = Slot(next);
        slot.0.by_field(total + u64::from(slot.0.value.min(1)))
    }
    by_dereference(self, next, total) { (*next).by_dereference(total + u64::from(next.value.min(1))) }
    assigning_another(self, next, total) {
        next.assigning_another({
            total += u64::from(next.value.min(1));
            total = total.max(1);
            total
        })
    }
    assigning_another_field(self, next, total) {
        let mut pair = (next, 0);
        pair.0.assigning_another_field({
            pair.1 = pair.0.value.min(1);
            total + u64::from(pair.1)
        })
    }
    comparing_in_a_macro(self, next, total) {
        next.comparing_in_a_macro(pass!({
            let count = match next.value { next if next == 0 => 0, next => next.min(1) };
            total + u64::from(count)
        }))
    }
}

fn pass(node: &mut Node) -> &mut Node {
    node
}

#[test]
fn a_receiver_may_be_any_place_and_the_arguments_may_read_it() {
    small_stack(|| {
        let (list, links) = (list(DEEP), u64::from(DEEP - 1));
        assert_eq!([list.by_index(0), list.by_computed_place(0)], [links; 2]);
        assert_eq!([list.by_field(0), list.by_dereference(0)], [links - 1; 2]);
        assert_eq!([list.assigning_another(0), list.assigning_another_field(0)], [links - 1; 2]);
        assert_eq!(list.comparing_in_a_macro(0), links - 1);
    });
}

/// A method whose argument points `$next` at another node, after the call has taken it.
macro_rules! redirect {
    ($($name:ident($next:ident, $other:ident) $assignment:expr;)*) => {
        #[tco]
        impl Node {$(
            fn $name(&mut self, is_last: bool) -> u32 {
                if is_last {
                    return self.value;
                }
                let (mut $next, $other) = (&mut self.next[0], list(1));
                $next.$name({
                    $assignment;
                    true
                })
            }
        )*}
    };
}

redirect! {
    to_an_array(next, other) [next] = [other];
    to_a_tuple_struct(next, other) Slot(next) = Slot(other);
    to_a_struct(next, other) Named { link: next } = Named { link: other };
    in_a_macro(next, other) pass!(next = other);
}

#[test]
fn a_receiver_is_taken_before_an_argument_assigns_to_it() {
    let list = list(3);
    assert_eq!([list.to_an_array(false), list.to_a_tuple_struct(false)], [1; 2]);
    assert_eq!([list.to_a_struct(false), list.in_a_macro(false)], [1; 2]);
}

#[tco]
impl Node {
    const fn constant(&mut self, n: u32) -> u32 {
        if self.next.is_empty() { n } else { Self::constant(&mut self.next[0], n + 1) }
    }

    const fn drain(&mut self, last: u32) -> u32 {
        if self.value == 0 {
            return last;
        }
        self.value -= 1;
        self.drain(self.value + 7)
    }
}

#[tco]
const fn drain(left: &mut u32, last: u32) -> u32 {
    if *left == 0 {
        return last;
    }
    *left -= 1;
    drain(left, *left + 7)
}

#[test]
fn a_const_fn_borrows_in_two_phases_too() {
    small_stack(|| {
        let list = list(DEEP);
        assert_eq!((list.constant(1), list.drain(0), drain(&mut { DEEP }, 0)), (DEEP, 7, 7));
    });
}

#[test]
fn a_method_that_takes_self_another_way_is_found_as_rust_finds_it() {
    struct Meter;

    trait Peek {
        fn peek(&mut self, _: fn() -> u32) -> u32 {
            1
        }
    }
    impl Peek for Meter {}

    #[tco]
    impl Meter {
        fn unique(&mut self) -> u32 {
            self.peek(|| 2)
        }

        fn peek(&self, read: fn() -> u32) -> u32 {
            tco::tail!(read())
        }

        #[allow(clippy::boxed_local)]
        fn boxed(self: Box<Self>) -> u32 {
            self.end(|| 3)
        }

        fn end(self, read: fn() -> u32) -> u32 {
            tco::tail!(read())
        }
    }

    assert_eq!((Meter.unique(), Meter::peek(&Meter, || 2), Box::new(Meter).boxed()), (1, 2, 3));
}

#[test]
fn an_operator_makes_a_receiver_once() {
    #[derive(Clone, Copy)]
    struct Sign(u32);

    impl std::ops::Neg for Sign {
        type Output = Sign;

        fn neg(self) -> Sign {
            Sign(self.0 - 1)
        }
    }

    #[tco]
    impl Sign {
        fn flip(mut self, _: ()) -> u32 {
            if self.0 == 0 { 7 } else { (-self).flip(self.0 = 0) }
        }
    }

    assert_eq!(small_stack(|| Sign(DEEP).flip(())), 7);
}

#[test]
#[allow(non_local_definitions)]
fn a_receiver_that_runs_code_does_so_before_the_arguments() {
    #[tco]
    impl Node {
        fn logged(&mut self, log: &crate::support::Log, (): ()) {
            let first = |node| (log.note("receiver"), pass(node)).1;
            if let Some(next) = self.next.first_mut() {
                (*first(next)).logged(log, log.note("argument"))
            }
        }
    }

    let log = crate::support::Log::default();
    list(2).logged(&log, ());
    assert_eq!(log.take(), "receiver argument");
}

#[test]
fn a_generic_method_may_go_to_the_impl_for_a_box() {
    trait Visit {
        fn visit<T: Into<u32>>(&self, total: T) -> u32;
    }

    struct Link(Option<Box<Link>>);

    impl<V: Visit> Visit for Box<V> {
        fn visit<T: Into<u32>>(&self, total: T) -> u32 {
            V::visit(self, total) + 1
        }
    }

    #[tco]
    impl Visit for Link {
        fn visit<T: Into<u32>>(&self, total: T) -> u32 {
            match &self.0 {
                Some(next) => next.visit(total),
                None => total.into(),
            }
        }
    }

    assert_eq!(Link(Some(Box::new(Link(None)))).visit(7u8), 8);
}
