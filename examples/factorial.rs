//! 10,000 factorial, with an accumulator that is moved from call to call.

use num_bigint::BigUint;
use tco::tco;

#[tco]
fn factorial(n: u32, product: BigUint) -> BigUint {
    if n == 0 { product } else { factorial(n - 1, product * n) }
}

fn main() {
    let digits = factorial(10_000, BigUint::from(1u32)).to_string();
    println!("10000! has {} digits and starts {}", digits.len(), &digits[..20]);
}
