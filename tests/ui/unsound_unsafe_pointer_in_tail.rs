use tco::{tail, tco};

#[tco]
fn read(function: unsafe fn(*const u8) -> u8) -> u8 {
    tail!(function(std::ptr::null()))
}

fn main() {}
