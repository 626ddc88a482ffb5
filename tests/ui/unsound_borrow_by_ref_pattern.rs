use tco::tco;

#[tco]
fn start((ref text, _): (String, u8)) -> usize {
    length(text)
}

#[tco]
fn length(text: &str) -> usize {
    text.len()
}

fn main() {}
