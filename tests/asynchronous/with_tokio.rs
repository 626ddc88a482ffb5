//! A multi-threaded runtime, and real sockets.

use tco::tco;
use tokio::io::{AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

fn block_on<T>(future: impl Future<Output = T>) -> T {
    let mut builder = tokio::runtime::Builder::new_multi_thread();
    builder.worker_threads(2).enable_io().build().unwrap().block_on(future)
}

#[test]
fn a_connection_hands_over_a_million_times_in_one_place() {
    struct Connection {
        input: BufReader<TcpStream>,
        places: std::collections::HashSet<usize>,
    }
    #[tco]
    impl Connection {
        async fn header(&mut self, frames: u32) -> u32 {
            let Some(length) = self.input.read_u8().await.ok() else { return frames };
            self.body(length, frames).await
        }

        async fn body(&mut self, length: u8, frames: u32) -> u32 {
            let mut buffer = [0; 4];
            self.input.read_exact(&mut buffer[..length.into()]).await.unwrap();
            self.places.insert(place(&buffer));
            self.header(frames + 1).await
        }
    }
    fn place<T>(value: &T) -> usize {
        std::ptr::from_ref(value).addr()
    }

    let (frames, places) = block_on(async {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mut client = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
        let input = BufReader::new(listener.accept().await.unwrap().0);
        let server = tokio::spawn(async {
            let mut connection = Connection { input, places: Default::default() };
            (connection.header(0).await, connection.places.len())
        });
        client.write_all(&[2, 0, 0].repeat(500_000)).await.unwrap();
        drop(client);
        server.await.unwrap()
    });
    assert!(frames == 500_000 && places < 4, "{frames} frames in {places} places");
}

#[test]
fn a_walk_spawns_its_children() {
    #[tco(grow, send)]
    async fn leaves(depth: u32) -> u32 {
        let Some(below) = depth.checked_sub(1) else { return 1 };
        let left = tokio::spawn(leaves(below));
        leaves(below).await + left.await.unwrap()
    }
    assert_eq!(block_on(leaves(10)), 1024);
}
