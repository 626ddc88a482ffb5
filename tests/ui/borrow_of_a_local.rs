use tco::tco;

#[tco]
fn shorten(text: &str) -> usize {
    let shorter = text.replace("ab", "");
    if shorter == text { text.len() } else { shorten(&shorter) }
}

#[tco]
fn start(n: u32) -> Option<usize> {
    let text = n.checked_add(1)?.to_string();
    finish(&text)
}

#[tco]
fn finish(text: &str) -> Option<usize> {
    text.find('1')
}

fn main() {}
