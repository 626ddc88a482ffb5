use std::hint::black_box;

use tco::tco;

use crate::support::{DEEP, Log, fail, fails, small_stack};

mod first {
    pub use self::inner::hop as renamed;

    mod inner {
        #[tco::tco]
        pub fn hop(text: &str, n: u32) -> &str {
            super::super::start(n - 1, text)
        }
    }
}

#[tco]
fn start(n: u32, text: &str) -> &str {
    if n == 0 { text } else { first::renamed(text, n) }
}

#[test]
fn across_modules_and_renames() {
    assert_eq!(small_stack(|| start(DEEP, "end")), "end");
}

#[test]
fn across_crates() {
    #[tco]
    fn parity(n: u32) -> bool {
        tco_other_crate::even(n)
    }
    assert!(small_stack(|| parity(DEEP)));
    let laps = small_stack(|| tco_other_crate::Countdown(DEEP).tick(1));
    assert_eq!(laps, Some(DEEP));
}

#[test]
fn a_call_into_another_crate_drops_the_locals_first() {
    #[tco]
    fn leave(log: &Log) -> String {
        let _local = log.noisy("local");
        tco::tail!(tco_other_crate::observe(move || log.take(), 2))
    }
    assert_eq!(leave(&Log::default()), "-local");
}

#[test]
fn hidden_returns() {
    macro_rules! bail {
        ($error:expr) => {
            return Err($error.into())
        };
    }
    #[tco]
    fn digit(text: &str, sum: u32) -> Result<u32, String> {
        let digit = text.chars().next().and_then(|c| c.to_digit(10)).ok_or("no digit")?;
        comma(&text[1..], sum + digit)
    }
    #[tco]
    fn comma(text: &str, sum: u32) -> Result<u32, String> {
        match text.strip_prefix(',') {
            Some(rest) => digit(rest, sum),
            None if text.is_empty() => Ok(sum),
            None => bail!("no comma"),
        }
    }
    let run = |end| small_stack(|| digit(&("1,".repeat(DEEP as usize) + end), 0));
    assert_eq!(run("2"), Ok(DEEP + 2));
    assert_eq!(run("x"), Err("no digit".into()));
    assert_eq!(run("22"), Err("no comma".into()));
}

#[test]
fn arguments_of_any_size_and_alignment() {
    #[repr(align(256))]
    struct Aligned(u32);
    #[tco]
    fn small(n: u32) -> Aligned {
        if n == 0 { Aligned(1) } else { aligned(Aligned(n)) }
    }
    #[tco]
    fn aligned(n: Aligned) -> Aligned {
        assert_eq!(black_box(&raw const n).addr() % 256, 0);
        large([7; 3000], n.0)
    }
    #[tco]
    fn large(page: [u8; 3000], n: u32) -> Aligned {
        assert_eq!(page[2999], 7);
        small(n - 1)
    }
    assert_eq!(small_stack(|| small(DEEP / 10).0), 1);
}

#[test]
fn a_closure_gets_its_signature_from_the_callee() {
    #[tco(drop_early)]
    fn apply(step: impl Fn(u32) -> u32, n: u32) -> u32 {
        count(step(n))
    }
    #[tco]
    fn count(n: u32) -> u32 {
        if n == 0 { 3 } else { apply(|n| n.saturating_sub(1), n) }
    }
    assert_eq!(small_stack(|| count(DEEP)), 3);
}

#[test]
fn functions_that_never_return() {
    #[tco]
    fn ping(n: u32) -> ! {
        if n == 0 { fail() } else { pong(n - 1) }
    }
    #[tco]
    fn pong(n: u32) -> ! {
        ping(n);
    }
    assert!(small_stack(|| fails(|| ping(DEEP))));
}

#[test]
fn unsafe_functions() {
    #[tco]
    unsafe fn read(at: *const u32, n: u32) -> u32 {
        // SAFETY: the caller passes a valid pointer.
        unsafe { if n == 0 { *at } else { again(at, n) } }
    }
    #[tco]
    unsafe fn again(at: *const u32, n: u32) -> u32 {
        // SAFETY: as for `read`.
        unsafe { read(at, n - 1) }
    }
    // SAFETY: the constant lives for ever.
    assert_eq!(small_stack(|| unsafe { read(&8, DEEP) }), 8);
}

#[tco]
fn cfg(n: u32) -> char {
    char(n)
}

#[tco]
fn char(n: u32) -> char {
    if n == 0 { char::from(b'c') } else { cfg(n - 1) }
}

#[test]
fn built_in_names() {
    assert_eq!(small_stack(|| char(DEEP)), 'c');
}

#[test]
fn a_turbofish_names_what_arguments_cannot() {
    #[tco]
    fn by<const STEP: u32>(n: u32) -> u32 {
        if n < STEP { n } else { choose(n - STEP) }
    }
    #[tco]
    fn choose(n: u32) -> u32 {
        if n % 2 == 0 { by::<3>(n) } else { by::<5>(n) }
    }
    assert_eq!(small_stack(|| choose(8 * DEEP + 2)), 2);
}

#[test]
fn more_calls_than_there_are_exit_blocks() {
    macro_rules! dispatch {
        ($($case:literal)*) => {
            #[tco]
            fn pick(n: u32, sum: u64) -> u64 {
                match n % 41 {
                    $($case => add(n, sum, [$case; $case]),)*
                    _ if n == 0 => sum,
                    _ => pick(n - 1, sum),
                }
            }
        };
    }
    dispatch!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39 40);
    #[tco]
    fn add<const N: usize>(n: u32, sum: u64, items: [u8; N]) -> u64 {
        pick(n - 1, sum + u64::from(items[0]))
    }
    assert_eq!(small_stack(|| pick(41 * 5000, 0)), 820 * 5000);
}
