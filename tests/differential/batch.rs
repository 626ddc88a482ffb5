//! Which programs share a file, and how it is compiled. The seed alone decides, so that a failure
//! can be run again by itself.

pub const PROGRAMS_PER_BATCH: u64 = 40;

#[derive(Clone, Copy, Debug)]
pub struct Batch {
    pub edition: u32,
    /// The stack cannot grow, so `deep` uses heap frames.
    pub is_portable: bool,
}

impl Batch {
    pub fn of(seed: u64) -> Self {
        let number = seed / PROGRAMS_PER_BATCH;
        Batch {
            edition: if number % 2 == 0 { 2021 } else { 2024 },
            is_portable: number % 3 == 2 || !tco::STACK_GROWS,
        }
    }
}
