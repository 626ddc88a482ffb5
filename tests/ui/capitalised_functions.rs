#![allow(non_snake_case)]

#[tco::tco]
fn Expr(n: u32) -> u32 {
    Term(n)
}

fn Term(n: u32) -> u32 {
    n
}

fn main() {}
