use std::rc::Rc;

use tco::{tail, tco};

#[tco]
fn boxed(next: &Box<dyn Fn(&str) -> usize>, text: &str) -> usize {
    tail!(next(text))
}

#[tco]
fn borrowed(next: &dyn Fn(u32) -> u32) -> u32 {
    tail!(next(1))
}

struct Node {
    then: Rc<dyn Fn(u32) -> u32>,
    once: Box<dyn FnMut(u32) -> u32>,
}

#[tco]
fn shared(node: &Node) -> u32 {
    tail!((node.then)(1))
}

#[tco]
fn unique(node: &mut Node) -> u32 {
    tail!((node.once)(1))
}

#[tco]
fn captures(n: u32) -> u32 {
    let add = |more| n + more;
    tail!(add(1))
}

fn main() {}
