use tco::{tail, tco};

macro_rules! any {
    ($($token:tt)*) => {};
}

macro_rules! next {
    ($n:expr) => {
        tail!(beside_a_dispatch($n))
    };
}

#[tco]
fn beside_a_dispatch(n: u32) -> u32 {
    let below = beside_a_dispatch(n);
    next!(below)
}

#[tco]
fn in_the_callee(n: u32) -> u32 {
    [u32::count_ones][in_the_callee(n) as usize](n)
}

#[tco]
fn in_a_log(_n: u32) {
    any!("{}", in_a_log(_n));
    println!();
}

#[tco]
fn after_a_macro(n: u32) -> u32 {
    any!(after_a_macro(n));
    n
}

#[tco]
fn among_tokens(n: u32) -> u32 {
    any!(=> n, among_tokens(n); n => among_tokens(n); vec![among_tokens(n)]);
    n
}

fn pinned<F>(future: F) -> std::pin::Pin<Box<F>> {
    Box::pin(future)
}

#[tco]
async fn passed(n: u32) -> u32 {
    pinned(passed(n)).await
}

struct Node;

#[tco]
impl Node {
    fn by_receiver(&self) {
        any!(=> self.by_receiver());
    }

    fn by_path(&self) {
        any!(=> 1 + 2 + Self::by_path(self));
    }
}

fn main() {}
