use std::rc::Rc;

use tco::{tail, tco};

#[tco]
async fn length(text: &str) -> usize {
    text.len()
}

#[tco]
async fn lends_a_local() -> usize {
    let text = String::new();
    tail!(length(text.as_str()).await)
}

struct Owner(String);

#[tco]
impl Owner {
    async fn lends_itself(self) -> usize {
        tail!(length(&self.0).await)
    }
}

#[tco]
async fn holds_an_rc() -> usize {
    let shared = Rc::new(1);
    std::future::ready(()).await;
    *shared
}

#[tco]
async fn hands_over() -> usize {
    tail!(holds_an_rc().await)
}

fn main() {
    std::thread::spawn({
        let future = hands_over();
        move || drop(future)
    });
}
