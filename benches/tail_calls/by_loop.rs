//! The workloads as loops.

pub mod numeric {
    pub fn run(mut n: u64, mut state: u64) -> u64 {
        while n != 0 {
            state = crate::input::mix(state, n);
            n -= 1;
        }
        state
    }
}

pub mod ping_pong {
    pub fn run(mut n: u64, mut state: u64) -> u64 {
        while n != 0 {
            state = state.rotate_left(1) ^ n;
            if n == 1 {
                break;
            }
            state = state.wrapping_add(n - 1);
            n -= 2;
        }
        state
    }
}

pub mod short {
    pub fn run(calls: u64, state: u64) -> u64 {
        (0..calls).fold(state, |sum, n| sum.wrapping_add(super::ping_pong::run(n % 4, n)))
    }
}

pub mod lexer {
    pub fn run(mut text: &[u8], mut sum: u64) -> u64 {
        while let [first, rest @ ..] = text {
            text = rest;
            if first.is_ascii_digit() {
                sum += 1;
                while let [digit @ b'0'..=b'9', rest @ ..] = text {
                    (text, sum) = (rest, sum + u64::from(*digit));
                }
            } else if first.is_ascii_lowercase() {
                sum += 1000;
                while let [b'a'..=b'z', rest @ ..] = text {
                    (text, sum) = (rest, sum + 1);
                }
            }
        }
        sum
    }
}

pub mod match_vm {
    use crate::input::{Op, Vm};

    pub fn run(vm: &mut Vm, mut pc: usize, mut value: u64) -> u64 {
        loop {
            pc += 1;
            match vm.code[pc - 1] {
                Op::Add => value = value.wrapping_add(vm.laps),
                Op::Rotate => value = value.rotate_left(5),
                Op::Flip => value = !value,
                Op::Repeat => {
                    vm.laps -= 1;
                    pc = if vm.laps == 0 { pc } else { 0 };
                }
                Op::Halt => return value,
            }
        }
    }
}

instructions!(matching);

pub mod scanner {
    use crate::input::{Malformed, digit, letter, split};

    pub fn run(mut text: &[u8], mut sum: u64) -> Result<u64, Malformed> {
        while let Ok((mut byte, mut rest)) = split(text) {
            loop {
                sum = sum.checked_add(letter(byte)?).ok_or(Malformed)?;
                (byte, rest) = split(rest)?;
                if byte == b'=' {
                    break;
                }
            }
            (byte, rest) = split(rest)?;
            while byte != b';' {
                sum = sum.checked_add(digit(byte)?).ok_or(Malformed)?;
                (byte, rest) = split(rest)?;
            }
            text = rest;
        }
        Ok(sum)
    }
}

pub mod objects {
    trait Stage: Sync {
        fn pass(&self, left: u64, state: u64) -> (usize, u64);
    }

    struct Add(usize);
    struct Rotate(usize);

    static RING: [&dyn Stage; 4] = [&Add(1), &Rotate(2), &Rotate(3), &Add(0)];

    impl Stage for Add {
        fn pass(&self, left: u64, state: u64) -> (usize, u64) {
            (self.0, state.wrapping_add(left))
        }
    }

    impl Stage for Rotate {
        fn pass(&self, _: u64, state: u64) -> (usize, u64) {
            (self.0, state.rotate_left(1))
        }
    }

    pub fn run(n: u64, state: u64) -> u64 {
        (1..=n).rev().fold((0, state), |(at, state), left| RING[at].pass(left, state)).1
    }
}
