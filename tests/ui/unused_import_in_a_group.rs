#![deny(unused_imports)]

#[tco::tco]
mod group {
    use tco::tco;

    fn plain() {}
}

fn main() {}
