#[tco::tco]
fn start(n: u32) -> u32 {
    finsh(n)
}

fn main() {}
