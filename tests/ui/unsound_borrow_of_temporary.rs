use tco::tco;

#[tco]
fn start(n: u32) -> usize {
    length(&n.to_string())
}

#[tco]
fn length(text: &str) -> usize {
    text.len()
}

fn main() {}
