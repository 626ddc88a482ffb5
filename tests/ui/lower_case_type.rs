use std::ffi::c_int;

#[tco::tco]
fn magnitude(n: c_int) -> c_int {
    c_int::abs(n)
}

fn main() {}
