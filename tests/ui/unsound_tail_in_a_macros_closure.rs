use tco::{tail, tco};

macro_rules! later {
    ($call:expr) => {
        (|| tail!($call))()
    };
}

#[tco]
fn again(n: u32) -> u32 {
    later!(again(n))
}

fn main() {}
