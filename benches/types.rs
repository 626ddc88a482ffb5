//! The derives and the drop of a shallow, bushy tree: plain, under `#[tco(grow)]`, and with each child
//! in a `Nested` or a `StackSafe`. See `docs/performance.md`.

/// `$child` and `$children` are the types of the fields through which the tree holds itself.
macro_rules! contender {
    ($name:ident, $child:ty, $children:ty $(, #[$guard:meta])?) => {
        mod $name {
            use divan::{Bencher, black_box};

            $(#[$guard])?
            #[derive(Clone, PartialEq)]
            enum Expr {
                Null,
                Number(i64),
                Name(String),
                Negate($child),
                Sum($child, $child),
                Call(u32, $children),
            }

            fn tree(levels: u32, rng: &mut fastrand::Rng) -> Expr {
                let kind = if levels == 0 { rng.u8(..4) } else { rng.u8(4..8) };
                let mut child = || tree(levels - 1, rng);
                match kind {
                    0 => Expr::Null,
                    1 | 2 => Expr::Number(kind.into()),
                    3 => Expr::Name("total".to_owned()),
                    4 => Expr::Negate(Box::new(child()).into()),
                    5 | 6 => Expr::Sum(Box::new(child()).into(), Box::new(child()).into()),
                    _ => Expr::Call(levels, vec![child(), child(), child(), child()].into()),
                }
            }

            fn sample() -> Expr {
                tree(9, &mut fastrand::Rng::with_seed(1))
            }

            #[divan::bench(min_time = 0.5, sample_size = 1)]
            fn clone(bencher: Bencher) {
                let tree = sample();
                assert!(tree.clone() == tree);
                bencher.bench(|| black_box(&tree).clone());
            }

            #[divan::bench(min_time = 0.5, sample_size = 1)]
            fn compare(bencher: Bencher) {
                let (left, right) = (sample(), sample());
                bencher.bench(|| assert!(black_box(&left) == black_box(&right)));
            }

            #[divan::bench(min_time = 0.5, sample_size = 1)]
            fn drop(bencher: Bencher) {
                bencher.with_inputs(sample).bench_values(std::mem::drop);
            }
        }
    };
}

contender!(plain, Box<Expr>, Vec<Expr>);
contender!(grow, Box<Expr>, Vec<Expr>, #[tco::tco(grow)]);
contender!(nested, tco::Nested<Box<Expr>>, tco::Nested<Vec<Expr>>);
contender!(stacksafe, ::stacksafe::StackSafe<Box<Expr>>, ::stacksafe::StackSafe<Vec<Expr>>);

fn main() {
    divan::main();
}
