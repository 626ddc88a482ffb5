#[tco::tco]
fn length(n: u32) -> u32 {
    if n == 0 { 0 } else { crate::length(n - 1) + 1 }
}

fn main() {}
