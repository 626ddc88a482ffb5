#![allow(non_camel_case_types)]

use tco::__private::FoundTwin;
use tco::{Handler, handler};

fn plain() {}

enum plain {}

impl plain {
    fn __tco_find(_: &mut FoundTwin<u8, ()>) {}
}

// Its result would choose the handler's twin.
trait Forged: Sized {
    fn address<F>(self, _: F, _: F) {}
}

impl Forged for FoundTwin<u8, ()> {}

const PLAIN: Handler<fn()> = handler!(plain);

fn main() {}
