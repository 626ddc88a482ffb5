//! Two methods that call each other ten million times, with no marker at the calls.

use tco::tco;

struct Example;

impl Example {
    #[tco]
    fn even(&self, n: i64) -> bool {
        if n == 0 { true } else { self.odd(n - n.signum()) }
    }

    #[tco]
    fn odd(&self, n: i64) -> bool {
        if n == 0 { false } else { self.even(n - n.signum()) }
    }
}

fn main() {
    for n in [10_000_000, -10_000_001] {
        println!("{n} is {}", if Example.even(n) { "even" } else { "odd" });
    }
}
