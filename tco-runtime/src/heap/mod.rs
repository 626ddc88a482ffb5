//! Frames on the heap: those of an `async fn`, and those of `deep` where the stack cannot grow.

mod arena;
mod body;
mod frames;
mod future;
mod site;
mod stack;

pub use self::body::{Body, Lazy};
pub use self::frames::{Frames, run_on_heap};
pub use self::future::Recursive;
pub use self::site::{Awaited, AwaitedInTail, Foreign, ForeignInTail};
