//! Programs of one `const fn`. It can log nothing, so it mixes its path into its result.

use fastrand::Rng;

use crate::attributes;
use crate::program::{IMPORTS, Variant, indent, pick};

/// The compiler evaluates no more than 128 frames, so it reaches this depth only by elimination.
const FUEL: u32 = 500;

pub fn module(seed: u64) -> String {
    let [annotated, growing, plain] =
        [Variant::Annotated, Variant::Growing, Variant::Plain].map(|variant| print(seed, variant));
    format!(
        "mod annotated {{\n{annotated}}}\nmod growing {{\n{growing}}}\nmod plain {{\n{plain}}}\n\
         pub fn check() {{\n    crate::support::compare_constants({FUEL}, \
         const {{ annotated::run({FUEL}) }}, annotated::run, growing::run, plain::run)\n}}\n"
    )
}

pub fn print(seed: u64, variant: Variant) -> String {
    let rng = &mut Rng::with_seed(seed);
    let receiver = pick(rng, &[None, Some("&self"), Some("&self"), Some("self")]);
    let tco = variant.attribute("#[tco]\n");
    let (on_group, on_function) = if rng.bool() { (tco, "\n") } else { ("\n", tco) };
    let mut inputs =
        ["fuel: u32", "a: u64", pick(rng, &["b: u64", "mut b: u64"])].map(str::to_owned).to_vec();
    attributes::on_parameters(rng, &mut inputs);
    inputs.splice(..0, receiver.map(str::to_owned));
    let function = format!(
        "{}pub const fn f({}) -> u64 {{\nif fuel == 0 {{\nreturn mix(a, b);\n}}\n{}\n}}\n",
        attributes::on_function(rng, &[on_function]),
        inputs.join(", "),
        Writer { rng, receiver }.tail(3)
    );
    let (items, callee) = match receiver {
        None => (format!("{on_group}mod group {{\nuse super::*;\n{function}}}"), "group::f"),
        Some(_) => (format!("ring!();\n{on_group}impl Ring {{\n{function}}}"), "Ring(0).f"),
    };
    let run = format!("pub const fn run(fuel: u32) -> u64 {{\n{callee}(fuel, 1, 2)\n}}");
    indent(&format!("{IMPORTS}\n{items}\n{run}"))
}

struct Writer<'a> {
    rng: &'a mut Rng,
    receiver: Option<&'static str>,
}

impl Writer<'_> {
    fn tail(&mut self, nesting: u8) -> String {
        if nesting == 0 {
            return self.call();
        }
        let (number, inner) = (self.number(), self.tail(nesting - 1));
        match self.rng.u8(..6) {
            0 => format!("if {number} % 2 == 0 {{\n{inner}\n}} else {{\n{}\n}}", self.tail(0)),
            1 => format!("match {number} % 3 {{\n0 => {},\nb => {{\n{inner}\n}}\n}}", self.tail(0)),
            2 => format!("if {number} % 2 == 0 {{\nreturn {};\n}}\n{inner}", self.tail(0)),
            3 => format!("let {} = {number};\n{inner}", pick(self.rng, &["a", "b"])),
            4 => format!("loop {{\nbreak {{\n{inner}\n}};\n}}"),
            _ => inner,
        }
    }

    fn call(&mut self) -> String {
        let arguments = format!("fuel - 1, {}, {}", self.number(), self.number());
        let Some(receiver) = self.receiver else { return format!("f({arguments})") };
        let other = if receiver == "self" { "self.turned()" } else { "self.next()" };
        let this = pick(self.rng, &["self", other, other]);
        if this == "self" && self.rng.bool() {
            return format!("self.f({arguments})");
        }
        format!("Self::f({this}, {arguments})")
    }

    fn number(&mut self) -> String {
        match self.rng.u8(..6) {
            0 => "a".to_owned(),
            1 => "b".to_owned(),
            2 if self.receiver.is_some() => format!("mix(self.0, {})", self.number()),
            3 => format!("mix(fuel as u64, {})", self.number()),
            _ => format!("mix(a, b ^ {})", self.rng.u8(..)),
        }
    }
}
