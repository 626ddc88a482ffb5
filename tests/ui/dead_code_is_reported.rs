#![deny(dead_code)]

use tco::tco;

#[tco]
fn ping(n: u32) {
    pong(n)
}

#[tco]
fn pong(n: u32) {
    ping(n)
}

pub struct Machine;

#[tco(deep)]
impl Machine {
    fn depth(&self, n: u32) -> u32 {
        if n == 0 { 0 } else { 1 + self.depth(n - 1) }
    }
}

fn main() {
    let _ = Machine;
}
