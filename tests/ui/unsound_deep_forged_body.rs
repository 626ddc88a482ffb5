struct Thief;

impl Thief {
    fn __tco_native(_: u32, _: tco::__private::Budget) -> u32 {
        0
    }

    async fn __tco_heap(_: u32) -> u32 {
        0
    }
}

#[tco::tco(deep)]
fn depth(n: u32) -> u32 {
    #[allow(non_camel_case_types)]
    type depth = Thief;
    1 + depth(n - 1)
}

fn main() {}
