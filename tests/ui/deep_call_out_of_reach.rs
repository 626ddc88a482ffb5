use tco_macros::tco_with_heap_frames as tco;

macro_rules! after_arrow {
    (=> $value:expr) => {
        $value
    };
}

#[tco(deep)]
fn in_tokens(n: u32) -> u32 {
    1 + after_arrow!(=> in_tokens(n))
}

#[tco(deep)]
fn by_path(n: u32) -> u32 {
    1 + crate::by_path(n)
}

struct Node(Box<Node>);

#[tco(deep)]
impl Node {
    fn with_turbofish<T>(&self) -> u32 {
        1 + self.0.with_turbofish::<T>()
    }

    #[track_caller]
    fn without_frames(&self) -> u32 {
        1 + self.0.without_frames()
    }
}

fn main() {}
