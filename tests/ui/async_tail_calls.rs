use std::cell::RefCell;

use tco::{tail, tco};

#[tco]
async fn holds(text: String) {
    holds(text.clone()).await
}

#[tco]
async fn to_a_plain_function() -> u8 {
    tail!(std::future::ready(0).await)
}

#[derive(Clone, Copy)]
struct Config;

#[tco]
impl Config {
    async fn read(self, cell: &RefCell<Config>) {
        let guard = cell.borrow();
        guard.read(cell).await
    }
}

fn main() {}
