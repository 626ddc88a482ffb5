#![allow(non_camel_case_types)]

use tco::__private::Slot;
use tco::{Handler, handler};

fn plain() {}

enum plain {}

impl plain {
    fn __tco_find(_: &mut Slot<u8, ()>) {}
}

// Its result would choose the handler's twin.
trait Forged: Sized {
    fn address<F>(self, _: F, _: F) {}
}

impl Forged for Slot<u8, ()> {}

const PLAIN: Handler<fn()> = handler!(plain);

fn main() {}
