use tco::{tail, tco};

mod other {
    pub fn step(n: u32) -> u32 {
        n
    }
}

#[tco(local)]
fn step(n: u32) -> u32 {
    tail!(other::step(n))
}

macro_rules! define {
    () => {
        const fn hidden(n: u32) -> u32 {
            n
        }
    };
}

#[tco]
const fn hidden(n: u32) -> u32 {
    define!();
    hidden(n)
}

fn main() {}
