use tco::tco;

#[tco]
trait Step {
    fn step(&self) -> u32;
}

struct Machine;

#[tco]
impl Step for Machine {
    fn step(&self) -> u32 {
        self.restart()
    }
}

#[tco]
impl Machine {
    fn restart(&self) -> u32 {
        self.step()
    }

    fn skip<const N: u32>(&self) -> u32 {
        self.resume()
    }

    fn resume(&self) -> u32 {
        self.skip::<1>()
    }
}

fn main() {}
