//! Each export goes to `depth` by another kind of recursion, or stops before the stack ends.

use std::iter::Peekable;
use std::str::Bytes;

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

#[tco(grow)]
enum Value {
    Digit(u8),
    List(Vec<Value>),
}

#[derive(Debug, PartialEq)]
enum Error {
    Syntax,
    TooDeep,
}

#[tco(grow)]
fn value(text: &mut Peekable<Bytes>) -> Result<Value, Error> {
    if tco::remaining_stack().expect("wasm has an estimate") < 32 << 10 {
        return Err(Error::TooDeep);
    }
    match text.next().ok_or(Error::Syntax)? {
        b'[' => list(text),
        digit => Ok(Value::Digit(digit - b'0')),
    }
}

#[inline(never)]
fn list(text: &mut Peekable<Bytes>) -> Result<Value, Error> {
    let mut items = Vec::new();
    while text.next_if_eq(&b']').is_none() {
        items.push(value(text)?);
    }
    Ok(Value::List(items))
}

/// The depth of the digit that was parsed, or 0 if the input is too deep.
#[no_mangle]
extern "C" fn parse(depth: usize) -> usize {
    let text = "[".repeat(depth) + "7" + &"]".repeat(depth);
    match value(&mut text.bytes().peekable()) {
        Ok(tree) => depth_of(&tree),
        Err(error) => usize::from(error != Error::TooDeep),
    }
}

fn depth_of(mut tree: &Value) -> usize {
    let mut depth = 0;
    while let Value::List(items) = tree {
        (tree, depth) = (&items[0], depth + 1);
    }
    assert!(matches!(tree, Value::Digit(7)));
    depth
}

/// It needs no stack in linear memory when it is optimised, so only the count of calls can stop it.
#[tco(grow)]
#[no_mangle]
extern "C" fn levels_until_low() -> u32 {
    #[inline(never)]
    #[tco(skip)]
    fn is_low() -> bool {
        tco::remaining_stack() < Some(32 << 10)
    }
    if is_low() {
        0
    } else {
        levels_until_low().rotate_left(1) | 1
    }
}

#[no_mangle]
extern "C" fn dropped(depth: usize) -> usize {
    depth_of(&(0..depth).fold(Value::Digit(7), |inner, _| Value::List(vec![inner])))
}
