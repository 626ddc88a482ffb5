use tco::tco;

struct Lexer(u32);

#[tco]
impl Iterator for Lexer {
    type Item = u32;

    fn next(&mut self) -> Option<u32> {
        self.skip_comment()
    }
}

#[tco]
impl Lexer {
    fn skip_comment(&mut self) -> Option<u32> {
        self.0 = self.0.checked_sub(1)?;
        self.skip_blanks()
    }

    fn skip_blanks(&mut self) -> Option<u32> {
        if self.0 == 0 { self.skip_newline() } else { self.next() }
    }
}

impl Lexer {
    #[tco]
    fn skip_newline(&mut self) -> Option<u32> {
        Self::next(self)
    }
}

#[tco]
mod group {
    pub struct Machine;

    pub trait Step<T> {
        fn step(&self, input: T) -> u32;
    }

    impl Step<u8> for Machine {
        fn step(&self, _: u8) -> u32 {
            self.restart()
        }
    }

    impl Machine {
        fn restart(&self) -> u32 {
            self.step(0)
        }
    }
}

fn main() {}
