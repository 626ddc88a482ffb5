use tco::tco;

macro_rules! inspect {
    ($($tokens:tt)*) => {
        0
    };
}

#[tco]
fn forges_a_tag(n: u8) -> u8 {
    if n > 0 {
        return forges_a_tag(n - 1);
    }
    let byte = inspect!(0 as [u8; { #[__tco_tag(0)] forges_a_tag(n) }]);
    byte
}

#[tco(grow)]
mod group {
    #[track_caller]
    pub fn __tco_argument_1(_: u8, _: fn(u8, u8)) {}

    pub fn __tco_own() {}

    pub fn __tco_is_fine() {}
}

fn main() {}
