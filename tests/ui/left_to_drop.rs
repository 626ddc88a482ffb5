use tco::tco;

struct Guard;

impl Drop for Guard {
    fn drop(&mut self) {}
}

impl Guard {
    fn get(&self) -> u32 {
        0
    }

    #[tco]
    fn owned(self, n: u32) -> u32 {
        if n == 0 { 0 } else { Guard.owned(n - 1) }
    }
}

macro_rules! hold {
    () => {
        let _guard = Guard;
    };
}

#[tco]
fn parameter(_guard: Guard, n: u32) {
    parameter(Guard, n - 1)
}

#[tco]
fn hidden_by_another(n: u32) {
    let value = Guard;
    let value = value.get();
    hidden_by_another(n - value)
}

#[tco]
fn moved_on_one_path(n: u32) {
    let guard = Guard;
    if n == 0 {
        drop(guard);
    }
    moved_on_one_path(n - 1)
}

#[tco]
fn in_an_argument(n: u32) {
    in_an_argument(n - Guard.get())
}

#[tco]
fn in_a_scrutinee(n: u32) {
    match Guard.get() {
        0 => {}
        _ => in_a_scrutinee(n - 1),
    }
}

#[tco]
fn in_a_loop(n: u32) {
    for step in vec![1] {
        return in_a_loop(n - step);
    }
}

#[tco]
fn by_a_macro(n: u32) {
    hold!();
    by_a_macro(n - 1)
}

#[tco]
fn generic<T: Clone>(value: T) {
    generic(value.clone())
}

fn main() {}
