//! An attribute macro below `#[tco]` runs once for each call.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use tco::{handler, tail, tco};
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

use crate::stacks::with_and_without_room;
use crate::support::{DEEP, small_stack};

struct Spans(Arc<AtomicU64>);

impl Subscriber for Spans {
    fn enabled(&self, _: &Metadata) -> bool {
        true
    }

    fn new_span(&self, _: &Attributes) -> Id {
        Id::from_u64(self.0.fetch_add(1, Relaxed) + 1)
    }

    fn record(&self, _: &Id, _: &Record) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn event(&self, _: &Event) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

fn spans_of(action: impl FnOnce()) -> u64 {
    let count = Arc::default();
    tracing::subscriber::with_default(Spans(Arc::clone(&count)), action);
    count.load(Relaxed)
}

#[test]
fn a_call_that_moves_to_a_segment_is_not_wrapped_twice() {
    trait Run {
        fn run(&self);
    }

    #[tco(grow)]
    impl Run for () {
        #[tracing::instrument]
        fn run(&self) {}
    }

    with_and_without_room(|| assert_eq!(spans_of(|| ().run()), 1));
}

#[tco(drop_early)]
#[tracing::instrument]
fn by_name(n: u32) {
    if n > 0 {
        by_handler(n - 1)
    }
}

#[tco]
#[tracing::instrument]
fn by_handler(n: u32) {
    let next: [tco::Handler<fn(u32)>; 2] = [handler!(by_name), handler!(drop)];
    tail!(next[0](n))
}

#[test]
fn each_eliminated_call_has_its_span() {
    assert_eq!(small_stack(|| spans_of(|| by_name(DEEP))), 2 * u64::from(DEEP) + 1);
}
