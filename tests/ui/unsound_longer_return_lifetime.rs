use tco::{tail, tco};

#[tco]
fn extend<'a>(same: fn(&'a str) -> &'a str, text: &'a str) -> &'static str {
    tail!(same(text))
}

fn main() {}
