//! A connection's states as async methods. They hand over to each other for as long as it lasts, in
//! constant memory.

use std::future::poll_fn;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use tco::tco;

/// Stands for a socket, on which every byte must be waited for.
struct Socket<I> {
    bytes: I,
    is_ready: bool,
}

impl<I: Iterator<Item = u8>> Socket<I> {
    async fn read(&mut self) -> Option<u8> {
        poll_fn(|context| {
            self.is_ready = !self.is_ready;
            context.waker().wake_by_ref();
            if self.is_ready { Poll::Ready(self.bytes.next()) } else { Poll::Pending }
        })
        .await
    }
}

/// Each frame is a length, that many bytes, and their sum.
struct Connection<I> {
    socket: Socket<I>,
    frames: u32,
}

#[tco]
impl<I: Iterator<Item = u8>> Connection<I> {
    async fn header(&mut self) -> Result<u32, &'static str> {
        match self.socket.read().await {
            Some(length) => self.payload(length, 0).await,
            None => Ok(self.frames),
        }
    }

    async fn payload(&mut self, left: u8, sum: u8) -> Result<u32, &'static str> {
        if left == 0 {
            return self.checksum(sum).await;
        }
        let byte = self.socket.read().await.ok_or("the frame is cut short")?;
        self.payload(left - 1, sum.wrapping_add(byte)).await
    }

    async fn checksum(&mut self, sum: u8) -> Result<u32, &'static str> {
        if self.socket.read().await != Some(sum) {
            return Err("the checksum is wrong");
        }
        self.frames += 1;
        self.header().await
    }
}

fn main() {
    let bytes = std::iter::repeat_n([2, 20, 22, 42], 250_000).flatten();
    let mut connection = Connection { socket: Socket { bytes, is_ready: true }, frames: 0 };
    let mut task = pin!(connection.header());
    let outcome = loop {
        if let Poll::Ready(outcome) = task.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            break outcome;
        }
    };
    assert_eq!(outcome, Ok(250_000));
    println!("{outcome:?}");
}
