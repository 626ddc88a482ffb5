//! The outline of a program: its functions, where they live and how they are annotated.
//!
//! Each function calls the next and the last calls the first, so every tail call is on a cycle
//! and the contract promises to eliminate it.

use fastrand::Rng;

use crate::body::Writer;
use crate::scope::{Kind, Scope};

/// Each variant is printed from the same seed, so no random choice may depend on it.
#[derive(Clone, Copy, PartialEq)]
pub enum Variant {
    Annotated,
    Plain,
    Model,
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
}

pub struct Program {
    pub variant: Variant,
    pub home: Home,
    pub recursion: Recursion,
    pub receiver: Option<&'static str>,
    pub functions: Vec<Signature>,
}

pub fn module(seed: u64) -> String {
    let [annotated, plain, model] =
        [Variant::Annotated, Variant::Plain, Variant::Model].map(|variant| print(seed, variant));
    let is_bounded =
        outline(&mut Rng::with_seed(seed), Variant::Plain).recursion != Recursion::Mixed;
    format!(
        "mod seed_{seed} {{\nmod annotated {{\n{annotated}}}\nmod plain {{\n{plain}}}\n\
         mod model {{\n{model}}}\npub fn check() {{\n    crate::support::compare({seed}, \
         {is_bounded}, annotated::run, plain::run, model::run)\n}}\n}}\n"
    )
}

fn outline(rng: &mut Rng, variant: Variant) -> Program {
    use {Home::*, Recursion::*};
    let recursion = pick(rng, &[TailOnly, TailOnly, TailOnly, Mixed, Deep, Deep]);
    let homes = [Functions, Module, Methods, Impl, TraitImpl];
    let home = pick(rng, if recursion == Deep { &homes[..4] } else { &homes });
    let receiver = pick(rng, &["&self", "&self", "&mut self", "self"]);
    let receiver = (!matches!(home, Functions | Module)).then_some(receiver);
    // Alone, a `deep` function protects only its self calls.
    let is_alone = recursion == Deep && matches!(home, Functions | Methods);
    let outputs = ["()", "bool", "u64", "Option<Token>", "Result<u64, Token>"];
    let shared_output = pick(rng, &outputs);
    let types = ["u64", "Token", "Token", "(Token, Token)", "&Token"];
    let functions = (0..if is_alone { 1 } else { rng.u8(1..=3) }).map(|_| Signature {
        parameters: (0..rng.u8(..4)).map(|_| pick(rng, &types)).collect(),
        output: if recursion == Deep && rng.bool() { pick(rng, &outputs) } else { shared_output },
    });
    Program { variant, home, recursion, receiver, functions: functions.collect() }
}

pub fn print(seed: u64, variant: Variant) -> String {
    let rng = &mut Rng::with_seed(seed);
    let program = outline(rng, variant);
    let annotate = |attribute| if variant == Variant::Annotated { attribute } else { "" };
    let tco = annotate(match program.recursion {
        Recursion::TailOnly => "#[tco]\n",
        Recursion::Mixed => "#[tco(mixed)]\n",
        Recursion::Deep => "#[tco(deep)]\n",
    });
    let prefix = match program.home {
        Home::Functions | Home::Methods => tco,
        Home::Module => "pub ",
        Home::Impl | Home::TraitImpl => "",
    };
    let indices = 0..program.functions.len();
    let functions: String =
        indices.map(|index| format!("{prefix}{}\n", function(&program, index, rng))).collect();
    let items = match program.home {
        Home::Functions => functions,
        Home::Module => format!("use group::f0;\n{tco}mod group {{\nuse super::*;\n{functions}}}"),
        Home::Methods => format!("machine!();\nimpl Machine {{\n{functions}}}"),
        Home::Impl => format!("machine!();\n{tco}impl Machine {{\n{functions}}}"),
        Home::TraitImpl => format!(
            "machine!();\n{}trait Steps {{\n{}}}\n{tco}impl Steps for Machine {{\n{functions}}}",
            annotate("#[tco]\n"),
            declarations(&program)
        ),
    };
    let imports = "use crate::{bail_if, machine, support::*};\nuse tco::{tail, tco};";
    indent(&format!("{imports}\n{items}\n{}", run(&program)))
}

fn declarations(program: &Program) -> String {
    let receiver = program.receiver.unwrap_or_default();
    let declare = |(index, Signature { parameters, output }): (usize, &Signature)| {
        let parameters: String = parameters.iter().map(|ty| format!(", _: {ty}")).collect();
        format!("fn f{index}({receiver}, fuel: u32{parameters}) -> {output};\n")
    };
    program.functions.iter().enumerate().map(declare).collect()
}

fn function(program: &Program, index: usize, rng: &mut Rng) -> String {
    let Signature { parameters, output } = &program.functions[index];
    let mut scope = Scope::default();
    let mut inputs: Vec<_> = program.receiver.map(str::to_owned).into_iter().collect();
    inputs.push("fuel: u32".to_owned());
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
    let output = if *output == "()" { String::new() } else { format!(" -> {output}") };
    let body = Writer::new(program, index, scope, rng).body();
    format!("fn f{index}({}){output} {body}", inputs.join(", "))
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

fn indent(code: &str) -> String {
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
