struct Name(String);

#[tco::tco]
impl Name {
    fn elided(&self, other: &Name, n: u32) -> &str {
        if n == 0 { &self.0 } else { Self::elided(other, other, n - 1) }
    }

    fn named<'_a>(&'_a self, other: &Name, out: &mut &'_a str, n: u32) {
        if n == 0 { *out = &self.0 } else { Self::named(other, other, out, n - 1) }
    }
}

fn main() {}
