mod raw {
    pub unsafe fn peek(at: *const u8) -> u8 {
        unsafe { *at }
    }
}

use raw::*;

#[tco::tco]
#[core::prelude::v1::test]
fn peek(_: *const u8) -> u8 {
    0
}

fn main() {}
