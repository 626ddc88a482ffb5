#[tco::tco]
fn unfinished(text: &str, step: fn(&str) -> usize) -> usize {
    let length = text.;
    tco::tail!(step(text))
}

fn main() {}
