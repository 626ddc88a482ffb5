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

fn main() {}
