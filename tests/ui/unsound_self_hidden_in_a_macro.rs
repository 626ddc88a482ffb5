macro_rules! after_a_helper {
    (fn $name:ident; $value:expr) => {
        $value
    };
}

#[derive(Clone, Copy)]
struct Pair([u8; 2]);

impl Pair {
    #[tco::tco]
    fn first(self) -> u8 {
        read(after_a_helper!(fn helper; (&self.0)))
    }
}

#[tco::tco]
fn read(bytes: &[u8; 2]) -> u8 {
    tco::tail!(u8::clone(&bytes[0]))
}

fn main() {}
