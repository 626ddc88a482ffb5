#[tco::tco]
struct Machine;

trait Step {
    #[tco::tco]
    fn step(&self, machine: Machine);
}

fn main() {}
