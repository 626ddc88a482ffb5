//! Calls between a program's functions: the only code that differs between its variants.

use crate::body::Writer;
use crate::program::{Home, Program, Recursion, Signature, Variant};
use crate::scope::Kind;

impl Program {
    /// In the model, an ordinary call must also run the tail calls that its callee defers.
    pub fn finished(&self, call: String) -> String {
        if self.variant == Variant::Model { format!("finish({call})") } else { call }
    }
}

impl Writer<'_> {
    /// A call outside tail position, as a number.
    pub fn inner_call(&mut self, callee: usize) -> String {
        let Program { receiver, functions, .. } = self.program;
        // Known fault: under `deep`, a call on another `Self` drops its temporaries too early.
        let may_use_peer = callee == self.index && self.program.recursion != Recursion::Deep;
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
        // Control never comes back, so the call may move anything, and no later code is affected.
        let before = self.scope.clone();
        self.scope.pinned = 0;
        let call = self.scoped(|w| w.leaving_call(callee));
        self.scope = before;
        call
    }

    fn leaving_call(&mut self, callee: usize) -> String {
        let Program { receiver, recursion, home, .. } = *self.program;
        self.may_call &= matches!(receiver, None | Some("&self"));
        self.may_read_self &= receiver != Some("self");
        let this = if receiver.is_some() { "self, " } else { "" };
        let path = format!("{}f{callee}", if receiver.is_some() { "Self::" } else { "" });
        let is_shared = receiver == Some("&self");
        match self.rng.u8(..6) {
            0 if recursion != Recursion::Deep => {
                let Signature { parameters, output } = &self.program.functions[callee];
                let this_type = receiver.map_or(String::new(), |ty| ty.replace("self", "Self, "));
                let ty = format!("fn({this_type}u32, {}) -> {output}", parameters.join(", "));
                let call = self.eliminated(&format!("pointer({this}"), callee, true);
                format!("{{\nlet pointer: {ty} = {path};\n{call}\n}}")
            }
            1 if is_shared && home == Home::TraitImpl => {
                let call = self.eliminated(&format!("object.f{callee}("), callee, true);
                format!("{{\nlet object: &dyn Steps = self.peer();\n{call}\n}}")
            }
            2 if is_shared && callee == self.index => {
                self.eliminated(&format!("self.peer().f{callee}("), callee, false)
            }
            3.. if receiver.is_some() => {
                self.eliminated(&format!("self.f{callee}("), callee, false)
            }
            _ => self.eliminated(&format!("{path}({this}"), callee, false),
        }
    }

    /// `head` is the call up to its `fuel` argument.
    fn eliminated(&mut self, head: &str, callee: usize, is_marked: bool) -> String {
        let arguments = self.arguments(callee, true);
        let names: String = (0..arguments.len()).map(|index| format!("x{index}, ")).collect();
        let arguments = arguments.join(", ");
        let deferred = match self.program.variant {
            Variant::Annotated if is_marked => return format!("tail!({head}{arguments}))"),
            Variant::Annotated | Variant::Plain => return format!("{head}{arguments})"),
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
