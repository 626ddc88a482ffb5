use tco::tco;

#[tco]
const fn even(n: u32) -> bool {
    n == 0 || odd(n - 1)
}

#[tco]
const fn odd(n: u32) -> bool {
    if n > 9 { crate::odd(n - 2) } else { n != 0 && even(n - 1) }
}

#[tco]
mod traced {
    #[track_caller]
    pub fn ping(n: u32) {
        pong(n)
    }

    fn pong(n: u32) {
        ping(n)
    }
}

fn main() {}
