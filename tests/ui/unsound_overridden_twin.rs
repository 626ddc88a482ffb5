use tco::__private::{Done, Safe, Sealed, Witness};

#[tco::tco]
trait State {
    fn step(&self) -> u32;
}

impl State for () {
    fn step(&self) -> u32 {
        0
    }

    fn __tco_call_step(&self, flag: Sealed<Safe>) -> (Done<u32>, Witness<&()>) {
        (flag.open().finish(0), Witness::unknown())
    }
}

fn main() {}
