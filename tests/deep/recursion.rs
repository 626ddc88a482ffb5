//! `#[tco(deep)]`: recursion that is not in tail position.

use std::cell::Cell;
use std::hint::black_box;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::support::{DEEP, Log, fail, fails, small_thread};
use tco::{tail, tco};

#[test]
fn calls_may_stand_anywhere() {
    macro_rules! text {
        ($($argument:expr),*) => { format!($($argument),*) };
    }
    #[tco(deep)]
    fn count(n: u32) -> Option<u32> {
        let Some(m) = n.checked_sub(1) else { return Some(0) };
        match n % 6 {
            0 => Some(count(m)? + 1),
            1 => format!("{}", count(m)? + 1).parse().ok(),
            2 => text!("{}", count(m)? + 1).parse().ok(),
            3 => {
                let mut total = 1;
                for part in [0, m] {
                    total += count(part)?;
                }
                Some(total)
            }
            4 if count(m)? == m => Some(n),
            _ => count(count(0)? + m).map(|below| below + 1),
        }
    }
    assert_eq!(small_thread(|| count(DEEP)), Some(DEEP));
}

#[test]
fn callees_borrow_aligned_locals_of_their_callers() {
    #[repr(align(128))]
    struct Level<'a>(u32, Option<&'a Level<'a>>);
    #[tco(deep)]
    fn descend<T: Copy + Into<u32>>(parent: &Level, step: T, then: &impl Fn(u32) -> u32) -> u32 {
        let level = Level(parent.0 + step.into(), Some(parent));
        assert_eq!(black_box(&raw const level).addr() % 128, 0);
        if level.0 == DEEP {
            return level.1.map_or(0, |parent| parent.0);
        }
        then(descend(&level, step, then))
    }
    assert_eq!(small_thread(|| descend(&Level(0, None), 1u8, &|n| n)), DEEP - 1);
}

struct Tree(u32, Vec<Tree>);

impl Tree {
    #[tco(deep)]
    fn sum(&self) -> u32 {
        let mut total = self.0 + self.1.iter().map(|_| 0).sum::<u32>();
        for child in &self.1 {
            total += child.sum();
        }
        total
    }

    #[tco(deep)]
    fn double(&mut self) {
        for child in &mut self.1 {
            child.double();
        }
        self.0 *= 2;
    }

    #[tco(deep)]
    fn dismantle(self) -> u32 {
        let mut nodes = 1;
        for child in self.1 {
            nodes += child.dismantle();
        }
        nodes
    }
}

#[test]
fn methods_on_another_self() {
    let mut tree = (1..DEEP).fold(Tree(1, vec![]), |below, _| Tree(1, vec![below]));
    small_thread(|| tree.double());
    assert_eq!(small_thread(|| tree.sum()), 2 * DEEP);
    assert_eq!(small_thread(|| tree.dismantle()), DEEP);
}

#[tco(deep)]
mod syntax {
    pub struct Expr<'a>(pub Option<&'a Block<'a>>);
    pub struct Block<'a>(pub Expr<'a>, pub &'a str);

    impl Expr<'_> {
        pub fn check(&self) -> Result<u32, String> {
            match self.0 {
                Some(block) => Ok(block.parse()? as u32 + 1),
                None => Ok(0),
            }
        }
    }

    impl Block<'_> {
        fn parse(&self) -> Result<u64, String> {
            let extra: u64 = self.1.parse().map_err(|_| "not a number")?;
            Ok(inner(self)? + extra)
        }
    }

    fn inner(block: &Block) -> Result<u64, String> {
        block.0.check().map(u64::from)
    }
}

#[test]
fn a_module_with_several_types_and_results() {
    use syntax::{Block, Expr};
    let nest = |inner, _| Expr(Some(Box::leak(Box::new(Block(inner, "1")))));
    let expr = (0..DEEP).fold(Expr(None), nest);
    assert_eq!(small_thread(|| expr.check()), Ok(2 * DEEP));
}

struct Reader<'a> {
    log: &'a Log,
    calls: u32,
}

#[tco(deep)]
impl Reader<'_> {
    fn nest(&mut self, depth: u32) -> u32 {
        self.calls += 1;
        if depth == 0 { self.spin(2) } else { 1 + self.nest(depth - 1) }
    }

    #[tco(drop_early)]
    fn spin(&mut self, left: u32) -> u32 {
        let _local = self.log.noisy("spin");
        if left == 0 { self.peek() } else { self.turn(left) }
    }

    fn turn(&mut self, left: u32) -> u32 {
        self.log.note("turn");
        self.spin(left - 1)
    }

    fn peek(&self) -> u32 {
        if self.calls == 0 { Reader { log: self.log, calls: 1 }.nest(0) + 1 } else { 0 }
    }
}

#[test]
fn tail_calls_drop_their_locals_first_at_any_depth() {
    for depth in [0, 5, DEEP] {
        small_thread(|| {
            let log = Log::default();
            assert_eq!(Reader { log: &log, calls: 0 }.nest(depth), depth);
            assert_eq!(log.take(), "-spin turn -spin turn -spin");
        });
    }
}

#[tco(deep)]
fn branch(n: u32, side: u32) -> u32 {
    match (n, side) {
        (0, 0) => 0,
        (0, _) => 1 + branch(0, side - 1),
        _ if n % 2 == 0 => relay(n, side),
        _ => tail!([relay][0](n, side)),
    }
}

#[tco]
fn relay(n: u32, side: u32) -> u32 {
    branch(n - 1, side)
}

#[test]
fn tail_calls_to_other_annotated_functions_are_eliminated() {
    assert_eq!(small_thread(|| branch(DEEP, DEEP)), DEEP);
}

#[test]
fn a_panic_drops_every_frame_innermost_first() {
    struct Frame<'a>(u32, &'a Cell<u32>);
    impl Drop for Frame<'_> {
        fn drop(&mut self) {
            assert_eq!(self.1.replace(self.0 + 1), self.0);
        }
    }
    #[tco(deep)]
    fn sink(parent: &Frame) -> u32 {
        let frame = Frame(parent.0.checked_sub(1).unwrap_or_else(|| fail()), parent.1);
        sink(&frame) + 1
    }
    small_thread(|| {
        let dropped = Cell::new(0);
        assert!(fails(|| _ = sink(&Frame(DEEP, &dropped))));
        assert_eq!(dropped.get(), DEEP + 1);
    });
}

#[test]
fn a_static_in_the_body_exists_once() {
    #[tco(deep)]
    fn visit(n: u32) -> u32 {
        static CALLS: AtomicU32 = AtomicU32::new(0);
        let seen = CALLS.fetch_add(1, Relaxed);
        if n == 0 { seen } else { visit(n - 1).max(seen) }
    }
    assert_eq!(small_thread(|| visit(DEEP)), DEEP);
}

#[test]
fn frames_larger_than_a_chunk_and_an_unsafe_fn() {
    #[tco(deep)]
    unsafe fn fill(n: u32, at: *mut u32) -> &'static str {
        let page = [n; 600];
        // SAFETY: the caller passes a valid pointer.
        let below = if n == 0 { "done" } else { unsafe { fill(n - 1, at) } };
        // SAFETY: as above.
        unsafe { *at += black_box(&page)[599] };
        below
    }
    let mut total = 0;
    // SAFETY: `total` outlives the call.
    assert_eq!(small_thread(|| unsafe { fill(1000, &mut total) }), "done");
    assert_eq!(total, 500_500);
}
