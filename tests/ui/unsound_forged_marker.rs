#![allow(non_camel_case_types)]

#[derive(Default)]
struct Impostor;

fn width<T>() -> usize {
    size_of::<T>()
}

enum width {}

impl width {
    fn __tco_marker() -> Impostor {
        Impostor
    }
}

#[tco::tco]
fn start() -> usize {
    width::<u8>()
}

fn main() {}
