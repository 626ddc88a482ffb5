struct Math;

impl Math {
    #[tco::tco]
    fn gcd(a: u32, b: u32) -> u32 {
        if b == 0 { a } else { Math::gcd(b, a % b) }
    }
}

fn main() {}
