use std::ptr::{self, NonNull};
use std::sync::Mutex;

use tco::tco;

struct Pair {
    at: *const u8,
}

struct Text {
    bytes: Vec<u8>,
}

#[tco]
fn takes<T>(_: T) {
    tco::tail!(main())
}

#[tco]
fn wrapped(way: u8, text: Text, boxed: Box<[u8; 1]>, other: Vec<u8>) {
    let typed: *const u8 = &way;
    let cast = &way as *const u8;
    match way {
        0 => takes((typed, 0)),
        1 => takes([cast]),
        2 => takes(Pair { at: text.bytes.as_ptr() }),
        3 => takes((*boxed).as_ptr()),
        4 => takes(other.clone().as_ptr()),
        _ => takes(vec![way].as_ptr()),
    }
}

#[tco]
fn by_a_function(way: u8) {
    let (first, second) = (way, way);
    let by_ptr = ptr::from_ref(&first);
    let by_non_null = NonNull::from(&second);
    if way == 0 { takes(by_ptr) } else { takes(by_non_null) }
}

#[tco]
#[allow(unused_parens)]
fn to_a_reference_or_an_element(lent: &u8, bytes: [u8; 2]) {
    let (to_lent, to_first);
    to_lent = &lent as (*const &u8);
    to_first = &bytes[0] as *const u8;
    if *lent == 0 { takes(to_lent) } else { takes(to_first) }
}

#[tco]
fn with_two<T, U>(_: T, _: U) {
    tco::tail!(main())
}

#[tco]
fn beside_another_owner(bytes: Vec<u8>, other: Vec<u8>) {
    with_two(bytes.as_ptr(), other)
}

#[tco]
fn only_the_last_of_a_name(lock: &Mutex<()>) {
    let _held = 0;
    let _held = lock.lock();
    takes(0)
}

fn main() {}
