//! Async recursion, beside `async-recursion` and `reblessive`. See `docs/performance.md`.

use std::hint::black_box;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

fn block_on<T>(future: impl Future<Output = T>) -> T {
    let mut future = pin!(future);
    loop {
        if let Poll::Ready(output) = future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return output;
        }
    }
}

async fn wait() {
    let mut has_waited = false;
    let poll = |_: &mut Context| {
        if std::mem::replace(&mut has_waited, true) { Poll::Ready(()) } else { Poll::Pending }
    };
    std::future::poll_fn(poll).await
}

macro_rules! by_attribute {
    ($name:ident #[$attribute:meta]) => {
        mod $name {
            #[$attribute]
            pub async fn waits(n: u64) -> u64 {
                crate::wait().await;
                if n == 0 { 0 } else { waits(n - 1).await + 1 }
            }

            #[$attribute]
            pub async fn fib(n: u64) -> u64 {
                if n < 2 { n } else { fib(n - 1).await + fib(n - 2).await }
            }

            #[$attribute]
            pub async fn joined(n: u64) -> u64 {
                if n == 0 {
                    return 1;
                }
                let (left, right) = tokio::join!(joined(n - 1), joined(n - 1));
                left + right
            }
        }
    };
}

by_attribute!(by_tco #[tco::tco(grow)]);
by_attribute!(by_async_recursion #[async_recursion::async_recursion]);

mod by_reblessive {
    use reblessive::tree::{Stk, TreeStack};

    pub async fn waits(n: u64) -> u64 {
        async fn inner(stack: &mut Stk, n: u64) -> u64 {
            crate::wait().await;
            if n == 0 { 0 } else { stack.run(|stack| inner(stack, n - 1)).await + 1 }
        }
        TreeStack::new().enter(|stack| inner(stack, n)).finish().await
    }

    pub async fn fib(n: u64) -> u64 {
        async fn inner(stack: &mut Stk, n: u64) -> u64 {
            if n < 2 {
                return n;
            }
            stack.run(|stack| inner(stack, n - 1)).await
                + stack.run(|stack| inner(stack, n - 2)).await
        }
        TreeStack::new().enter(|stack| inner(stack, n)).finish().await
    }
}

macro_rules! compare {
    ($workload:ident $sizes:tt, $expected:expr; $($by:ident)*) => {
        mod $workload {$(
            #[divan::bench(args = $sizes, max_time = 1)]
            fn $by(n: u64) {
                assert_eq!(crate::block_on(crate::$by::$workload(crate::black_box(n))), $expected(n));
            }
        )*}
    };
}

compare!(waits [10, 100, 10_000], |n| n; by_tco by_async_recursion by_reblessive);
compare!(fib [25], |_| 75_025; by_tco by_async_recursion by_reblessive);
compare!(joined [14], |n| 1u64 << n; by_tco by_async_recursion);

fn main() {
    divan::main();
}
