#[tco::tco]
fn length(items: &[u8]) -> usize {
    if items.is_empty() { 0 } else { 1 + length(&items[1..]) }
}

fn main() {}
