use tco::__private::{Borrowed, Done, Safe, Sealed};

#[tco::tco]
trait State {
    fn step(&self) -> u32;
}

impl State for () {
    fn step(&self) -> u32 {
        0
    }

    fn __tco_call_step(&self, flag: Sealed<Safe>) -> (Done<u32>, Borrowed<'_>) {
        (flag.open().finish(0), Borrowed::NEW)
    }
}

fn main() {}
