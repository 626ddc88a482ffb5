use tco::tco;

#[tco]
fn wrong_argument(n: u32) -> u32 {
    if n == 0 { 0 } else { wrong_argument("one") }
}

#[tco]
fn missing_unsafe(at: *const u32) -> u32 {
    if at.is_null() { wrong_argument(0) } else { *at }
}

#[tco]
fn missing_value(n: u32) -> u32 {
    if n == 0 {
        return;
    }
    missing_value(n - 1)
}

fn main() {}
