use tco::tco;

#[tco]
fn start(text: &str) -> usize {
    let _ = __tco_inside.finish([0u8; 4096]);
    length(text)
}

#[tco]
fn length(text: &str) -> usize {
    text.len()
}

fn main() {}
