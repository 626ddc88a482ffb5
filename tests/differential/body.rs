//! Random control flow. Code is generated in the order it runs, so that moves can be tracked.
//!
//! Only `rarely()` and the fuel end a recursion, so a run that turns the first off goes deep.

use fastrand::Rng;

use crate::attributes::Tracking;
use crate::program::{Program, Recursion, pick};
use crate::scope::{Kind, Scope};

/// Writes the expression at the end of a branch.
type Leaf<'a> = fn(&mut Writer<'a>) -> String;

pub struct Writer<'a> {
    pub program: &'a Program,
    pub index: usize,
    pub rng: &'a mut Rng,
    pub scope: Scope,
    pub may_call: bool,
    /// A call among a macro's arguments is not eliminated, even after `return`.
    is_in_macro: bool,
    pub may_read_self: bool,
    /// How many more nested constructs the function may get.
    size: u8,
}

impl<'a> Writer<'a> {
    pub fn new(program: &'a Program, index: usize, scope: Scope, rng: &'a mut Rng) -> Self {
        let may_read_self = program.receiver.is_some();
        Writer {
            program,
            index,
            rng,
            scope,
            may_call: true,
            is_in_macro: false,
            may_read_self,
            size: 0,
        }
    }

    pub fn output(&self) -> &'static str {
        self.program.functions[self.index].output
    }

    /// Keeps declarations and restrictions inside `write`. Moves last beyond it.
    pub fn scoped(&mut self, write: impl FnOnce(&mut Self) -> String) -> String {
        let (length, pinned) = (self.scope.variables.len(), self.scope.pinned);
        let permissions = (self.may_call, self.may_read_self);
        let code = write(self);
        self.scope.variables.truncate(length);
        self.scope.pinned = pinned;
        (self.may_call, self.may_read_self) = permissions;
        code
    }

    fn grows(&mut self) -> bool {
        let grows = self.size > 0 && self.rng.u8(..3) > 0;
        self.size -= u8::from(grows);
        grows
    }

    fn declare(&mut self, kind: Kind) -> char {
        self.scope.declare(self.rng, kind)
    }

    pub fn body(mut self) -> String {
        let base = self.value();
        self.size = self.rng.u8(..5);
        let mut statements = self.statements();
        let next = (self.index + 1) % self.program.functions.len();
        statements += &match self.program.recursion {
            Recursion::Deep => format!("note({});\n", self.inner_call(next)),
            _ => format!("if flip() {{\nreturn {};\n}}\n", self.tail_call(next)),
        };
        self.size = self.rng.u8(2..10);
        let (rest, tail) = (self.statements(), self.tail());
        let start = format!("{}if is_spent(fuel) {{\nreturn {base};\n}}", self.note_caller());
        format!("{{\n{start}\n{statements}{rest}{tail}\n}}")
    }

    fn note_caller(&self) -> String {
        if !self.program.variant.tracks_callers() {
            return String::new();
        }
        let is_tracked = self.program.functions[self.index].tracking != Tracking::Nowhere;
        format!("note_caller(fuel, FIRST_LINE, {is_tracked});\n")
    }

    fn block(&mut self, leaf: Leaf<'a>) -> String {
        self.scoped(|w| format!("{{\n{}{}\n}}", w.statements(), leaf(w)))
    }

    fn flow(&mut self, leaf: Leaf<'a>) -> String {
        let label = format!("'l{}", self.size);
        self.scoped(|w| match w.rng.u8(..8) {
            0 => format!("if {} {} else {}", w.condition(), w.block(leaf), w.block(leaf)),
            1 => {
                let scrutinee = w.number();
                let then = w.scoped(|w| {
                    let name = w.declare(Kind::Token);
                    format!("Some({name}) = half({scrutinee}) {}", w.block(leaf))
                });
                format!("if let {then} else {}", w.block(leaf))
            }
            2 => {
                let (scrutinee, first, guard) = (w.number(), leaf(w), w.condition());
                let arms =
                    format!("0 => {first},\n1 if {guard} => {},\n_ => {},", leaf(w), leaf(w));
                format!("match token({scrutinee}).get() % 3 {{\n{arms}\n}}")
            }
            3 => {
                let scrutinee = w.number();
                let guarded = w.scoped(|w| {
                    let name = w.declare(Kind::Unusable);
                    let guard = w.condition();
                    w.scope.variables.push((name, Kind::Token));
                    format!("Some({name}) if is_odd({name}.get()) || {guard} => {}", leaf(w))
                });
                format!("match half({scrutinee}) {{\n{guarded},\n_ => {},\n}}", leaf(w))
            }
            4 => {
                let early = format!(
                    "{}if {} {{\nbreak {label} ({});\n}}",
                    w.statements(),
                    w.condition(),
                    leaf(w)
                );
                format!("({label}: {{\n{early}\n{}\n}})", leaf(w))
            }
            5 => {
                w.scope.pin_all();
                format!("loop {{\n{}if flip() {{\nbreak {};\n}}\n}}", w.statements(), leaf(w))
            }
            6 => format!("unsafe {}", w.block(leaf)),
            _ => w.block(leaf),
        })
    }

    fn tail(&mut self) -> String {
        if !self.may_call || self.is_in_macro {
            return self.value();
        } else if self.grows() {
            return self.flow(Self::tail);
        }
        let functions = self.program.functions.iter().enumerate();
        let alike = functions.filter(|(_, callee)| callee.output == self.output());
        let callee = pick(self.rng, &alike.map(|(index, _)| index).collect::<Vec<_>>());
        if self.may_jump_to(callee) && self.rng.u8(..4) == 0 {
            return self.jump(callee);
        }
        let call = |w: &mut Self| w.tail_call(callee);
        match (self.rng.u8(..6), self.output()) {
            (0, _) => {
                format!("if rarely() {} else {{\n{}\n}}", self.block(Self::value), call(self))
            }
            (1, _) => format!("return {}", call(self)),
            (2, "bool") => format!("rarely() || {}", call(self)),
            (3, "bool") => format!("!rarely() && ({})", call(self)),
            (2 | 3, "()") => format!("{{\n{};\n}}", call(self)),
            (4, _) if self.program.recursion == Recursion::Deep => self.value(),
            _ => call(self),
        }
    }

    /// A result that needs no tail call to be eliminated.
    fn value(&mut self) -> String {
        let (choice, output) = (self.rng.u8(..5), self.output());
        match (choice, self.scope.read(self.rng, Kind::Token), output) {
            (0, Some(local), _) => format!("from_borrowed(&{local})"),
            (1, ..) => format!("from_borrowed(&{})", self.token()),
            // With heap frames, a closure that could pass for the function is refused.
            (2, ..)
                if !self.program.has_heap_frames
                    || !self.program.functions[self.index].parameters.is_empty() =>
            {
                let (name, number) = (self.index, self.number());
                format!(
                    "{{\nlet n = {number};\nlet f{name} = |n| from_borrowed(&token(n));\nf{name}(n)\n}}"
                )
            }
            (.., "()") => format!("note({})", self.number()),
            (.., "bool") => format!("is_odd({})", self.number()),
            (.., "u64") => self.number(),
            (.., "Option<Token>") => format!("Some({})", self.token()),
            _ => format!("Ok({})", self.number()),
        }
    }

    fn statements(&mut self) -> String {
        (0..self.rng.u8(..3)).map(|_| self.statement() + "\n").collect()
    }

    fn statement(&mut self) -> String {
        match if self.grows() { self.rng.u8(4..10) } else { self.rng.u8(..4) } {
            0 | 1 => format!("let {1} = {0};", self.token(), self.declare(Kind::Token)),
            2 => format!("let {1} = {0};", self.number(), self.declare(Kind::Number)),
            3 => format!("if flip() {{\ndrop({});\n}}", self.token()),
            4 => format!("if {} {{\nreturn {};\n}}", self.condition(), self.tail()),
            5 => format!("if rarely() {{\nreturn {};\n}}", self.value()),
            6 => {
                let (scrutinee, otherwise) = (self.number(), self.tail());
                let name = self.declare(Kind::Token);
                format!("let Some({name}) = half({scrutinee}) else {{\nreturn {otherwise};\n}};")
            }
            7 => self.scoped(|w| {
                // No call here is in tail position, since a macro may do anything with it.
                w.may_call = false;
                format!("bail_if!(rarely(), {});", w.value())
            }),
            8 => self.scoped(|w| {
                w.scope.pin_all();
                let head = pick(w.rng, &["for _ in [token(6), token(7)]", "while flip()"]);
                format!("{head} {}", w.block(|w| format!("note({});", w.number())))
            }),
            _ => format!("note({});", self.flow(Self::number)),
        }
    }

    fn condition(&mut self) -> String {
        match self.rng.u8(..4) {
            0 => format!("is_odd({}) && is_odd({})", self.number(), self.number()),
            1 => format!("flip() || is_odd({})", self.number()),
            _ => format!("is_odd({})", self.number()),
        }
    }

    pub fn token(&mut self) -> String {
        let moved = self.rng.bool().then(|| self.scope.take_token(self.rng)).flatten();
        match moved {
            Some(name) if self.uses_macro() => format!("spelt!({name})"),
            Some(name) => name.to_string(),
            None => format!("token({})", self.number()),
        }
    }

    pub fn number(&mut self) -> String {
        if self.rng.bool() || !self.grows() {
            return self.operand();
        }
        let may_recurse = self.may_call && self.program.recursion != Recursion::TailOnly;
        match (self.rng.u8(..if may_recurse { 9 } else { 5 }), self.output()) {
            (0, _) => self.flow(Self::number),
            (1, "Option<Token>") => format!("checked({}).ok()?", self.number()),
            (1 | 2, "Result<u64, Token>") => format!("checked({})?", self.number()),
            (3, _) => {
                let was_in_macro = std::mem::replace(&mut self.is_in_macro, true);
                let (first, second) = (self.number(), self.number());
                self.is_in_macro = was_in_macro;
                format!("length(format!(\"{{}}{{}}\", {first}, {second}))")
            }
            (..5, _) => format!("(token({}).get() ^ {})", self.number(), self.number()),
            _ => {
                let callee = self.rng.u8(..self.program.functions.len() as u8);
                self.inner_call(callee.into())
            }
        }
    }

    fn uses_macro(&mut self) -> bool {
        self.program.passes_tokens_to_macros && self.rng.bool()
    }

    fn operand(&mut self) -> String {
        let kind = pick(self.rng, &[Kind::Number, Kind::Token, Kind::Reference]);
        let operand = match (self.scope.read(self.rng, kind), self.rng.u8(..3)) {
            (Some(name), _) if kind == Kind::Number => name.to_string(),
            (Some(name), 0) if self.uses_macro() => format!("read!(from {name})"),
            (Some(name), _) => format!("{name}.get()"),
            (None, 0) if self.may_read_self && self.uses_macro() => {
                "read!(from self self)".to_owned()
            }
            (None, 0) if self.may_read_self => "self.state.get()".to_owned(),
            (None, 1) => format!("token({}).get()", self.rng.u8(..)),
            _ => format!("{}u64", self.rng.u8(..)),
        };
        if self.uses_macro() { format!("spelt!({operand})") } else { operand }
    }
}
