//! A stack machine with calls and errors, in safe code. Its instructions are written once, and
//! become either the arms of a `match` or functions that jump to each other.

#[derive(Debug, PartialEq)]
pub enum Trap {
    BadAddress,
    BadJump,
    Arithmetic,
}

pub type Outcome = Result<i64, Trap>;

/// The state that does not travel in arguments.
pub struct Memory {
    pub cells: [i64; 256],
    /// Where the running function's variables start.
    pub base: usize,
    /// The return address and the base of each caller.
    pub callers: Vec<(usize, usize)>,
}

impl Memory {
    pub fn new() -> Self {
        Memory { cells: [0; 256], base: 0, callers: Vec::with_capacity(64) }
    }

    pub fn cell(&mut self, address: usize) -> Result<&mut i64, Trap> {
        self.cells.get_mut(address).ok_or(Trap::BadAddress)
    }

    pub fn variable(&mut self, index: i64) -> Result<&mut i64, Trap> {
        self.cell(self.base + index as usize)
    }
}

/// Passes the instructions to the macro `$define`. The top of the stack is in `top`, and the rest in
/// the cells below `sp`.
macro_rules! instructions {
    ($define:ident $($settings:tt)*) => {
        $define! {
            [$($settings)*] |memory, operand, pc, sp, top|
            Push push { *memory.cell(sp)? = top; sp += 1; top = operand }
            Load load { *memory.cell(sp)? = top; sp += 1; top = *memory.variable(operand)? }
            Store store { *memory.variable(operand)? = top; sp -= 1; top = *memory.cell(sp)? }
            Add add { sp -= 1; top = memory.cell(sp)?.checked_add(top).ok_or(Trap::Arithmetic)? }
            AddConstant add_constant { top = top.checked_add(operand).ok_or(Trap::Arithmetic)? }
            Multiply multiply { sp -= 1; top = memory.cell(sp)?.checked_mul(top).ok_or(Trap::Arithmetic)? }
            And and { top &= operand }
            ShiftRight shift_right { top = top.checked_shr(operand as u32).ok_or(Trap::Arithmetic)? }
            Less less { sp -= 1; top = i64::from(*memory.cell(sp)? < top) }
            Equal equal { sp -= 1; top = i64::from(*memory.cell(sp)? == top) }
            Jump jump { pc = operand as usize }
            JumpIf jump_if { if top != 0 { pc = operand as usize } sp -= 1; top = *memory.cell(sp)? }
            Call call {
                memory.callers.push((pc, memory.base));
                (memory.base, pc) = (sp, operand as usize);
            }
            Return leave {
                sp = memory.base;
                (pc, memory.base) = memory.callers.pop().ok_or(Trap::BadJump)?;
            }
            Halt halt { return Ok(top) }
        }
    };
}

macro_rules! opcodes {
    ([] |$($state:ident),*| $($name:ident $function:ident $body:block)*) => {
        #[derive(Clone, Copy)]
        pub enum Op { $($name),* }
    };
}
instructions!(opcodes);

macro_rules! matching {
    ([] |$memory:ident, $operand:ident, $pc:ident, $sp:ident, $top:ident| $($name:ident $function:ident $body:block)*) => {
        pub mod vm {
            use crate::machine::{Memory, Op, Outcome, Trap};

            pub fn run(code: &[(Op, i64)]) -> Outcome {
                let ($memory, mut $pc, mut $sp, mut $top) = (&mut Memory::new(), 0, 8, 0i64);
                loop {
                    let &(op, $operand) = code.get($pc).ok_or(Trap::BadJump)?;
                    $pc += 1;
                    match op { $(Op::$name => $body)* }
                }
            }
        }
    };
}

/// `$step` is the type that an instruction holds, and `$make` makes one from a function. The rest is
/// as in `workloads`.
macro_rules! threaded {
    ([#[$group:meta] #[$each:meta] $step:ty, $($make:ident)::+, $($call:tt)*] $($instructions:tt)*) => {
        threaded!(@each #[$group] #[$each] $step, [$($make)::+ !], [$($call)*] $($instructions)*);
    };
    (@call [$($call:tt)*] $arguments:tt) => { $($call)* $arguments };
    (@each #[$group:meta] #[$each:meta] $step:ty, $make:tt, $call:tt
        |$memory:ident, $operand:ident, $pc:ident, $sp:ident, $top:ident| $($name:ident $function:ident $body:block)*
    ) => {
        #[$group]
        #[allow(unused, reason = "the instructions come from one template")]
        pub mod vm {
            use crate::machine::{Memory, Op, Outcome, Trap};

            type Pointer = fn(&mut Vm, i64, usize, usize, i64) -> Outcome;

            struct Vm {
                code: Vec<($step, i64)>,
                memory: Memory,
            }

            pub fn run(program: &[(Op, i64)]) -> Outcome {
                let step = |op| -> $step { match op { $(Op::$name => threaded!(@call $make ($function))),* } };
                let code: Vec<_> = program.iter().map(|&(op, operand)| (step(op), operand)).collect();
                let (first, operand) = code[0];
                first(&mut Vm { code, memory: Memory::new() }, operand, 1, 8, 0)
            }

            $(#[$each]
            fn $function(vm: &mut Vm, $operand: i64, mut $pc: usize, mut $sp: usize, mut $top: i64) -> Outcome {
                let $memory = &mut vm.memory;
                $body
                let &(next, operand) = vm.code.get($pc).ok_or(Trap::BadJump)?;
                threaded!(@call $call (next(vm, operand, $pc + 1, $sp, $top)))
            })*
        }
    };
}

macro_rules! pointer {
    ($function:path) => {
        $function
    };
}

/// Adds the Collatz steps of the numbers up to 200 to the 16th Fibonacci number.
#[rustfmt::skip]
pub fn program() -> Vec<(Op, i64)> {
    use Op::*;
    let (start, n, steps, argument) = (0, 1, 2, 0);
    let (next_start, next_step, odd, count, done, fibonacci, leave) = (2, 4, 14, 18, 23, 33, 44);
    vec![
        (Push, 200), (Store, start),
        /* next_start */ (Load, start), (Store, n),
        /* next_step */ (Load, n), (Push, 1), (Equal, 0), (JumpIf, done),
        (Load, n), (And, 1), (JumpIf, odd), (Load, n), (ShiftRight, 1), (Jump, count),
        /* odd */ (Load, n), (Push, 3), (Multiply, 0), (AddConstant, 1),
        /* count */ (Store, n), (Load, steps), (AddConstant, 1), (Store, steps), (Jump, next_step),
        /* done */ (Load, start), (AddConstant, -1), (Store, start), (Load, start), (JumpIf, next_start),
        (Load, steps), (Push, 16), (Call, fibonacci), (Add, 0), (Halt, 0),
        /* fibonacci */ (Load, argument), (Push, 2), (Less, 0), (JumpIf, leave),
        (Load, argument), (AddConstant, -1), (Call, fibonacci),
        (Load, argument), (AddConstant, -2), (Call, fibonacci), (Add, 0),
        /* leave */ (Return, 0),
    ]
}
