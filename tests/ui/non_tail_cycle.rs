#[tco::tco]
mod grammar {
    pub fn sum(n: u32) -> u32 {
        product(n)
    }

    fn product(n: u32) -> u32 {
        atom(n)
    }

    fn atom(n: u32) -> u32 {
        if n == 0 { 0 } else { 1 + sum(n - 1) }
    }
}

fn main() {}
