#[tco::tco]
struct Machine;

trait Step {
    #[tco::tco]
    fn step(&self, machine: Machine);
}

trait Limit {
    #[tco::tco]
    const LIMIT: u32;
}

#[tco::tco]
#[path = "../support/mod.rs"]
mod in_another_file;

fn main() {}
