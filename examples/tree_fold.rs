//! Folds a tree a million levels deep with closures that are chosen at run time.

use tco::Trampoline;

/// Children are indices, so that dropping the tree does not recurse either.
enum Node {
    Leaf(u64),
    Fork(usize, usize),
}

fn fold<'a, T: 'a>(
    tree: &'a [Node],
    at: usize,
    leaf: &'a dyn Fn(u64) -> T,
    fork: &'a dyn Fn(T, T) -> T,
) -> Trampoline<'a, T> {
    match tree[at] {
        Node::Leaf(value) => Trampoline::ret(leaf(value)),
        Node::Fork(left, right) => Trampoline::suspend(move || fold(tree, left, leaf, fork))
            .flat_map(move |left| fold(tree, right, leaf, fork).map(|right| fork(left, right))),
    }
}

fn main() {
    let mut tree = vec![Node::Leaf(2)];
    tree.extend((0..1_000_000).map(|below| Node::Fork(below, 0)));
    let root = tree.len() - 1;
    println!("sum {}", fold(&tree, root, &|value| value, &|a, b| a + b).run());
    println!("height {}", fold(&tree, root, &|_| 0, &|a: u32, b| 1 + a.max(b)).run());
}
