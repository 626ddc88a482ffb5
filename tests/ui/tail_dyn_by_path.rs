use tco::{tail, tco};

#[tco]
trait Step {
    fn step(&self);
}

#[tco]
fn run(machine: &dyn Step) {
    tail!(Step::step(machine))
}

fn main() {}
