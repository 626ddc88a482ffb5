#![deny(warnings)]

use tco::tco;

#[deprecated]
fn old(n: u32) -> u32 {
    n
}

#[tco]
fn never_called(n: u32, unused: u32) -> u32 {
    if n == 0 {
        return old(n);
    }
    return never_called_either(n - 1);
    0
}

#[tco]
fn never_called_either(n: u32) -> u32 {
    unsafe { never_called(n, 0) }
}

fn main() {}
