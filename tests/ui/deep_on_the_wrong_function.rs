use tco_macros::tco_with_heap_frames as tco;

#[tco(deep)]
const fn sum(n: u32) -> u32 {
    if n == 0 { 0 } else { n + sum(n - 1) }
}

struct Countdown(u32);

#[tco(deep)]
impl Iterator for Countdown {
    type Item = u32;

    fn next(&mut self) -> Option<u32> {
        self.0 = self.0.checked_sub(1)?;
        Some(self.next()? + 1)
    }
}

#[tco(deep)]
mod in_a_module {
    pub struct List(Option<Box<List>>);

    impl Clone for List {
        fn clone(&self) -> Self {
            List(self.0.clone())
        }
    }
}

struct Alone(Option<Box<Alone>>);

impl Drop for Alone {
    #[tco(deep)]
    fn drop(&mut self) {
        self.0 = None;
    }
}

impl Clone for Alone {
    #[tco(deep)]
    fn clone(&self) -> Self {
        Alone(self.0.clone())
    }
}

fn main() {}
