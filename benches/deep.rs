//! `#[tco(deep)]` beside native recursion and `stacker`. See `docs/performance.md`.
#![allow(unused_braces, clippy::non_minimal_cfg, reason = "the workloads are templates")]

use std::hint::black_box;

pub struct Tree(u64, Vec<Tree>);

fn tree(height: u64) -> Tree {
    Tree(height, (0..2).filter(|_| height > 0).map(|_| tree(height - 1)).collect())
}

/// Shared, because its layout in memory matters more than the calls do.
static TREE: std::sync::LazyLock<Tree> = std::sync::LazyLock::new(|| tree(17));

/// `$guard` stands before the block of each recursive function.
macro_rules! workloads {
    (#[$group:meta] mod $name:ident, [$($guard:tt)*]) => {
        #[$group]
        pub mod $name {
            pub fn fib(n: u64) -> u64 {
                $($guard)* ({ if n < 2 { n } else { fib(n - 1) + fib(n - 2) } })
            }

            pub fn tree_sum(tree: &crate::Tree) -> u64 {
                $($guard)* ({
                    let mut total = tree.0;
                    for child in &tree.1 {
                        total += tree_sum(child);
                    }
                    total
                })
            }

            /// Not a sum, which the optimiser would turn into a loop.
            pub fn linear(items: &[u8]) -> u64 {
                $($guard)* ({
                    match items {
                        [] => 0,
                        [first, rest @ ..] => linear(rest).rotate_left(1) ^ u64::from(*first),
                    }
                })
            }

            pub fn parser(mut text: &[u8]) -> Option<u64> {
                sum(&mut text)
            }

            fn sum(text: &mut &[u8]) -> Option<u64> {
                $($guard)* ({
                    let mut total = atom(text)?;
                    while let [b'+', rest @ ..] = text {
                        *text = rest;
                        total += atom(text)?;
                    }
                    Some(total)
                })
            }

            fn atom(text: &mut &[u8]) -> Option<u64> {
                let (&first, rest) = text.split_first()?;
                *text = rest;
                if first != b'(' {
                    return char::from(first).to_digit(10).map(u64::from);
                }
                let inner = sum(text)?;
                *text = text.strip_prefix(b")")?;
                Some(inner)
            }
        }
    };
}

macro_rules! grow {
    ($body:block) => {
        stacker::maybe_grow(64 * 1024, 1024 * 1024, || $body)
    };
}

#[allow(unused_parens)]
mod contenders {
    workloads!(#[cfg(all())] mod native, []);
    workloads!(#[tco::tco(deep)] mod deep, []);
    workloads!(#[cfg(all())] mod with_stacker, [grow!]);
}

/// Every contender runs on a new stack that is large enough for native recursion.
macro_rules! compare {
    ($name:ident, $input:ident = $make:expr, $argument:expr) => {
        mod $name {
            compare!(@each $name, $input = $make, $argument; native deep with_stacker);
        }
    };
    (@each $name:ident, $input:ident = $make:expr, $argument:expr; $($by:ident)*) => {$(
        #[divan::bench(min_time = 0.5, sample_count = 10)]
        fn $by(bencher: divan::Bencher) {
            use crate::contenders::{$by::$name as run, native::$name as reference};
            let $input = $make;
            let on_new_stack = |run: fn(_) -> _| stacker::grow(1 << 29, || run(crate::black_box($argument)));
            assert_eq!(on_new_stack(run), on_new_stack(reference));
            bencher.bench(|| on_new_stack(run));
        }
    )*};
}

compare!(fib, n = 32, n);
compare!(tree_sum, root = &*crate::TREE, root);
compare!(
    parser,
    text = ("(1+".repeat(90) + "2" + &")".repeat(90) + "+").repeat(2000) + "0",
    text.as_bytes()
);
compare!(linear, items = vec![7; 10_000_000], &items[..]);

fn main() {
    divan::main();
}
