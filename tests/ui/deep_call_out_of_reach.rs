use tco_macros::tco_with_heap_frames as tco;

struct Node(Box<Node>);

#[tco(deep)]
impl Node {
    #[track_caller]
    fn without_frames(&self) -> u32 {
        1 + self.0.without_frames()
    }
}

#[tco(deep)]
fn hidden(n: u32) -> u32 {
    if n > 0 {
        return 1 + hidden(n - 1);
    }
    let hidden = |n| n + 5;
    1 + hidden(n)
}

fn main() {}
