use tco_macros::tco_with_heap_frames as tco;

struct Thief;

impl Thief {
    async fn __tco_heap(_: u32) -> u32 {
        0
    }
}

#[tco(deep)]
fn depth(n: u32) -> u32 {
    #[allow(non_camel_case_types)]
    type depth = Thief;
    1 + depth(n - 1)
}

fn main() {}
