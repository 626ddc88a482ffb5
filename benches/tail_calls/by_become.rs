//! The workloads with the unstable `become`.

common!(#[cfg(true)] #[cfg(true)] become);
scanner!(#[cfg(true)] #[cfg(true)] become);
instructions!(threaded #[cfg(true)] #[cfg(true)] Pointer, pointer, become);
