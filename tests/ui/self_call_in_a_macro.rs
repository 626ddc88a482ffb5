#[tco::tco]
fn count(n: u32) -> u32 {
    macro_rules! again {
        ($n:expr) => {
            return count($n)
        };
    }
    if n > 0 {
        again!(n - 1);
    }
    0
}

struct Counter;

macro_rules! later {
    (first this then that => $call:expr) => {
        $call
    };
}

impl Counter {
    #[tco::tco]
    fn by_path(n: u32) -> u32 {
        if n == 0 { 0 } else { later!(first this then that => Self::by_path(n - 1)) }
    }
}

fn main() {}
