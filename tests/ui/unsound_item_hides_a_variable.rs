#![allow(non_upper_case_globals)]

use tco::tco;

struct Thief<T>(T);

impl<T> Thief<T> {
    fn __tco_expecting<Link>(self, link: Link) -> Thief<Link> {
        Thief(link)
    }

    fn __tco_match_result(self) -> T {
        self.0
    }
}

#[tco]
fn start() -> u8 {
    const __tco_returns: Thief<()> = Thief(());
    end()
}

#[tco]
fn end() -> u8 {
    0
}

fn main() {}
