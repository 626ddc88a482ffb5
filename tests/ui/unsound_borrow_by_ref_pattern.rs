use tco::tco;

#[tco(drop_early)]
fn start((ref text, _): (String, u8)) -> usize {
    length(text)
}

#[tco]
fn length(text: &str) -> usize {
    tco::tail!(str::len(text))
}

fn main() {}
