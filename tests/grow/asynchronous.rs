//! `#[tco(grow)]` on `async fn`, and on functions that return a boxed future.

use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;
use std::task::Poll;

use tco::{STACK_GROWS, StackExhausted, tco, with_stack};

use crate::stacks::{DEPTH, block_on, plus_one, poll_once, with_and_without_room, yield_once};
use crate::support::{Log, Noisy, small_thread};

type BoxFuture<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

/// Each level holds a clone of `token`, and the last waits once.
#[tco(grow)]
async fn count(n: u32, token: Arc<()>) -> u32 {
    if n == 0 {
        yield_once().await;
        return 0;
    }
    plus_one(count(n - 1, token.clone()).await)
}

#[tco(grow)]
fn count_boxed(n: u32, token: Arc<()>) -> BoxFuture<'static, u32> {
    Box::pin(async move {
        if n == 0 {
            yield_once().await;
            return 0;
        }
        plus_one(count_boxed(n - 1, token.clone()).await)
    })
}

#[test]
fn it_recurses_with_no_box_and_waits_deep_down() {
    assert_eq!(small_thread(|| block_on(count(DEPTH, Arc::default()))), DEPTH);
}

#[test]
fn a_returned_box_is_polled_with_a_check() {
    assert_eq!(small_thread(|| block_on(count_boxed(DEPTH, Arc::default()))), DEPTH);
}

#[test]
fn an_async_block_has_the_check_however_it_is_returned() {
    #[tco(grow)]
    #[allow(clippy::manual_async_fn)]
    fn count(n: u32) -> impl Future<Output = u32> {
        async move { if n == 0 { 0 } else { plus_one(Box::pin(count(n - 1)).await) } }
    }
    assert_eq!(small_thread(|| block_on(count(DEPTH))), DEPTH);
}

#[test]
fn cancelling_deep_down_drops_every_level() {
    let token = Arc::new(());
    for mut future in [Box::pin(count(DEPTH, token.clone())), count_boxed(DEPTH, token.clone())] {
        let before = Arc::strong_count(&token);
        assert_eq!(small_thread(|| poll_once(&mut future)), Poll::Pending);
        assert_eq!(Arc::strong_count(&token), before + DEPTH as usize);
        small_thread(|| drop(future));
        assert_eq!(Arc::strong_count(&token), before - 1);
    }
}

#[test]
fn a_future_is_send_and_may_finish_on_another_thread() {
    let mut future = Box::pin(count(DEPTH, Arc::default()));
    assert_eq!(small_thread(|| poll_once(&mut future)), Poll::Pending);
    assert_eq!(small_thread(|| poll_once(&mut future)), Poll::Ready(DEPTH));
}

#[test]
fn a_future_need_not_be_send() {
    #[tco(grow)]
    async fn count(n: u32, zero: Rc<u32>) -> u32 {
        if n == 0 { *zero } else { plus_one(count(n - 1, zero).await) }
    }
    assert_eq!(small_thread(|| block_on(count(DEPTH, Rc::new(0)))), DEPTH);
}

#[test]
fn methods_recurse_through_each_other_and_borrow() {
    struct Reader<'a>(&'a str);
    #[tco(grow)]
    impl<'a> Reader<'a> {
        async fn open(&mut self) -> Result<&'a str, char> {
            let Some(rest) = self.0.strip_prefix('(') else { return Ok(self.0) };
            self.0 = rest;
            self.inside().await
        }
        async fn inside(&mut self) -> Result<&'a str, char> {
            self.open().await?.strip_prefix(')').ok_or(')')
        }
    }
    let text = "(".repeat(DEPTH as usize) + &")".repeat(DEPTH as usize) + "rest";
    let mut reader = Reader(&text);
    let future = reader.open();
    assert_eq!(small_thread(|| block_on(future)), Ok("rest"));
    assert_eq!(block_on(Reader("(()").open()), Err(')'));
}

#[test]
fn methods_of_traits_and_their_impls_may_be_async() {
    trait Count {
        async fn required(&self, n: u32) -> u32;
        #[tco(grow)]
        async fn provided(&self, n: u32) -> u32 {
            plus_one(self.required(n - 1).await)
        }
    }
    impl Count for () {
        #[tco(grow)]
        async fn required(&self, n: u32) -> u32 {
            if n == 0 { 0 } else { plus_one(self.required(n - 1).await) }
        }
    }
    assert_eq!(small_thread(|| block_on(().required(DEPTH))), DEPTH);
    assert_eq!(small_thread(|| block_on(().provided(DEPTH))), DEPTH);
}

#[test]
fn parameters_are_dropped_as_without_the_attribute() {
    macro_rules! events {
        ($(#[$attribute:meta])?) => {{
            $(#[$attribute])?
            async fn run(log: &Log, _: Noisy<'_>, (_b, _): (Noisy<'_>, Noisy<'_>), _d: Noisy<'_>) {
                let _local = log.noisy("local");
                log.note("start");
                yield_once().await;
                log.note("end");
            }
            // Never polled, cancelled, and finished.
            [0, 1, 2].map(|polls| {
                let log = Log::default();
                let [a, b, c, d] = ["a", "b", "c", "d"].map(|name| log.noisy(name));
                let mut future = Box::pin(run(&log, a, (b, c), d));
                for _ in 0..polls {
                    _ = poll_once(&mut future);
                }
                log.note("drop");
                drop(future);
                log.take()
            })
        }};
    }
    with_and_without_room(|| assert_eq!(events!(#[tco(grow)]), events!()));
}

#[test]
fn a_returned_box_keeps_the_coercions_of_its_block() {
    #[tco(grow)]
    fn describe(n: u32) -> BoxFuture<'static, Box<dyn ToString>> {
        Box::pin(async move { Box::new(n) as _ })
    }
    assert_eq!(block_on(describe(7)).to_string(), "7");
}

#[test]
fn polling_through_boxes_is_bounded_by_with_stack() {
    let token = Arc::new(());
    let outcome = with_stack(64 << 10, || block_on(count_boxed(DEPTH, token.clone())));
    assert_eq!(outcome, if STACK_GROWS { Err(StackExhausted) } else { Ok(DEPTH) });
    assert_eq!(Arc::strong_count(&token), 1);
}

#[test]
fn a_pinned_value_that_is_no_async_block_keeps_its_type() {
    #[tco(grow)]
    fn pinned(n: u32) -> std::pin::Pin<Box<u32>> {
        Box::pin(n)
    }

    assert_eq!(*pinned(7), 7);
}
