use tco_macros::tco_with_heap_frames as tco;

macro_rules! never_polled {
    ($call:expr) => {
        std::mem::forget(async { $call })
    };
}

#[tco(deep)]
fn depth(n: u32) -> u32 {
    never_polled!(depth(n - 1));
    n
}

fn main() {}
