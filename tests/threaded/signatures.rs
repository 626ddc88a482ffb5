//! Arguments and results of every size pass through a `Handler`.

use std::cell::Cell;

use tco::{Handler, handler, tail, tco};

use crate::support::{DEEP, small_stack};

thread_local!(static LEFT: Cell<u32> = const { Cell::new(DEEP) });

/// True on the call after the first `DEEP` of this thread.
fn is_done() -> bool {
    LEFT.replace(LEFT.get().saturating_sub(1)) == 0
}

/// Each step adds another amount to each argument, so that one out of place shows.
macro_rules! arities {
    ($($test:ident($($name:ident: $ty:ty = $step:literal),*);)*) => {$(
        #[test]
        #[allow(clippy::too_many_arguments)]
        fn $test() {
            static NEXT: Handler<fn($($ty),*) -> Vec<f64>> = handler!(step);
            #[tco]
            fn step($($name: $ty),*) -> Vec<f64> {
                if is_done() { vec![$($name as f64),*] } else { tail!(NEXT($($name + $step),*)) }
            }
            let outcome = small_stack(|| (NEXT($($step),*), LEFT.get()));
            assert_eq!(outcome, (vec![$($step as f64 * f64::from(DEEP + 1)),*], 0));
        }
    )*};
}

arities! {
    no_arguments();
    one_argument(a: u64 = 1);
    two_arguments(a: u64 = 1, b: u64 = 2);
    three_arguments(a: u64 = 1, b: u64 = 2, c: u64 = 3);
    four_arguments(a: u64 = 1, b: u64 = 2, c: u64 = 3, d: u64 = 4);
    five_arguments(a: u64 = 1, b: u64 = 2, c: u64 = 3, d: u64 = 4, e: u64 = 5);
    six_arguments(a: u64 = 1, b: u64 = 2, c: u64 = 3, d: u64 = 4, e: u64 = 5, f: u64 = 6);
    seven_arguments(
        a: u64 = 1, b: u64 = 2, c: u64 = 3, d: u64 = 4, e: u64 = 5, f: u64 = 6, g: u64 = 7
    );
    eight_arguments(
        a: u64 = 1, b: u64 = 2, c: u64 = 3, d: u64 = 4,
        e: u64 = 5, f: u64 = 6, g: u64 = 7, h: u64 = 8
    );
    floats_in_every_float_register(
        a: f32 = 0.5, b: f32 = 1.0, c: f32 = 1.5, d: f32 = 2.0,
        e: f32 = 2.5, f: f32 = 3.0, g: f32 = 3.5, h: f32 = 4.0
    );
    arguments_of_mixed_widths(a: u32 = 1, b: f32 = 0.5, c: u128 = 3, d: i64 = -4, e: usize = 5);
}

#[test]
fn a_large_result() {
    static NEXT: Handler<fn(u32) -> [u32; 512]> = handler!(step);
    #[tco]
    fn step(n: u32) -> [u32; 512] {
        if n == DEEP { std::array::from_fn(|at| n + at as u32) } else { tail!(NEXT(n + 1)) }
    }
    assert_eq!(small_stack(|| step(0)), std::array::from_fn(|at| DEEP + at as u32));
}

#[test]
fn a_large_aligned_argument_that_becomes_the_result() {
    #[repr(align(128))]
    struct Counts([u32; 100]);
    static NEXT: Handler<fn(Counts, u32) -> Counts> = handler!(step);
    #[tco]
    fn step(mut counts: Counts, n: u32) -> Counts {
        assert!(std::hint::black_box(&raw const counts).is_aligned());
        counts.0[n as usize % 100] += 1;
        if n == 1 { counts } else { tail!(NEXT(counts, n - 1)) }
    }
    assert_eq!(small_stack(|| step(Counts([0; 100]), DEEP)).0, [DEEP / 100; 100]);
}

#[test]
fn a_result_that_borrows_from_an_argument() {
    static NEXT: Handler<fn(&mut [u8]) -> &mut u8> = handler!(last);
    #[tco]
    fn last(bytes: &mut [u8]) -> &mut u8 {
        if bytes.len() == 1 { &mut bytes[0] } else { tail!(NEXT(&mut bytes[1..])) }
    }
    let mut bytes = vec![0; DEEP as usize];
    *small_stack(|| NEXT(&mut bytes)) = 7;
    assert_eq!(bytes.pop(), Some(7));
}

#[test]
fn no_result() {
    static NEXT: Handler<fn(&mut u32)> = handler!(count);
    #[tco]
    fn count(total: &mut u32) {
        if *total < DEEP {
            *total += 1;
            tail!(NEXT(total));
        }
    }
    let mut total = 0;
    small_stack(|| count(&mut total));
    assert_eq!(total, DEEP);
}

#[test]
fn arguments_are_coerced() {
    static NEXT: Handler<fn(&[u8], &dyn ToString, u32) -> String> = handler!(step);
    #[tco]
    fn step(bytes: &[u8], text: &dyn ToString, n: u32) -> String {
        if n == 0 { text.to_string().repeat(bytes.len()) } else { tail!(NEXT(b"abc", &7, n - 1)) }
    }
    assert_eq!(small_stack(|| step(&[], &0, DEEP)), "777");
}
