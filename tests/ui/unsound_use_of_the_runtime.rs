//! Safe code that uses the runtime directly.

use std::cell::Cell;

use tco::__private::{Witness, n0, n1};
use tco::{tail, tco};

#[tco]
fn length(text: &str) -> usize {
    tail!(str::len(text))
}

#[tco]
unsafe fn trusts() -> usize {
    length("")
}

fn returns<R>() -> Witness<(R, ())> {
    Witness::NEW
}

fn passes_on_a_local() {
    n0::twin(returns(), |cx| {
        let text = String::new();
        cx.go::<0, _>(length::__tco(&text))
    });
}

fn returns_a_local() {
    n0::twin(returns(), |cx| {
        let text = String::new();
        cx.finish(text.as_str())
    });
}

fn keeps_the_frame() {
    let kept = Cell::new(None);
    n1::twin(returns::<u8>(), &&kept, |kept, cx| {
        kept.set(Some(cx));
        loop {}
    });
}

fn reuses_a_proof() {
    let kept = Cell::new(None);
    n1::twin(returns(), &&kept, |kept, cx| kept.replace(Some(cx.finish(1))).unwrap());
}

fn gives_another_result() {
    n0::twin(returns::<String>(), |cx| cx.go::<0, _>(length::__tco("")));
}

fn skips_the_permit() {
    n0::twin(returns(), |cx| cx.go::<0, _>(trusts::__tco()));
}

fn leaves_the_thread() {
    n0::twin(returns(), |cx| {
        std::thread::scope(|scope| _ = scope.spawn(|| drop(cx.finish(1))));
        loop {}
    });
}

fn main() {}
