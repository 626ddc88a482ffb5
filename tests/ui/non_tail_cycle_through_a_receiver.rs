struct Node(Option<Box<Node>>);

#[tco::tco]
impl Node {
    fn size(&self) -> u32 {
        1 + self.below()
    }

    fn below(&self) -> u32 {
        let Some(next) = &self.0 else { return 0 };
        next.size()
    }
}

fn main() {}
