//! The outline of a program: its functions, where they live and how they are annotated.
//!
//! Each function calls the next and the last calls the first, so every tail call is on a cycle
//! and the contract promises to eliminate it.

use fastrand::Rng;

use crate::attributes::{self, Tracking};
use crate::batch::Batch;
use crate::body::Writer;
use crate::scope::{Kind, Scope};

pub const IMPORTS: &str =
    "use crate::{bail_if, jump, machine, read, ring, spelt, support::*};\nuse tco::{tail, tco};";

pub const UNMARKED: &str = "#[tco(mixed)]\n";

/// Each variant is printed from the same seed, so no random choice may depend on it.
#[derive(Clone, Copy, PartialEq)]
pub enum Variant {
    Annotated,
    /// With no `tail!` and no `drop_early`. It is compared with its own text, and so may differ.
    Unmarked,
    Growing,
    Plain,
    Model,
}

impl Variant {
    /// It takes a line even where it is absent, so that variants agree on the lines of callers.
    pub fn attribute(self, if_annotated: &'static str) -> &'static str {
        match self {
            Variant::Annotated => if_annotated,
            Variant::Unmarked => UNMARKED,
            Variant::Growing => "#[tco(grow)]\n",
            Variant::Plain | Variant::Model => "\n",
        }
    }

    /// The others cannot: with `#[track_caller]`, only self calls are eliminated.
    pub fn tracks_callers(self) -> bool {
        matches!(self, Variant::Growing | Variant::Plain)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Home {
    Functions,
    Module,
    Methods,
    Impl,
    TraitImpl,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Recursion {
    TailOnly,
    Mixed,
    Deep,
}

pub struct Signature {
    /// The types of the parameters after `fuel`.
    pub parameters: Vec<&'static str>,
    pub output: &'static str,
    pub tracking: Tracking,
    /// As it stands before `fn`.
    pub abi: &'static str,
}

pub struct Program {
    pub variant: Variant,
    pub home: Home,
    pub recursion: Recursion,
    pub receiver: Option<&'static str>,
    pub functions: Vec<Signature>,
    pub has_heap_frames: bool,
    /// Only some programs do, since a body with an unknown macro is rewritten in another way.
    pub passes_tokens_to_macros: bool,
    /// `grow` goes on each function, even if they form a group.
    grows_one_by_one: bool,
}

pub fn module(seed: u64) -> String {
    use Variant::*;
    let [annotated, growing, plain, model] =
        [Annotated, Growing, Plain, Model].map(|variant| print(seed, variant));
    let program = outline(&mut Rng::with_seed(seed), Batch::of(seed), Plain);
    let is_bounded = program.recursion == Recursion::TailOnly || program.has_heap_frames;
    format!(
        "mod annotated {{\n{annotated}}}\nmod growing {{\n{growing}}}\nmod plain {{\n{plain}}}\n\
         mod model {{\n{model}}}\npub fn check() {{\n    use crate::support::*;\n    \
         compare_with_model({seed}, {is_bounded}, annotated::run, plain::run, model::run);\n    \
         compare_with_plain({seed}, growing::run, plain::run);\n}}\n"
    )
}

fn outline(rng: &mut Rng, batch: Batch, variant: Variant) -> Program {
    use {Home::*, Recursion::*};
    // Only portable batches test heap frames, so they get more of `deep`.
    let favourite = if batch.is_portable { Deep } else { TailOnly };
    let recursion = pick(rng, &[favourite, favourite, TailOnly, Mixed, Deep]);
    let has_heap_frames = recursion == Deep && batch.is_portable;
    let homes = [Functions, Module, Methods, Impl, TraitImpl];
    let home = pick(rng, if has_heap_frames { &homes[..4] } else { &homes });
    let (passes_tokens_to_macros, grows_one_by_one) = (rng.u8(..3) == 0, rng.u8(..3) == 0);
    let receiver = pick(rng, &["&self", "&self", "&mut self", "self"]);
    let receiver = (!matches!(home, Functions | Module)).then_some(receiver);
    // Alone, a `deep` function with heap frames protects only its self calls. And a call to a
    // lone method that makes no tail call is ordinary.
    let is_alone = recursion == Deep && matches!(home, Functions | Methods);
    let outputs = ["()", "bool", "u64", "Option<Token>", "Result<u64, Token>"];
    let shared_output = pick(rng, &outputs);
    let types = ["u64", "Token", "Token", "(Token, Token)", "&Token"];
    let parameters = |rng: &mut Rng| (0..rng.u8(..4)).map(|_| pick(rng, &types)).collect();
    let shared_parameters: Option<Vec<_>> = (rng.u8(..4) == 0).then(|| parameters(rng));
    let functions = (0..if is_alone { 1 } else { rng.u8(1..=3) }).map(|_| Signature {
        parameters: shared_parameters.clone().unwrap_or_else(|| parameters(rng)),
        output: if recursion == Deep && rng.bool() { pick(rng, &outputs) } else { shared_output },
        tracking: pick(rng, &[Tracking::Nowhere, Tracking::OnFunction, Tracking::Nowhere]),
        abi: "",
    });
    let mut functions: Vec<_> = functions.collect();
    // Neither heap frames nor `#[track_caller]` go with an ABI.
    for function in functions.iter_mut().filter(|_| !has_heap_frames) {
        if rng.u8(..3) == 0 {
            function.abi = pick(rng, &["extern \"C-unwind\" ", "extern \"system-unwind\" "]);
            function.tracking = Tracking::Nowhere;
        }
    }
    Program {
        variant,
        home,
        recursion,
        receiver,
        functions,
        has_heap_frames,
        passes_tokens_to_macros,
        grows_one_by_one,
    }
}

pub fn print(seed: u64, variant: Variant) -> String {
    let rng = &mut Rng::with_seed(seed);
    let program = outline(rng, Batch::of(seed), variant);
    let tco = variant.attribute(match program.recursion {
        Recursion::TailOnly => "#[tco(drop_early)]\n",
        Recursion::Mixed => "#[tco(mixed, drop_early)]\n",
        Recursion::Deep => "#[tco(deep, drop_early)]\n",
    });
    let is_one_by_one = matches!(program.home, Home::Functions | Home::Methods)
        || variant == Variant::Growing && program.grows_one_by_one;
    let (on_group, on_function) = if is_one_by_one { ("\n", tco) } else { (tco, "\n") };
    // `grow` needs no help from the trait.
    let on_trait = if variant == Variant::Annotated { "#[tco]\n" } else { "" };
    let indices = 0..program.functions.len();
    let functions: String =
        indices.map(|index| function(&program, index, on_function, rng)).collect();
    let items = match program.home {
        Home::Functions => functions,
        Home::Module => {
            format!("use group::f0;\n{on_group}mod group {{\nuse super::*;\n{functions}}}")
        }
        Home::Methods | Home::Impl => {
            format!("machine!();\n{on_group}impl Machine {{\n{functions}}}")
        }
        Home::TraitImpl => format!(
            "machine!();\n{on_trait}trait Steps {{\n{}}}\n\
             {on_group}impl Steps for Machine {{\n{functions}}}",
            declarations(&program)
        ),
    };
    indent(&format!("{IMPORTS}\nconst FIRST_LINE: u32 = line!();\n{items}\n{}", run(&program)))
}

fn declarations(program: &Program) -> String {
    let receiver = program.receiver.unwrap_or_default();
    let declare = |(index, Signature { parameters, output, abi, .. }): (usize, &Signature)| {
        let parameters: String = parameters.iter().map(|ty| format!(", _: {ty}")).collect();
        format!("{abi}fn f{index}({receiver}, fuel: u32{parameters}) -> {output};\n")
    };
    program.functions.iter().enumerate().map(declare).collect()
}

fn function(program: &Program, index: usize, tco: &str, rng: &mut Rng) -> String {
    let Signature { parameters, output, tracking, abi } = &program.functions[index];
    let mut scope = Scope::default();
    let mut inputs = vec!["fuel: u32".to_owned()];
    let mut names = 'a'..='f';
    for &ty in parameters {
        let mut bind = |kind| {
            let name = names.next().unwrap();
            let (pattern, kind) = match rng.u8(..6) {
                0 => return "_".to_owned(),
                1 => (format!("mut {name}"), kind),
                2 if kind == Kind::Token => (format!("ref {name}"), Kind::Unusable),
                _ => (name.to_string(), kind),
            };
            scope.variables.push((name, kind));
            pattern
        };
        let pattern = match ty {
            "u64" => bind(Kind::Number),
            "Token" => bind(Kind::Token),
            "&Token" => bind(Kind::Reference),
            _ => format!("({}, {})", bind(Kind::Token), bind(Kind::Token)),
        };
        inputs.push(format!("{pattern}: {ty}"));
    }
    attributes::on_parameters(rng, &mut inputs);
    inputs.splice(..0, program.receiver.map(str::to_owned));
    let tracked = tracking.attribute(program.variant);
    let attributes = attributes::on_function(rng, &[tco, tracked]);
    let visibility = if program.home == Home::Module { "pub " } else { "" };
    let output = if *output == "()" { String::new() } else { format!(" -> {output}") };
    let body = Writer::new(program, index, scope, rng).body();
    format!("{attributes}{visibility}{abi}fn f{index}({}){output} {body}\n", inputs.join(", "))
}

fn run(program: &Program) -> String {
    let argument = |ty: &&str| match *ty {
        "u64" => ", 1",
        "Token" => ", token(2)",
        "&Token" => ", &token(3)",
        _ => ", (token(4), token(5))",
    };
    let arguments: String = program.functions[0].parameters.iter().map(argument).collect();
    let receiver = if program.receiver.is_some() { "Machine::pair()." } else { "" };
    let call = program.finished(format!("{receiver}f0(fuel{arguments})"));
    format!("pub fn run(fuel: u32) -> u64 {{\n{call}.digest()\n}}")
}

pub fn indent(code: &str) -> String {
    let mut depth = 0;
    let indent_line = |line: &str| {
        depth -= usize::from(line.starts_with('}'));
        let indented = format!("{}{line}\n", "    ".repeat(depth));
        depth += usize::from(line.ends_with('{'));
        indented
    };
    code.lines().map(indent_line).collect()
}

pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.u8(..choices.len() as u8) as usize]
}
