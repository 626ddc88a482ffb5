use tco::{tail, tco};

macro_rules! next {
    ($call:expr) => {
        return tail!($call)
    };
}

fn length(text: &str) -> usize {
    text.len()
}

unsafe fn trusts(text: &str) -> usize {
    text.len()
}

#[tco]
fn lends_a_local(text: &str) -> usize {
    let copy = text.to_owned();
    next!(length(&copy))
}

#[tco]
fn needs_no_block(text: &str) -> usize {
    next!(trusts(text))
}

#[tco]
fn points_to_a_local(at: *const u8) -> bool {
    let byte = u8::from(at.is_null());
    next!(points_to_a_local(&byte))
}

fn main() {}
