use tco::{tail, tco};

trait Unannotated {
    fn step(&self) -> u32;
}

#[tco]
fn run(state: &dyn Unannotated) -> u32 {
    tail!(Unannotated::step(state))
}

#[tco]
trait Convert<T> {
    fn convert(&self) -> u32;
}

trait Both: Convert<u8> + Convert<u16> {}

#[tco]
fn pick(value: &dyn Both) -> u32 {
    tail!(Convert::<u8>::convert(value))
}

#[tco]
trait Annotated: Unannotated {
    fn step(&self) -> u32;
}

#[tco]
fn past_a_namesake(state: &dyn Annotated) -> u32 {
    tail!(Unannotated::step(state))
}

fn main() {}
