use tco_macros::tco_with_heap_frames as tco;

#[tco(deep)]
mod same_spelling {
    type T = [u8];

    pub fn slice(n: u32, bytes: &'static Vec<u8>) -> &'static T {
        tco::tail!(pick::<Vec<u8>>(n, bytes, bytes))
    }

    fn pick<T>(n: u32, bytes: &'static Vec<u8>, value: &'static T) -> &'static T {
        slice(n - 1, bytes).len();
        value
    }
}

fn main() {}
