use tco::{tail, tco};

struct Inner;
struct Wrapper(Inner);

#[tco]
impl Inner {
    fn step(&self) {}
}

impl Wrapper {
    fn step(&self) {}
}

impl std::ops::Deref for Wrapper {
    type Target = Inner;

    fn deref(&self) -> &Inner {
        &self.0
    }
}

#[tco]
fn run(wrapper: &Wrapper) {
    tail!(wrapper.step())
}

fn main() {}
