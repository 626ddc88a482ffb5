use tco::{Handler, handler, tail, tco};

#[tco]
unsafe fn trusts(at: *const u8) -> u8 {
    unsafe { *at }
}

#[tco]
fn keeps(text: &'static str) -> &'static str {
    text
}

const SAFE: Handler<fn(*const u8) -> u8> = handler!(trusts);
const OTHER_ARGUMENT: Handler<fn(u64) -> &'static str> = handler!(keeps);
const ANY_LIFETIME: Handler<fn(&str) -> &'static str> = handler!(keeps);

#[tco]
fn needs_no_block(next: Handler<unsafe fn(*const u8) -> u8>) -> u8 {
    tail!(next(std::ptr::null()))
}

fn replaces_the_pointer(next: &mut Handler<fn(u8) -> u8>) {
    **next = |byte| byte;
}

fn main() {}
