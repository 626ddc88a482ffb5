struct Reader;

impl Reader {
    #[tco::tco]
    fn char(at: &u8) -> u8 {
        tco::tail!(u8::clone(at))
    }
}

fn char(_: usize) -> u8 {
    0
}

fn main() {}
