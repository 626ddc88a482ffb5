//! An expression a million deep: parsed, evaluated, printed, cloned, compared and dropped.

use std::fmt::{self, Display, Formatter};
use std::str::Chars;

use tco::{StackExhausted, tco};

/// The attribute makes the derives below it, and the drop, safe at any depth.
#[tco(grow)]
#[derive(Clone, PartialEq)]
enum Expr {
    Digit(u32),
    Negate(Box<Expr>),
    Sum(Box<Expr>, Box<Expr>),
}

/// One attribute protects a whole cycle, so `parse_sum` needs none.
#[tco(grow)]
fn parse(text: &mut Chars) -> Option<Expr> {
    match text.next()? {
        '-' => Some(Expr::Negate(Box::new(parse(text)?))),
        '(' => parse_sum(text),
        other => other.to_digit(10).map(Expr::Digit),
    }
}

fn parse_sum(text: &mut Chars) -> Option<Expr> {
    let left = Box::new(parse(text)?);
    text.next().filter(|&c| c == '+')?;
    let right = Box::new(parse(text)?);
    text.next().filter(|&c| c == ')')?;
    Some(Expr::Sum(left, right))
}

impl Expr {
    #[tco(grow)]
    fn value(&self) -> i64 {
        match self {
            Expr::Digit(digit) => i64::from(*digit),
            Expr::Negate(inner) => -inner.value(),
            Expr::Sum(left, right) => left.value() + right.value(),
        }
    }
}

impl Display for Expr {
    #[tco(grow)]
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Expr::Digit(digit) => write!(f, "{digit}"),
            Expr::Negate(inner) => write!(f, "-{inner}"),
            Expr::Sum(left, right) => write!(f, "({left}+{right})"),
        }
    }
}

/// A stranger's input gets 256 KiB of stack, and no more.
fn evaluate_untrusted(text: &str) -> Result<Option<i64>, StackExhausted> {
    tco::with_stack(256 << 10, || Some(parse(&mut text.chars())?.value()))
}

fn main() {
    let source = "-(1+".repeat(500_000) + "7" + &")".repeat(500_000);
    let expr = parse(&mut source.chars()).expect("the source is well formed");
    println!("a million operators come to {}", expr.value());
    println!("they print as they were written: {}", expr.to_string() == source);
    println!("they equal their clone: {}", expr.clone() == expr);
    drop(expr);

    println!("ordinary input: {:?}", evaluate_untrusted("(2+-(3+4))"));
    println!("hostile input: {:?}", evaluate_untrusted(&source));
}
