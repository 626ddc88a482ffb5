//! A threaded-code stack machine: each handler jumps to the next through a table.
//!
//! To add an instruction, add its `Op`, write its handler, and list it in `HANDLERS`.

use tco::{tail, tco};

#[derive(Clone, Copy)]
enum Op {
    Push,
    Load,
    Store,
    Add,
    JumpUnlessZero,
    Halt,
}

/// In the order of `Op`.
static HANDLERS: [fn(&mut Vm, i64) -> Outcome; 6] =
    [push, load, store, add, jump_unless_zero, halt];

type Outcome = Result<i64, &'static str>;

struct Vm<'a> {
    code: &'a [(Op, i64)],
    pc: usize,
    stack: Vec<i64>,
    variables: [i64; 4],
}

impl Vm<'_> {
    fn pop(&mut self) -> Outcome {
        self.stack.pop().ok_or("the stack is empty")
    }

    fn variable(&mut self, index: i64) -> Result<&mut i64, &'static str> {
        self.variables.get_mut(index as usize).ok_or("no such variable")
    }
}

#[tco]
#[inline(always)]
fn dispatch(vm: &mut Vm) -> Outcome {
    let &(op, operand) = vm.code.get(vm.pc).ok_or("ran past the end")?;
    vm.pc += 1;
    tail!(HANDLERS[op as usize](vm, operand))
}

#[tco]
fn push(vm: &mut Vm, value: i64) -> Outcome {
    vm.stack.push(value);
    dispatch(vm)
}

#[tco]
fn load(vm: &mut Vm, index: i64) -> Outcome {
    let value = *vm.variable(index)?;
    push(vm, value)
}

#[tco]
fn store(vm: &mut Vm, index: i64) -> Outcome {
    *vm.variable(index)? = vm.pop()?;
    dispatch(vm)
}

#[tco]
fn add(vm: &mut Vm, _: i64) -> Outcome {
    let sum = vm.pop()?.checked_add(vm.pop()?).ok_or("overflow")?;
    push(vm, sum)
}

#[tco]
fn jump_unless_zero(vm: &mut Vm, target: i64) -> Outcome {
    if vm.pop()? != 0 {
        vm.pc = target as usize;
    }
    dispatch(vm)
}

#[tco]
fn halt(vm: &mut Vm, _: i64) -> Outcome {
    vm.pop()
}

fn main() {
    use Op::*;
    let (n, sum) = (0, 1);
    #[rustfmt::skip]
    let code = [
        (Push, 1_000_000), (Store, n),
        (Load, sum), (Load, n), (Add, 0), (Store, sum), // sum += n
        (Load, n), (Push, -1), (Add, 0), (Store, n),    // n -= 1
        (Load, n), (JumpUnlessZero, 2),
        (Load, sum), (Halt, 0),
    ];
    let mut vm = Vm { code: &code, pc: 0, stack: Vec::new(), variables: [0; 4] };
    println!("1 + 2 + .. + 1000000 = {:?}", dispatch(&mut vm));
}
