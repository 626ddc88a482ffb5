mod raw {
    pub unsafe fn peek(at: *const u8) -> u8 {
        unsafe { *at }
    }
}

#[allow(unused_imports)]
use raw::*;

#[tco::tco]
#[core::prelude::v1::test]
fn peek(_: *const u8) -> u8 {
    0
}

use core::prelude::v1::test as rustfmt;

#[tco::tco]
#[rustfmt]
fn by_a_tool_name() {}

// Each would pass for safe, and run the function that the glob brings.
fn main() {
    let _ = (peek::__tco_find, peek::__tco_twin, by_a_tool_name::__tco_twin);
}
