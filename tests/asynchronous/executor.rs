use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

pub fn poll_once<T>(future: Pin<&mut (impl Future<Output = T> + ?Sized)>) -> Poll<T> {
    future.poll(&mut Context::from_waker(Waker::noop()))
}

/// Returns the output, and how often the future was pending.
pub fn run<T>(future: impl Future<Output = T>) -> (T, u32) {
    let (mut future, mut pauses) = (pin!(future), 0);
    loop {
        match poll_once(future.as_mut()) {
            Poll::Ready(output) => return (output, pauses),
            Poll::Pending => pauses += 1,
        }
    }
}

pub async fn pause() {
    let mut polls = [Poll::Pending, Poll::Ready(())].into_iter();
    std::future::poll_fn(|context| {
        context.waker().wake_by_ref();
        polls.next().unwrap()
    })
    .await
}
