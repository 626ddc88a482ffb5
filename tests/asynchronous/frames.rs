//! A directly awaited call takes no stack, on any target.

use std::pin::Pin;

use tco::tco;

use crate::executor::{pause, poll_once, run};
use crate::support::{DEEP, Log, fail, fails, small_stack};

#[test]
fn each_level_may_wait_and_lend_its_locals() {
    #[tco(grow)]
    async fn depth(n: u32, above: &u32) -> u32 {
        pause().await;
        let here = above + 1;
        if n == 0 { here } else { depth(n - 1, &here).await.max(here) }
    }
    assert_eq!(small_stack(|| run(depth(DEEP, &0))), (DEEP + 1, DEEP + 1));
}

#[test]
fn methods_of_a_trait_impl_and_of_other_types_share_the_frames() {
    trait Visit {
        async fn visit(&self, n: u32) -> u32;
    }
    struct Tree;
    struct Helper;
    #[tco(mixed)]
    impl Visit for Tree {
        async fn visit(&self, n: u32) -> u32 {
            if n == 0 { 0 } else { Helper.below(self, n).await + 1 }
        }
    }
    impl Helper {
        #[tco(deep)]
        async fn below(&self, tree: &Tree, n: u32) -> u32 {
            tree.visit(n - 1).await + 1
        }
    }
    assert_eq!(small_stack(|| run(Tree.visit(DEEP))).0, 2 * DEEP);
}

#[test]
fn cancellation_drops_innermost_first_and_goes_on_after_a_panic() {
    struct Bomb(bool);
    impl Drop for Bomb {
        fn drop(&mut self) {
            if self.0 {
                fail()
            }
        }
    }
    #[tco(grow)]
    async fn nest(log: &Log, names: &[&'static str]) {
        let [name, rest @ ..] = names else { return pause().await };
        let _held = (log.noisy(name), Bomb(*name == "b"));
        nest(log, rest).await
    }
    let log = Log::default();
    let mut future = Box::pin(nest(&log, &["a", "b", "c"]));
    assert!(poll_once(future.as_mut()).is_pending());
    assert!(fails(|| drop(future)));
    assert_eq!(log.take(), "-c -b -a");
}

#[test]
fn under_send_a_function_may_box_itself_as_send() {
    #[tco(grow, send)]
    async fn walk(n: u32) -> u32 {
        let Some(below) = n.checked_sub(1) else { return 0 };
        let task: Pin<Box<dyn Future<Output = u32> + Send>> = Box::pin(walk(below));
        task.await + 1
    }
    assert_eq!(run(walk(4)).0, 4);
}

#[test]
fn a_function_may_never_return_and_may_be_passed_as_a_closure() {
    #[tco(grow)]
    async fn stop() -> ! {
        fail()
    }
    #[tco(grow)]
    async fn length(text: &str) -> usize {
        text.len()
    }
    async fn apply(function: impl AsyncFn(&str) -> usize) -> usize {
        function(&String::from("abc")).await
    }
    assert!(fails(|| run(stop()).0));
    assert_eq!(run(apply(length)).0, 3);
}

#[test]
fn recursion_that_never_ends_names_the_function() {
    #[tco(grow)]
    async fn climb() -> usize {
        let ballast = std::mem::MaybeUninit::<[u8; 16 << 10]>::uninit();
        climb().await + size_of_val(std::hint::black_box(&ballast))
    }
    let panic = std::panic::catch_unwind(|| run(climb())).unwrap_err();
    assert!(panic.downcast_ref::<String>().unwrap().contains("1 GiB at `climb`"));
}
