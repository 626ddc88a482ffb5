//! A threaded interpreter. Its dispatch goes through `Handler`, so it needs no `std`.

use jumps::{handler, tail, tco, Handler};

/// Runs the instruction before the given position, and all that follow.
pub type Op = Handler<fn(&mut Machine, usize) -> Option<u32>>;

pub struct Machine<'a> {
    pub code: &'a [Op],
    pub laps: u32,
    pub total: u32,
}

pub const ADD_TWO: Op = handler!(add::<2>);
pub const REPEAT: Op = handler!(repeat);
pub const HALT: Op = handler!(halt);

/// Adds 3 in each lap.
pub static PROGRAM: [Op; 4] = [handler!(add::<1>), ADD_TWO, REPEAT, HALT];

/// Returns `None` if the code has no end, or the total overflows.
pub fn run(code: &[Op], laps: u32) -> Option<u32> {
    code.first()?(&mut Machine { code, laps, total: 0 }, 1)
}

macro_rules! next {
    ($machine:ident, $at:expr) => {
        tail!($machine.code.get($at)?($machine, $at + 1))
    };
}

#[tco(crate = jumps)]
#[rustfmt::skip]
pub fn add<const N: u32>(machine: &mut Machine, at: usize) -> Option<u32> {
    machine.total = machine.total.checked_add(N)?;
    next!(machine, at)
}

#[tco(crate = jumps)]
fn repeat(machine: &mut Machine, at: usize) -> Option<u32> {
    machine.laps -= 1;
    let at = if machine.laps == 0 { at } else { 0 };
    tail!(machine.code.get(at)?(machine, at + 1))
}

fn halt(machine: &mut Machine, _: usize) -> Option<u32> {
    Some(machine.total)
}
