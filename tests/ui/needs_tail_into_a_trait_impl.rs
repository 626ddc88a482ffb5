use tco::tco;

#[tco]
mod group {
    pub struct Machine;

    pub trait Step<T> {
        fn step(&self, input: T) -> u32;
    }

    impl Step<u8> for Machine {
        fn step(&self, _: u8) -> u32 {
            self.restart()
        }
    }

    impl Machine {
        fn restart(&self) -> u32 {
            self.step(0)
        }
    }
}

fn main() {}
