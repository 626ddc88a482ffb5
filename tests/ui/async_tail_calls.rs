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

mod other_box {
    pub struct Box<T>(T);

    impl<T> Box<T> {
        pub async fn pin(future: impl Future<Output = u8>) -> u8 {
            std::boxed::Box::pin(future).await + 1
        }
    }

    #[tco::tco]
    async fn counts(n: u8) -> u8 {
        if n == 0 { 0 } else { Box::<()>::pin(counts(n - 1)).await }
    }
}

fn main() {}
