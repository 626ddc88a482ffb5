use tco::{tail, tco};

#[tco]
fn start(next: fn(&str) -> Option<usize>, text: Option<String>) -> Option<usize> {
    let text = text?;
    tail!(next(&text))
}

fn main() {}
