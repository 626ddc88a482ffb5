//! The data and the small helpers that all contenders share.

#[derive(Clone, Copy)]
pub enum Op {
    Add,
    Rotate,
    Flip,
    Repeat,
    Halt,
}

pub struct Vm {
    pub code: Vec<Op>,
    pub laps: u64,
}

impl Vm {
    pub fn new() -> Self {
        use Op::*;
        Vm { code: vec![Add, Rotate, Add, Flip, Rotate, Flip, Add, Repeat, Halt], laps: 12_500 }
    }
}

pub fn mix(state: u64, n: u64) -> u64 {
    (state ^ state >> 7).wrapping_mul(0x9e37_79b9) ^ n
}

/// About 100,000 bytes of words and numbers, joined by `middle` and ended by `end`.
pub fn text(middle: char, end: char) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut field = || {
        let word: String = (0..rng.usize(1..7)).map(|_| rng.lowercase()).collect();
        format!("{word}{middle}{}{end}", rng.u32(..100_000) >> rng.u32(..16))
    };
    (0..50).map(|_| field()).collect::<String>().repeat(240).into_bytes()
}

#[derive(Debug, PartialEq)]
pub struct Malformed;

pub fn split(text: &[u8]) -> Result<(u8, &[u8]), Malformed> {
    text.split_first().map(|(first, rest)| (*first, rest)).ok_or(Malformed)
}

pub fn letter(byte: u8) -> Result<u64, Malformed> {
    if byte.is_ascii_lowercase() { Ok(byte.into()) } else { Err(Malformed) }
}

pub fn digit(byte: u8) -> Result<u64, Malformed> {
    if byte.is_ascii_digit() { Ok((byte - b'0').into()) } else { Err(Malformed) }
}
