//! What is left of wasm's two stacks. Code can read the one in linear memory, but not the engine's,
//! which usually ends first. So annotated calls are counted, and each is charged for a part of it.

/// Held for as long as a checked call lasts. It is nothing on other targets.
pub struct Level(());

impl Level {
    #[inline(always)]
    pub fn enter() -> Self {
        #[cfg(all(target_family = "wasm", not(any(miri, target_feature = "atomics"))))]
        wasm::count(1);
        Level(())
    }
}

#[cfg(all(target_family = "wasm", not(any(miri, target_feature = "atomics"))))]
pub use wasm::estimate;

#[cfg(not(all(target_family = "wasm", not(any(miri, target_feature = "atomics")))))]
#[allow(dead_code, reason = "a stack that grows knows better")]
pub fn estimate() -> Option<usize> {
    None
}

// With threads, the linker's bounds are those of only one of them.
#[cfg(all(target_family = "wasm", not(any(miri, target_feature = "atomics"))))]
mod wasm {
    use core::sync::atomic::AtomicIsize;
    use core::sync::atomic::Ordering::Relaxed;

    /// V8 has a little under 1 MiB, and its frames are often twice those in linear memory.
    const BUDGET: usize = 384 << 10;
    const BYTES_PER_LEVEL: usize = 256;

    static LEVELS: AtomicIsize = AtomicIsize::new(0);

    unsafe extern "C" {
        static __stack_low: u8;
        static __stack_high: u8;
    }

    #[inline(always)]
    pub fn count(change: isize) {
        LEVELS.fetch_add(change, Relaxed);
    }

    impl Drop for super::Level {
        #[inline(always)]
        fn drop(&mut self) {
            count(-1);
        }
    }

    #[inline]
    pub fn estimate() -> Option<usize> {
        let (low, high) = ((&raw const __stack_low).addr(), (&raw const __stack_high).addr());
        let in_memory = high.checked_sub(crate::stack_pointer::stack_address())?;
        let in_engine = LEVELS.load(Relaxed).unsigned_abs() * BYTES_PER_LEVEL;
        Some((high - low).min(BUDGET).saturating_sub(in_memory + in_engine))
    }
}
