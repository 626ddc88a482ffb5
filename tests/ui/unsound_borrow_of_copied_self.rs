use tco::tco;

#[derive(Clone, Copy)]
struct Word([u8; 8]);

#[tco]
impl Word {
    fn start(self) -> u8 {
        first(&self.0)
    }
}

#[tco]
fn first(bytes: &[u8; 8]) -> u8 {
    tco::tail!(u8::clone(&bytes[0]))
}

fn main() {}
