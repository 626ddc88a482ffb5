//! Calls between a program's functions: the only code that differs between its variants.

use crate::body::Writer;
use crate::program::{Home, Program, Recursion, Signature, Variant};
use crate::scope::Kind;

/// How the annotated variant writes a tail call.
#[derive(Clone, Copy)]
enum Spelling {
    Bare,
    Marked,
    InMacro,
}

impl Program {
    /// In the model, an ordinary call must also run the tail calls that its callee defers.
    pub fn finished(&self, call: String) -> String {
        if self.variant == Variant::Model { format!("finish({call})") } else { call }
    }

    fn path(&self, callee: usize) -> String {
        format!("{}f{callee}", if self.receiver.is_some() { "Self::" } else { "" })
    }

    /// A call of `function` up to its `fuel` argument.
    fn head(&self, function: &str) -> String {
        format!("{function}({}", if self.receiver.is_some() { "self, " } else { "" })
    }
}

impl Writer<'_> {
    /// A call outside tail position, as a number.
    pub fn inner_call(&mut self, callee: usize) -> String {
        let Program { receiver, functions, .. } = self.program;
        let may_use_peer = callee == self.index;
        let call = self.scoped(|w| {
            w.may_call &= *receiver != Some("&mut self");
            let head = match (*receiver, w.rng.u8(..3)) {
                (None, _) => format!("f{callee}("),
                (Some("self"), _) => format!("Self::f{callee}(Machine::pair(), "),
                (Some("&self"), 0) if may_use_peer => format!("self.peer().f{callee}("),
                (_, 1) => format!("Self::f{callee}(self, "),
                _ => format!("self.f{callee}("),
            };
            format!("{head}{})", w.arguments(callee, false).join(", "))
        });
        let may_propagate = functions[callee].output == self.output() && self.rng.bool();
        let suffix = match self.output() {
            "Option<Token>" if may_propagate => "?.get()",
            "Result<u64, Token>" if may_propagate => "?",
            _ => ".digest()",
        };
        self.program.finished(call) + suffix
    }

    pub fn tail_call(&mut self, callee: usize) -> String {
        self.leaving(|w| w.call_in_any_form(callee))
    }

    /// A `tail!` in a macro needs the caller's signature, and a function that can support it.
    pub fn may_jump_to(&self, callee: usize) -> bool {
        let Program { functions, home, has_heap_frames, .. } = self.program;
        let is_alike = functions[callee].parameters == functions[self.index].parameters;
        is_alike && *home != Home::Methods && !has_heap_frames
    }

    /// A tail call that a macro makes.
    pub fn jump(&mut self, callee: usize) -> String {
        self.leaving(|w| {
            // A call among a macro's tokens is not eliminated.
            w.may_call = false;
            match w.rng.bool() {
                true => w.call_by_path(callee, Spelling::InMacro),
                false => w.call_by_pointer(callee, Spelling::InMacro),
            }
        })
    }

    fn leaving(&mut self, write_call: impl FnOnce(&mut Self) -> String) -> String {
        // Control never comes back, so the call may move anything, and no later code is affected.
        let before = self.scope.clone();
        self.scope.pinned = 0;
        let call = self.scoped(|w| {
            w.may_call &= matches!(w.program.receiver, None | Some("&self"));
            w.may_read_self &= w.program.receiver != Some("self");
            write_call(w)
        });
        self.scope = before;
        call
    }

    fn call_in_any_form(&mut self, callee: usize) -> String {
        let Program { receiver, has_heap_frames, home, .. } = *self.program;
        let is_shared = receiver == Some("&self");
        match self.rng.u8(..6) {
            0 if !has_heap_frames => self.call_by_pointer(callee, Spelling::Marked),
            1 if is_shared && home == Home::TraitImpl => {
                let call = self.eliminated(&format!("object.f{callee}("), callee, Spelling::Marked);
                format!("{{\nlet object: &dyn Steps = self.peer();\n{call}\n}}")
            }
            2 if is_shared && callee == self.index => {
                self.eliminated(&format!("self.peer().f{callee}("), callee, Spelling::Bare)
            }
            3.. if receiver.is_some() => {
                self.eliminated(&format!("self.f{callee}("), callee, Spelling::Bare)
            }
            _ => self.call_by_path(callee, Spelling::Bare),
        }
    }

    fn call_by_path(&mut self, callee: usize, spelling: Spelling) -> String {
        self.eliminated(&self.program.head(&self.program.path(callee)), callee, spelling)
    }

    fn call_by_pointer(&mut self, callee: usize, spelling: Spelling) -> String {
        let Program { receiver, functions, variant, .. } = self.program;
        let Signature { parameters, output, abi, .. } = &functions[callee];
        let this_type = receiver.map_or(String::new(), |ty| ty.replace("self", "Self, "));
        let ty = format!("{abi}fn({this_type}u32, {}) -> {output}", parameters.join(", "));
        let path = self.program.path(callee);
        let declaration = if self.rng.bool() && *variant == Variant::Annotated {
            format!("let pointer: tco::Handler<{ty}> = tco::handler!({path});")
        } else {
            format!("let pointer: {ty} = {path};")
        };
        let call = self.eliminated(&self.program.head("pointer"), callee, spelling);
        format!("{{\n{declaration}\n{call}\n}}")
    }

    /// `head` is the call up to its `fuel` argument.
    fn eliminated(&mut self, head: &str, callee: usize, spelling: Spelling) -> String {
        if self.program.variant == Variant::Unmarked {
            return self.unmarked(head, callee);
        }
        // Under `deep` the callee may make no tail call, and then only `tail!` eliminates a call to it.
        let may_be_leaf = self.program.recursion == Recursion::Deep && callee != self.index;
        let arguments = self.arguments(callee, true);
        let names: String = (0..arguments.len()).map(|index| format!("x{index}, ")).collect();
        let arguments = arguments.join(", ");
        let deferred = match self.program.variant {
            Variant::Annotated => {
                return match spelling {
                    Spelling::Bare if !may_be_leaf => format!("{head}{arguments})"),
                    Spelling::Bare | Spelling::Marked => format!("tail!({head}{arguments}))"),
                    Spelling::InMacro => format!("jump!({}{arguments})", head.replace('(', "; ")),
                };
            }
            Variant::Growing | Variant::Plain | Variant::Unmarked => {
                return format!("{head}{arguments})");
            }
            // An owned receiver moves first, which shows when an argument panics or returns.
            Variant::Model if self.program.receiver == Some("self") => {
                let head = head.replace("self", "this");
                format!("(self, {arguments}), move |(this, {names})| {head}{names})")
            }
            Variant::Model => format!("({arguments},), move |({names})| {head}{names})"),
        };
        // The semicolon drops the arguments' temporaries before the locals, as `#[tco]` does in
        // every edition and `become` does only from 2024.
        format!("({{ return defer({deferred}); }})")
    }

    /// One call that leaves something to drop is enough to refuse a program, so few are tail calls,
    /// and those first drop most of what they can name.
    fn unmarked(&mut self, head: &str, callee: usize) -> String {
        if self.rng.u8(..3) > 0 {
            let arguments = self.arguments(callee, true).join(", ");
            return format!("({{\nlet result = {head}{arguments});\nresult\n}})");
        }
        let mut drops = String::new();
        while let Some(name) =
            (self.rng.u8(..12) > 0).then(|| self.scope.take_token(self.rng)).flatten()
        {
            drops += &format!("drop({name});\n");
        }
        format!("({{\n{drops}/* tail */ {head}{})\n}})", self.arguments(callee, true).join(", "))
    }

    fn arguments(&mut self, callee: usize, is_tail: bool) -> Vec<String> {
        let types = &self.program.functions[callee].parameters;
        let arguments = types.iter().map(|&ty| match ty {
            "u64" => self.number(),
            "Token" => self.token(),
            "&Token" => self.reference(is_tail),
            _ => format!("({}, {})", self.token(), self.token()),
        });
        std::iter::once("fuel - 1".to_owned()).chain(arguments).collect()
    }

    /// Only a call outside tail position may borrow from its caller.
    fn reference(&mut self, is_tail: bool) -> String {
        if is_tail {
            let parameter = self.scope.read(self.rng, Kind::Reference);
            return parameter.map_or("&IMMORTAL".to_owned(), String::from);
        }
        self.scope.pin_all();
        let local = self.scope.read(self.rng, Kind::Token);
        local.map_or_else(|| format!("&token({})", self.number()), |name| format!("&{name}"))
    }
}
