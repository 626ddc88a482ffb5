use tco::tco;

#[tco(drop_early)]
fn start(n: u32) -> usize {
    length(&n.to_string())
}

#[tco]
fn length(text: &str) -> usize {
    tco::tail!(str::len(text))
}

fn main() {}
