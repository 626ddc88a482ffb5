struct Empty;

fn nothing() -> Option<()> {
    None
}

impl Iterator for Empty {
    type Item = ();

    #[tco::tco]
    fn next(&mut self) -> Option<()> {
        nothing()
    }
}

fn main() {}
