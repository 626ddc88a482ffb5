//! Tail calls, beside a loop, the `tailcall` crate and `become`. See `docs/performance.md`.
#![cfg_attr(tco_become, feature(explicit_tail_calls), allow(incomplete_features))]
#![allow(unused_parens, clippy::non_minimal_cfg, reason = "the workloads are templates")]

#[macro_use]
mod machine;
#[macro_use]
mod workloads;
#[cfg(tco_become)]
mod by_become;
mod by_loop;
mod input;

use std::hint::black_box;

use input::Vm;

mod by_tco {
    common!(#[cfg(all())] #[tco::tco]);
    scanner!(#[cfg(all())] #[tco::tco]);
    objects!(#[tco::tco] tco::tail!);
    instructions!(threaded #[cfg(all())] #[tco::tco] tco::Handler<Pointer>, tco::handler, tco::tail!);
}

mod by_tco_group {
    common!(#[tco::tco] #[cfg(all())]);
    scanner!(#[tco::tco] #[cfg(all())]);
    instructions!(threaded #[tco::tco] #[cfg(all())] tco::Handler<Pointer>, tco::handler, tco::tail!);
}

mod by_tco_pointers {
    instructions!(threaded #[cfg(all())] #[tco::tco] Pointer, pointer, tco::tail!);
}

#[allow(dead_code, reason = "`tailcall` calls hidden copies of the functions")]
mod by_tailcall {
    common!(#[cfg(all())] #[tailcall::tailcall] tailcall::call!);
}

/// A group of benchmarks, one for each contender, which must all agree with the loop.
/// `$run` is called through an opaque pointer, so that no contender is inlined into the harness.
macro_rules! compare {
    ($name:ident: $workload:ident [$($extra:ident)?], $input:ident = $make:expr, |$run:ident| $call:expr) => {
        mod $name {
            use super::*;
            compare!(@each $workload, $input = $make, |$run| $call;
                by_loop by_tco by_tco_group $($extra)? #[cfg(tco_become)] by_become);
        }
    };
    (@each $workload:ident, $input:ident = $make:expr, |$run:ident| $call:expr; $($(#[$cfg:meta])? $by:ident)*) => {$(
        $(#[$cfg])?
        #[divan::bench(min_time = 0.5)]
        fn $by(bencher: divan::Bencher) {
            let $input = $make;
            let [$run, reference] = black_box([crate::$by::$workload::run, crate::by_loop::$workload::run]);
            assert_eq!($call, { let $run = reference; $call });
            bencher.bench(|| $call);
        }
    )*};
}

compare!(numeric: numeric [by_tailcall], n = 100_000, |run| run(n, 1));
compare!(ping_pong: ping_pong [by_tailcall], n = 100_000, |run| run(n, 1));
compare!(short: short [by_tailcall], calls = 40_000, |run| run(calls, 1));
compare!(lexer: lexer [by_tailcall], text = input::text(' ', '\n'), |run| run(&text, 0));
compare!(match_vm: match_vm [by_tailcall], pc = 0, |run| run(&mut Vm::new(), pc, 1));
compare!(threaded_vm: vm [by_tco_pointers], code = machine::program(), |run| run(&code).unwrap());
compare!(scanner: scanner [], text = input::text('=', ';'), |run| run(&text, 0));
// `become` cannot change the type of `self`.
mod objects {
    use super::*;
    compare!(@each objects, n = 100_000, |run| run(n, 1); by_loop by_tco);
}
compare!(entry: ping_pong [by_tailcall], calls = 40_000, |run| (0..calls).map(|n| run(n % 4, n)).sum::<u64>());

fn main() {
    divan::main();
}
