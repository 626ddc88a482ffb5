//! The types and functions that programs compute with.

use super::run::{Event, flip, log, next_id, random, rarely};

/// Logs its creation, each read and its drop.
pub struct Token {
    id: u32,
    value: u64,
}

pub static IMMORTAL: Token = Token { id: 0, value: 0 };

pub fn token(value: u64) -> Token {
    let id = next_id();
    log(Event::Create(id));
    Token { id, value: value ^ random() }
}

impl Token {
    pub fn get(&self) -> u64 {
        log(Event::Read(self.id));
        self.value
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        log(Event::Drop(self.id));
    }
}

pub fn note(value: u64) {
    log(Event::Note(value));
}

pub fn is_odd(value: u64) -> bool {
    value % 2 == 1
}

pub fn length(text: String) -> u64 {
    text.len() as u64
}

pub fn half(value: u64) -> Option<Token> {
    flip().then(|| token(value))
}

pub fn checked(value: u64) -> Result<u64, Token> {
    if rarely() { Err(token(value)) } else { Ok(value) }
}

pub fn from_borrowed<R: Output>(token: &Token) -> R {
    R::of(token.get())
}

/// Ignores spaces, which the compiler does not keep for the tokens of any attribute macro.
pub fn note_spelling(text: &str) {
    note(text.bytes().filter(u8::is_ascii_graphic).map(u64::from).fold(0, mix));
}

pub const fn mix(a: u64, b: u64) -> u64 {
    (a.rotate_left(23) ^ b).wrapping_mul(6364136223846793005).rotate_left(17)
}

/// A macro, because each variant needs a type of its own for its methods.
#[macro_export]
macro_rules! machine {
    () => {
        struct Machine {
            state: Token,
            next: Option<Box<Machine>>,
        }
        impl Machine {
            fn pair() -> Self {
                let next = Machine { state: token(8), next: None };
                Machine { state: token(9), next: Some(Box::new(next)) }
            }
            fn peer(&self) -> &Self {
                self.next.as_deref().unwrap_or(self)
            }
        }
    };
}

/// The `Self` of `const` methods.
#[macro_export]
macro_rules! ring {
    () => {
        #[derive(Clone, Copy)]
        struct Ring(u64);
        impl Ring {
            const fn turned(self) -> Self {
                Ring((self.0 + 1) % 3)
            }
            const fn next(&self) -> &Self {
                [&Ring(1), &Ring(2), &Ring(0)][self.0 as usize]
            }
        }
    };
}

pub trait Output: 'static {
    /// Logs nothing when dropped.
    const PLACEHOLDER: Self;
    fn of(value: u64) -> Self;
    fn digest(self) -> u64;
}

macro_rules! outputs {
    ($($ty:ty = $placeholder:expr, $of:expr, $digest:expr;)*) => {$(
        impl Output for $ty {
            const PLACEHOLDER: Self = $placeholder;
            fn of(value: u64) -> Self { $of(value) }
            fn digest(self) -> u64 { $digest(self) }
        }
    )*};
}

outputs! {
    () = (), note, |()| 0;
    bool = false, is_odd, u64::from;
    u64 = 0, u64::from, u64::from;
    Option<Token> = None, half, |this: Self| this.map_or(0, |token| token.get());
    Result<u64, Token> = Ok(0), checked, |this: Self| this.unwrap_or_else(|error| !error.get());
}
