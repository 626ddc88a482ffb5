use tco_macros::tco_with_heap_frames as tco;

struct Tree(Vec<Tree>);

#[tco(deep)]
fn size(tree: &Tree) -> usize {
    1 + tree.0.iter().map(size).sum::<usize>()
}

impl Tree {
    #[tco(deep)]
    fn height(&self) -> usize {
        1 + self.0.iter().map(|child| child.height()).max().unwrap_or(0)
    }
}

fn main() {}
