use std::prelude::v1::Default as Debug;

#[tco::tco(grow)]
#[derive(Debug)]
struct Node(Vec<Node>);

fn main() {}
