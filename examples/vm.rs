//! A threaded-code machine with calls and errors: each instruction jumps to the next.
//!
//! To add an instruction, write its function and name it in a program.

use tco::{Handler, handler, tail, tco};

#[derive(Debug)]
enum Trap {
    EmptyStack,
    BadJump,
    Arithmetic,
    TooManyCalls,
}

type Outcome = Result<i64, Trap>;

/// Takes the machine, the instruction's operand, the next position and the top of the stack.
type Op = Handler<fn(&mut Vm, i64, usize, i64) -> Outcome>;

struct Vm<'a> {
    code: &'a [(Op, i64)],
    /// The stack below its top.
    stack: Vec<i64>,
    return_addresses: Vec<usize>,
}

impl Vm<'_> {
    fn pop(&mut self) -> Outcome {
        self.stack.pop().ok_or(Trap::EmptyStack)
    }
}

/// Goes to the instruction at `$pc`.
macro_rules! next {
    ($vm:ident, $pc:expr, $top:expr) => {{
        let (pc, top) = ($pc, $top);
        let &(op, operand) = $vm.code.get(pc).ok_or(Trap::BadJump)?;
        tail!(op($vm, operand, pc + 1, top))
    }};
}

#[tco]
fn push(vm: &mut Vm, value: i64, pc: usize, top: i64) -> Outcome {
    vm.stack.push(top);
    next!(vm, pc, value)
}

#[tco]
fn duplicate(vm: &mut Vm, _: i64, pc: usize, top: i64) -> Outcome {
    vm.stack.push(top);
    next!(vm, pc, top)
}

#[tco]
fn arithmetic<const OPERATOR: char>(vm: &mut Vm, _: i64, pc: usize, right: i64) -> Outcome {
    let left = vm.pop()?;
    let result = match OPERATOR {
        '+' => left.checked_add(right),
        '-' => left.checked_sub(right),
        _ => left.checked_div(right),
    };
    next!(vm, pc, result.ok_or(Trap::Arithmetic)?)
}

#[tco]
fn jump_if_zero(vm: &mut Vm, target: i64, pc: usize, top: i64) -> Outcome {
    next!(vm, if top == 0 { target as usize } else { pc }, top)
}

#[tco]
fn call(vm: &mut Vm, target: i64, pc: usize, top: i64) -> Outcome {
    if vm.return_addresses.len() == 2_000_000 {
        return Err(Trap::TooManyCalls);
    }
    vm.return_addresses.push(pc);
    next!(vm, target as usize, top)
}

/// Ends the program if there is no caller.
#[tco]
fn leave(vm: &mut Vm, _: i64, _: usize, top: i64) -> Outcome {
    match vm.return_addresses.pop() {
        Some(pc) => next!(vm, pc, top),
        None => Ok(top),
    }
}

/// `f(n) = if n == 0 { 0 } else { n + f(n - 1) }`
static TRIANGLE: [(Op, i64); 7] = [
    (handler!(jump_if_zero), 6),
    (handler!(duplicate), 0),
    (handler!(push), 1),
    (handler!(arithmetic::<'-'>), 0),
    (handler!(call), 0),
    (handler!(arithmetic::<'+'>), 0),
    (handler!(leave), 0),
];

static DIVIDE_BY_ZERO: [(Op, i64); 2] = [(handler!(push), 0), (handler!(arithmetic::<'/'>), 0)];

#[tco]
fn start(vm: &mut Vm, _: i64, pc: usize, top: i64) -> Outcome {
    next!(vm, pc, top)
}

fn run(code: &[(Op, i64)], argument: i64) -> Outcome {
    start(&mut Vm { code, stack: Vec::new(), return_addresses: Vec::new() }, 0, 0, argument)
}

fn main() {
    println!("1 + 2 + .. + 1000000: {:?}", run(&TRIANGLE, 1_000_000));
    println!("counting down from -1: {:?}", run(&TRIANGLE, -1));
    println!("1 / 0: {:?}", run(&DIVIDE_BY_ZERO, 1));
}
