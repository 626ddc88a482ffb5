//! Tasks that move between the workers of a Tokio runtime.

use std::hint::black_box;
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};

use tco::tco;
use tokio::runtime::{Builder, Runtime};
use tokio::task::{block_in_place, yield_now};

use crate::descent::deep_down;

const DEPTH: u32 = 10_000;

fn runtime() -> Runtime {
    Builder::new_multi_thread().worker_threads(4).thread_stack_size(256 << 10).build().unwrap()
}

#[test]
fn many_tasks_recurse_and_yield_deep_down() {
    #[tco(grow)]
    async fn count(n: u32) -> u32 {
        if n % 2_500 == 1 {
            yield_now().await;
        }
        if n == 0 { 0 } else { black_box(count(n - 1).await) + 1 }
    }
    let runtime = runtime();
    let tasks: Vec<_> = (0..12).map(|extra| runtime.spawn(count(DEPTH + extra))).collect();
    let counts = tasks.into_iter().map(|task| runtime.block_on(task).unwrap());
    assert!(counts.eq(DEPTH..DEPTH + 12));
}

#[tco(grow)]
async fn wait_for_ever(n: u32, token: Arc<()>, arrived: Sender<()>) {
    if n == 0 {
        arrived.send(()).unwrap();
        std::future::pending().await
    } else {
        wait_for_ever(n - 1, token.clone(), arrived).await
    }
}

#[test]
fn a_deep_task_is_dropped_by_abort_or_by_shutdown() {
    let (runtime, token, (arrived, arrivals)) = (runtime(), Arc::new(()), channel());
    let aborted = runtime.spawn(wait_for_ever(DEPTH, token.clone(), arrived.clone()));
    runtime.spawn(wait_for_ever(DEPTH, token.clone(), arrived));
    assert_eq!(arrivals.iter().take(2).count(), 2);
    aborted.abort();
    assert!(runtime.block_on(aborted).unwrap_err().is_cancelled());
    assert_eq!(Arc::strong_count(&token), DEPTH as usize + 2);
    drop(runtime);
    assert_eq!(Arc::strong_count(&token), 1);
}

#[test]
fn a_panic_on_a_segment_fails_only_its_task() {
    let runtime = runtime();
    let failing = runtime.spawn(async { deep_down::<()>(|| crate::support::fail()) });
    assert!(runtime.block_on(failing).unwrap_err().is_panic());
    assert_eq!(runtime.block_on(runtime.spawn(async { deep_down(|| 7) })).unwrap(), 7);
}

#[test]
fn a_worker_may_block_on_a_segment() {
    let runtime = runtime();
    let handle = runtime.handle().clone();
    let task = runtime.spawn(async move {
        deep_down(|| block_in_place(|| handle.block_on(handle.spawn(async { deep_down(|| 7) }))))
    });
    assert_eq!(runtime.block_on(task).unwrap().unwrap(), 7);
}
