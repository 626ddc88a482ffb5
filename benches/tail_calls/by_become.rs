//! The workloads with the unstable `become`.

common!(#[cfg(true)] #[cfg(true)] become);
scanner!(#[cfg(true)] #[cfg(true)] become);
threaded_vm!(#[cfg(true)] #[cfg(true)] become);
