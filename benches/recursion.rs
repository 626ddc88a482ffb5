//! Recursion that is not in tail position: `grow` and `deep` beside native recursion on a huge
//! stack, `stacksafe` and `recursive`. See `docs/performance.md`.

use std::hint::black_box;
use std::thread;

/// The recursive code. `$guard` goes on each function, and `$entries` holds a folder's contents.
macro_rules! workloads {
    ($entries:ty $(, #[$guard:meta])?) => {
        #[derive(Clone)]
        pub struct Folder {
            pub bytes: usize,
            entries: $entries,
        }

        impl Folder {
            pub fn with_levels(levels: usize) -> Self {
                let entries: Vec<_> = (0..levels).map(Folder::with_levels).collect();
                Folder { bytes: 512 << levels, entries: entries.into() }
            }

            $(#[$guard])?
            pub fn heaviest_path(&self) -> usize {
                self.bytes + self.entries.iter().map(Folder::heaviest_path).max().unwrap_or(0)
            }
        }

        $(#[$guard])?
        pub fn edit_distance(from: &[u8], to: &[u8]) -> usize {
            let ([a, from_rest @ ..], [b, to_rest @ ..]) = (from, to) else {
                return from.len() + to.len();
            };
            let replaced = edit_distance(from_rest, to_rest) + usize::from(a != b);
            replaced.min(1 + edit_distance(from_rest, to).min(edit_distance(from, to_rest)))
        }

        /// Evaluates Polish notation.
        $(#[$guard])?
        pub fn calculate(symbols: &mut std::str::Bytes) -> Result<usize, &'static str> {
            Ok(match symbols.next().ok_or("an operand is missing")? {
                b'+' => calculate(symbols)?.wrapping_add(calculate(symbols)?),
                b'*' => calculate(symbols)?.wrapping_mul(calculate(symbols)?),
                b'~' => !calculate(symbols)?,
                digit @ b'0'..=b'9' => usize::from(digit - b'0'),
                _ => return Err("unknown symbol"),
            })
        }

        /// The step is not associative, so the optimiser cannot make a loop of this.
        $(#[$guard])?
        pub fn checksum(bytes: &[u8]) -> usize {
            let [first, rest @ ..] = bytes else { return 1 };
            checksum(rest).rotate_left(5).wrapping_add(usize::from(*first))
        }

        $(#[$guard])?
        pub fn longest_route(roads: &[Vec<u32>], town: u32) -> usize {
            let mut longest = 0;
            for &next in &roads[town as usize] {
                longest = longest.max(1 + longest_route(roads, next));
            }
            longest
        }
    };
}

const ORDINARY_STACK: usize = 2 << 20;

mod native {
    pub const STACK: usize = 1 << 30;
    workloads!(Vec<Folder>);
}

mod grow {
    pub const STACK: usize = crate::ORDINARY_STACK;
    workloads!(tco::Nested<Vec<Folder>>, #[tco::tco(grow)]);
}

mod deep {
    pub const STACK: usize = crate::ORDINARY_STACK;
    workloads!(tco::Nested<Vec<Folder>>, #[tco::tco(deep)]);
}

mod stacksafe {
    pub const STACK: usize = crate::ORDINARY_STACK;
    workloads!(::stacksafe::StackSafe<Vec<Folder>>, #[::stacksafe::stacksafe]);
}

mod recursive {
    pub const STACK: usize = crate::ORDINARY_STACK;
    workloads!(Entries, #[::recursive::recursive]);

    /// This crate has no wrapper, so its users write `Clone` and `Drop` by hand.
    struct Entries(Vec<Folder>);

    impl Entries {
        fn iter(&self) -> std::slice::Iter<'_, Folder> {
            self.0.iter()
        }
    }

    impl From<Vec<Folder>> for Entries {
        fn from(folders: Vec<Folder>) -> Self {
            Entries(folders)
        }
    }

    impl Clone for Entries {
        #[::recursive::recursive]
        fn clone(&self) -> Self {
            Entries(self.0.clone())
        }
    }

    impl Drop for Entries {
        #[::recursive::recursive]
        fn drop(&mut self) {
            self.0.clear();
        }
    }
}

/// A long sum of terms that nest 60 deep.
fn formula() -> String {
    let term = "*3~+".repeat(20) + &"7".repeat(21);
    (0..12).fold(term, |half, _| format!("+{half}{half}"))
}

/// Each town leads to the one before it, and many times to town 0, which leads nowhere. Wherever a
/// segment ends, some town makes all those short calls across its edge.
fn dead_ends(towns: u32) -> Vec<Vec<u32>> {
    let roads_from = |town| [[0; 31].as_slice(), &[town - 1]].concat();
    [Vec::new()].into_iter().chain((1..=towns).map(roads_from)).collect()
}

fn repeat(times: u32, run: impl Fn() -> usize) -> usize {
    (0..times).map(|_| run()).fold(0, usize::wrapping_add)
}

/// A thread that had run before would favour native recursion, whose pages stay mapped.
fn on_new_thread(stack: usize, run: impl Fn() -> usize + Send) -> usize {
    let builder = thread::Builder::new().stack_size(stack);
    thread::scope(|scope| builder.spawn_scoped(scope, run).unwrap().join().unwrap())
}

/// A group of benchmarks, one for each contender, which must all agree with native recursion.
/// `$make` is not timed.
macro_rules! compare {
    ($name:ident: $input:ident = $make:expr, $run:expr) => {
        mod $name {
            use super::*;
            compare!(@each $input = $make, $run; native grow deep stacksafe recursive);
        }
    };
    (@each $input:ident = $make:expr, $run:expr; $($by:ident)*) => {$(
        #[divan::bench(min_time = 0.5, sample_count = 15, sample_size = 1)]
        fn $by(bencher: divan::Bencher) {
            let run = compare!(@prepare $by, $input = $make, $run);
            let reference = compare!(@prepare native, $input = $make, $run);
            assert_eq!(run(), reference());
            bencher.bench(run);
        }
    )*};
    (@prepare $by:ident, $input:ident = $make:expr, $run:expr) => {{
        use crate::$by::*;
        let $input = black_box($make);
        move || on_new_thread(STACK, || $run)
    }};
}

compare!(small_calls: words = (b"recursion", b"iteration"), edit_distance(words.0, words.1));
compare!(tree: root = Folder::with_levels(12), repeat(200, || black_box(&root).heaviest_path()));
compare!(parser: text = formula(), calculate(&mut text.bytes()).unwrap());
compare!(deep_repeatedly: bytes = vec![7; 100_000], repeat(16, || checksum(black_box(&bytes))));
compare!(segment_edge: roads = dead_ends(60_000), longest_route(&roads, 60_000));
compare!(clone: root = Folder::with_levels(12), repeat(50, || black_box(root.clone()).bytes));
compare!(deep_once: bytes = vec![7; 4_000_000], checksum(&bytes));

fn main() {
    divan::main();
}
