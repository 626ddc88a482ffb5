//! Each export counts to `depth` by another kind of recursion.

use tco::{tail, tco};

#[tco]
fn ping(left: u32, total: u32) -> u32 {
    if left == 0 {
        total
    } else {
        pong(left - 1, total)
    }
}

#[tco]
fn pong(left: u32, total: u32) -> u32 {
    ping(left, total + 1)
}

#[tco]
fn hop(left: u32, total: u32) -> u32 {
    let next: fn(u32, u32) -> u32 = std::hint::black_box(hop);
    if left == 0 {
        total
    } else {
        tail!(next(left - 1, total + 1))
    }
}

#[tco(deep)]
fn climb(left: u32) -> u32 {
    if left == 0 {
        0
    } else {
        std::hint::black_box(climb(left - 1)) + 1
    }
}

#[no_mangle]
extern "C" fn mutual(depth: u32) -> u32 {
    ping(depth, 0)
}

#[no_mangle]
extern "C" fn by_pointer(depth: u32) -> u32 {
    hop(depth, 0)
}

#[no_mangle]
extern "C" fn deep(depth: u32) -> u32 {
    climb(depth)
}

#[tco(grow)]
async fn climb_later(left: u32) -> u32 {
    if left == 0 {
        0
    } else {
        climb_later(left - 1).await + 1
    }
}

#[no_mangle]
extern "C" fn asynchronous(depth: u32) -> u32 {
    use std::future::Future;
    use std::task::{Context, Poll, Waker};
    match std::pin::pin!(climb_later(depth)).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(total) => total,
        Poll::Pending => 0,
    }
}
