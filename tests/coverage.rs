//! `scripts/line_coverage.py` checks that each marked line has the count that its comment says.

use tco::{tail, tco};

#[tco(grow)]
fn depth(text: &str) -> usize {
    if let Some(rest) = text.strip_prefix('(') {
        depth(rest) + 1 // runs
    } else if text.starts_with('[') {
        text.len() * 2 // never
    } else {
        text.len() // runs
    }
}

#[tco]
fn even(n: u32) -> Option<bool> {
    if n > 100 {
        return odd(n - 100); // never
    }
    let next = n.checked_sub(1)?; // runs
    odd(next) // runs
}

#[tco]
fn odd(n: u32) -> Option<bool> {
    if n > 100 {
        return Some(true); // never
    }
    tail!(even(n - 1)) // runs
}

struct Counter(u32);

#[tco]
impl Counter {
    fn up(&mut self, by: u32) -> u32 {
        self.0 += by; // runs
        if self.0 > 100 {
            self.0 = 0; // never
        }
        self.again(by) // runs
    }

    fn again(&mut self, by: u32) -> u32 {
        if self.0 < 3 {
            return self.up(by); // runs
        }
        self.0 // runs
    }
}

#[tco(deep)]
fn sum(n: u32) -> u32 {
    match n {
        0 => 0,              // runs
        100 => n * 2,        // never
        _ => n + sum(n - 1), // runs
    }
}

#[tco(grow)]
async fn doubled(n: u32) -> u32 {
    if n > 100 {
        return n; // never
    }
    n * 2 // runs
}

fn main() {
    use std::task::{Context, Poll, Waker};
    let polled = std::pin::pin!(doubled(1)).poll(&mut Context::from_waker(Waker::noop()));
    assert_eq!(
        (depth("(("), even(4), Counter(0).up(1), sum(2), polled),
        (2, None, 3, 3, Poll::Ready(2))
    );
}
