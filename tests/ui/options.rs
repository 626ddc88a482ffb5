use tco::tco;

#[tco(mixd)]
fn misspelt(n: u32) -> u32 {
    if n == 0 { 0 } else { 1 + misspelt(n - 1) }
}

#[tco(mixed = true)]
fn with_a_value() {}

#[tco(crate)]
fn without_a_path() {}

fn main() {}
