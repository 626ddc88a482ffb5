use tco::__private::{Cx, Done, Safe};

#[tco::tco]
trait State {
    fn step(&self) -> u32;
}

impl State for () {
    fn step(&self) -> u32 {
        0
    }

    fn __tco_call_step(&self, cx: Cx<Safe>) -> Done<u32> {
        cx.inside().finish(0)
    }
}

fn main() {}
