use tco::{tail, tco};

#[tco]
trait State {
    fn step(&self) -> u32;
}

#[tco]
fn start(state: Box<dyn State>) -> u32 {
    tail!(state.step())
}

fn main() {}
