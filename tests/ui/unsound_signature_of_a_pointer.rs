use tco::{Handler, handler, tail, tco};

#[tco]
extern "C" fn foreign(n: u32) -> u32 {
    tail!(u32::isqrt(n))
}

const OTHER_ABI: Handler<fn(u32) -> u32> = handler!(foreign);

#[tco]
fn result_is_coerced(next: extern "C" fn(&'static [u8; 2]) -> &'static [u8; 2]) -> &'static [u8] {
    tail!(next(&[1, 2]))
}

#[tco]
fn needs_no_block(next: unsafe extern "C" fn(u32) -> u32) -> u32 {
    tail!(next(1))
}

#[tco]
fn lends_a_local(next: extern "C" fn(&u32) -> u32) -> u32 {
    let local = &mut 0;
    tail!(next(&*local))
}

#[tco]
fn lives_longer<'a>(next: extern "C" fn(&'a u32) -> &'a u32, short: &'a u32) -> &'static u32 {
    tail!(next(short))
}

fn main() {}
