use tco::{tail, tco};

#[tco]
trait State {
    fn step(&self) -> u32;
}

#[tco]
impl State for &u32 {
    fn step(&self) -> u32 {
        **self
    }
}

#[tco]
fn start(state: &u32) -> u32 {
    tail!(state.step())
}

fn main() {}
