use tco_macros::tco_with_heap_frames as tco;

struct Node(Box<Node>);

#[tco(deep)]
impl Node {
    #[track_caller]
    fn without_frames(&self) -> u32 {
        1 + self.0.without_frames()
    }
}

fn main() {}
