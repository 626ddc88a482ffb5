//! The variables that generated code may use.

use fastrand::Rng;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Number,
    Token,
    Reference,
    /// A token that may be gone, or that a guard must not move. It still hides outer variables.
    Unusable,
}

#[derive(Clone, Default)]
pub struct Scope {
    pub variables: Vec<(char, Kind)>,
    /// The variables before this index cannot be moved: they are borrowed, or outside a loop.
    pub pinned: usize,
}

impl Scope {
    /// There are few names, so that they often shadow each other.
    pub fn declare(&mut self, rng: &mut Rng, kind: Kind) -> char {
        let name = rng.char('a'..='f');
        self.variables.push((name, kind));
        name
    }

    pub fn pin_all(&mut self) {
        self.pinned = self.variables.len();
    }

    pub fn read(&self, rng: &mut Rng, kind: Kind) -> Option<char> {
        self.find(rng, kind, 0).map(|index| self.variables[index].0)
    }

    pub fn take_token(&mut self, rng: &mut Rng) -> Option<char> {
        let index = self.find(rng, Kind::Token, self.pinned)?;
        self.variables[index].1 = Kind::Unusable;
        Some(self.variables[index].0)
    }

    fn find(&self, rng: &mut Rng, wanted: Kind, first: usize) -> Option<usize> {
        let is_visible = |&index: &usize| {
            let (name, kind) = self.variables[index];
            kind == wanted && self.variables[index + 1..].iter().all(|later| later.0 != name)
        };
        rng.choice((first..self.variables.len()).filter(is_visible).collect::<Vec<_>>())
    }
}
