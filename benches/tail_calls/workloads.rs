//! The recursive workloads, written once for every way of making tail calls.
//!
//! `$group` stands above a workload's module, `$each` above each function, and `$call` before each
//! tail call. The functions of one workload have one signature, as `become` requires.

/// The workloads that every contender can express.
macro_rules! common {
    (#[$group:meta] #[$each:meta] $($call:tt)*) => {
        #[$group]
        pub mod numeric {
            #[$each]
            pub fn run(n: u64, state: u64) -> u64 {
                if n == 0 { state } else { $($call)* (run(n - 1, crate::input::mix(state, n))) }
            }
        }

        #[$group]
        pub mod ping_pong {
            #[$each]
            pub fn run(n: u64, state: u64) -> u64 {
                if n == 0 { state } else { $($call)* (pong(n - 1, state.rotate_left(1) ^ n)) }
            }

            #[$each]
            fn pong(n: u64, state: u64) -> u64 {
                if n == 0 { state } else { $($call)* (run(n - 1, state.wrapping_add(n))) }
            }
        }

        /// Chains of 0 to 3 calls, from a loop that the optimiser sees together with them.
        pub mod short {
            pub fn run(calls: u64, state: u64) -> u64 {
                (0..calls).fold(state, |sum, n| sum.wrapping_add(pair::ping(n % 4, n)))
            }

            #[$group]
            pub mod pair {
                #[$each]
                pub fn ping(n: u64, state: u64) -> u64 {
                    if n == 0 { state } else { $($call)* (pong(n - 1, state.rotate_left(1) ^ n)) }
                }

                #[$each]
                pub fn pong(n: u64, state: u64) -> u64 {
                    if n == 0 { state } else { $($call)* (ping(n - 1, state.wrapping_add(n))) }
                }
            }
        }

        #[$group]
        pub mod lexer {
            #[$each]
            pub fn run(text: &[u8], sum: u64) -> u64 {
                match text {
                    [] => sum,
                    [b'0'..=b'9', rest @ ..] => $($call)* (number(rest, sum + 1)),
                    [b'a'..=b'z', rest @ ..] => $($call)* (word(rest, sum + 1000)),
                    [_, rest @ ..] => $($call)* (run(rest, sum)),
                }
            }

            #[$each]
            fn number(text: &[u8], sum: u64) -> u64 {
                match text {
                    [digit @ b'0'..=b'9', rest @ ..] => $($call)* (number(rest, sum + u64::from(*digit))),
                    _ => $($call)* (run(text, sum)),
                }
            }

            #[$each]
            fn word(text: &[u8], sum: u64) -> u64 {
                match text {
                    [b'a'..=b'z', rest @ ..] => $($call)* (word(rest, sum + 1)),
                    _ => $($call)* (run(text, sum)),
                }
            }
        }

        #[$group]
        pub mod match_vm {
            use crate::input::{Op, Vm};

            #[$each]
            pub fn run(vm: &mut Vm, pc: usize, value: u64) -> u64 {
                match vm.code[pc] {
                    Op::Add => $($call)* (add(vm, pc, value)),
                    Op::Rotate => $($call)* (rotate(vm, pc, value)),
                    Op::Flip => $($call)* (flip(vm, pc, value)),
                    Op::Repeat => $($call)* (repeat(vm, pc, value)),
                    Op::Halt => value,
                }
            }

            #[$each]
            fn add(vm: &mut Vm, pc: usize, value: u64) -> u64 {
                let value = value.wrapping_add(vm.laps);
                $($call)* (run(vm, pc + 1, value))
            }

            #[$each]
            fn rotate(vm: &mut Vm, pc: usize, value: u64) -> u64 {
                $($call)* (run(vm, pc + 1, value.rotate_left(5)))
            }

            #[$each]
            fn flip(vm: &mut Vm, pc: usize, value: u64) -> u64 {
                $($call)* (run(vm, pc + 1, !value))
            }

            #[$each]
            fn repeat(vm: &mut Vm, pc: usize, value: u64) -> u64 {
                vm.laps -= 1;
                let next = if vm.laps == 0 { pc + 1 } else { 0 };
                $($call)* (run(vm, next, value))
            }
        }
    };
}

/// A scanner of `key=value;` fields with `?` in every function.
macro_rules! scanner {
    (#[$group:meta] #[$each:meta] $($call:tt)*) => {
        #[$group]
        pub mod scanner {
            use crate::input::{Malformed, digit, letter, split};

            #[$each]
            pub fn run(text: &[u8], sum: u64) -> Result<u64, Malformed> {
                let Ok((first, rest)) = split(text) else { return Ok(sum) };
                $($call)* (key(rest, sum.checked_add(letter(first)?).ok_or(Malformed)?))
            }

            #[$each]
            fn key(text: &[u8], sum: u64) -> Result<u64, Malformed> {
                match split(text)? {
                    (b'=', rest) => $($call)* (value(rest, sum)),
                    (byte, rest) => $($call)* (key(rest, sum.checked_add(letter(byte)?).ok_or(Malformed)?)),
                }
            }

            #[$each]
            fn value(text: &[u8], sum: u64) -> Result<u64, Malformed> {
                match split(text)? {
                    (b';', rest) => $($call)* (run(rest, sum)),
                    (byte, rest) => $($call)* (value(rest, sum.checked_add(digit(byte)?).ok_or(Malformed)?)),
                }
            }
        }
    };
}

/// A ring of objects of two types, each of which calls the next through `dyn`.
macro_rules! objects {
    (#[$group:meta] $($call:tt)*) => {
        pub mod objects {
            #[$group]
            trait Stage: Sync {
                fn pass(&self, left: u64, state: u64) -> u64;
            }

            struct Add(usize);
            struct Rotate(usize);

            static RING: [&dyn Stage; 4] = [&Add(1), &Rotate(2), &Rotate(3), &Add(0)];

            #[$group]
            impl Stage for Add {
                fn pass(&self, left: u64, state: u64) -> u64 {
                    if left == 0 { state } else { $($call)* (RING[self.0].pass(left - 1, state.wrapping_add(left))) }
                }
            }

            #[$group]
            impl Stage for Rotate {
                fn pass(&self, left: u64, state: u64) -> u64 {
                    if left == 0 { state } else { $($call)* (RING[self.0].pass(left - 1, state.rotate_left(1))) }
                }
            }

            pub fn run(n: u64, state: u64) -> u64 {
                RING[0].pass(n, state)
            }
        }
    };
}
