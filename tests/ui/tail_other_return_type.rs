#[tco::tco]
fn run(step: fn() -> u32) {
    tco::tail!(step());
}

fn main() {}
