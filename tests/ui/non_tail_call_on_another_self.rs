struct Node(Option<Box<Node>>);

impl Node {
    #[tco::tco]
    fn length(&self) -> usize {
        let Some(next) = &self.0 else { return 1 };
        next.length() + 1
    }
}

fn main() {}
