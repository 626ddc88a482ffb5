//! Attempts to reach undefined behaviour from safe code, which are most telling under a sanitizer.
//! Those that must not compile are `ui/unsound_*.rs`.
#![forbid(unsafe_code)]

mod support;

use std::cell::Cell;
use std::hint::black_box;
use std::rc::Rc;

use support::{Log, Noisy, fail, fails, small_stack};
use tco::{tail, tco};

#[repr(align(512))]
struct Aligned<T>(T);

impl<T> Aligned<T> {
    fn check(&self) {
        assert_eq!(black_box(&raw const *self).addr() % 512, 0);
    }
}

struct Bomb(bool);

impl Drop for Bomb {
    fn drop(&mut self) {
        if self.0 {
            fail()
        }
    }
}

#[test]
fn descriptors_of_any_size_and_alignment_share_a_chain() {
    #[tco]
    fn small(n: u32, text: String) -> Aligned<String> {
        if n == 0 { Aligned(text) } else { aligned(n - 1, Aligned(text), Aligned(())) }
    }
    #[tco(drop_early)]
    fn aligned(n: u32, text: Aligned<String>, empty: Aligned<()>) -> Aligned<String> {
        text.check();
        empty.check();
        large(n, [n; 2000], text.0)
    }
    #[tco]
    fn large(n: u32, copies: [u32; 2000], text: String) -> Aligned<String> {
        assert_eq!([copies[0], copies[1999]], [n, n]);
        small(n, text)
    }
    assert_eq!(small(500, "kept".to_owned()).0, "kept");
}

#[test]
fn a_panic_in_an_argument_or_a_destructor_drops_each_value_once() {
    #[tco(drop_early)]
    fn ping(n: u32, owner: Rc<()>, in_argument: bool) -> Option<Rc<()>> {
        let _local = Bomb(n == 0 && !in_argument);
        pong(Rc::clone(&owner), if n == 0 && in_argument { fail() } else { n }, in_argument)
    }
    #[tco]
    fn pong(owner: Rc<()>, n: u32, in_argument: bool) -> Option<Rc<()>> {
        ping(n.checked_sub(1)?, owner, in_argument)
    }
    let owner = Rc::new(());
    for n in 0..100 {
        assert!(fails(|| drop(ping(n, Rc::clone(&owner), n % 2 == 0))));
        assert_eq!(Rc::strong_count(&owner), 1);
    }
}

#[test]
fn a_macro_may_hide_return_and_break() {
    macro_rules! leave_if {
        ($condition:expr, $($jump:tt)*) => { if $condition { $($jump)* } };
    }
    #[tco]
    fn ping(n: u32, text: String) -> String {
        '__tco_exit_0: {
            leave_if!(n > 0, break '__tco_exit_0);
            leave_if!(n == 0, return text);
        }
        pong(n - 1, text)
    }
    #[tco]
    fn pong(n: u32, text: String) -> String {
        ping(n, text)
    }
    assert_eq!(ping(1000, "kept".to_owned()), "kept");
}

/// Calls 48 functions by address, each for the first time if `SET` is new.
fn meet_many<const SET: u8>() {
    type Step = fn(Box<Rc<()>>, &mut u32, &[Next]) -> Rc<()>;
    struct Next(Step);

    #[tco]
    #[allow(clippy::boxed_local, clippy::redundant_allocation)]
    fn step<const SET: u8, const N: u32>(own: Box<Rc<()>>, sum: &mut u32, rest: &[Next]) -> Rc<()> {
        *sum += N + u32::from(SET);
        match rest {
            [] => *own,
            [next, rest @ ..] => tail!((next.0)(own, sum, rest)),
        }
    }
    macro_rules! steps {
        ($($n:literal)*) => { [$(
            Next(step::<SET, { 4 * $n }>), Next(step::<SET, { 4 * $n + 1 }>),
            Next(step::<SET, { 4 * $n + 2 }>), Next(step::<SET, { 4 * $n + 3 }>),
        )*] };
    }
    let (owner, mut sum) = (Rc::new(()), 0);
    let steps = steps!(0 1 2 3 4 5 6 7 8 9 10 11);
    drop(step::<SET, 0>(Box::new(Rc::clone(&owner)), &mut sum, &steps));
    assert_eq!((sum, Rc::strong_count(&owner)), (47 * 24 + 49 * u32::from(SET), 1));
}

struct OnDrop(fn());

impl Drop for OnDrop {
    fn drop(&mut self) {
        self.0()
    }
}

#[test]
fn threads_meet_the_same_functions_at_once() {
    let threads = [(); 4].map(|()| std::thread::spawn(meet_many::<0>));
    assert!(threads.into_iter().all(|thread| thread.join().is_ok()));
}

#[test]
fn functions_are_met_during_a_panic_and_during_teardown() {
    thread_local!(static LAST: OnDrop = const { OnDrop(meet_many::<1>) });
    small_stack(|| {
        LAST.with(|_| ());
        assert!(fails(|| {
            let _guard = OnDrop(meet_many::<2>);
            fail()
        }));
    });
}

#[test]
fn a_plain_callee_is_not_run_again_for_the_annotated_one_inside_it() {
    #[tco]
    fn apply(function: fn(Noisy, &Log), value: Noisy, log: &Log) {
        tail!(function(value, log))
    }
    #[tco]
    fn inner(value: Noisy, log: &Log) {
        apply(|_, _| fail(), value, log)
    }
    fn plain(value: Noisy, log: &Log) {
        log.note("plain");
        assert!(fails(|| apply(inner, value, log)));
    }
    meet_many::<3>();
    let log = Log::default();
    apply(plain, log.noisy("value"), &log);
    assert_eq!(log.take(), "plain -value");
}

#[test]
fn deep_frames_are_replaced_across_chunks() {
    #[tco(deep)]
    mod walk {
        use super::Aligned;

        pub fn small(n: u32, above: &u32) -> Aligned<Box<u32>> {
            if n == 0 { Aligned(Box::new(0)) } else { large(n, above, [n; 700], Aligned(())) }
        }
        fn large(n: u32, above: &u32, copies: [u32; 700], empty: Aligned<()>) -> Aligned<Box<u32>> {
            empty.check();
            if n % 3 == 0 {
                return small(n - 1, above);
            }
            let mut below = small(n - 1, &copies[699]);
            below.check();
            assert!(*above > n && copies[0] == n);
            *below.0 += 1;
            below
        }
    }
    assert_eq!(*walk::small(3000, &u32::MAX).0, 2000);
}

#[test]
fn a_panic_drops_deep_frames_before_what_they_borrow() {
    struct Level<'a>(Box<u32>, &'a u32, &'a Cell<u32>);
    impl Drop for Level<'_> {
        fn drop(&mut self) {
            assert_eq!((*self.1, self.2.get()), (*self.0 + 1, *self.0));
            self.2.set(*self.1);
        }
    }
    #[tco(deep)]
    fn descend(n: u32, above: &u32, dropped: &Cell<u32>, bomb_at: u32) -> u32 {
        let level = Level(Box::new(n), above, dropped);
        let _bomb = Bomb(n == bomb_at);
        if n == 0 { 0 } else { 1 + descend(n - 1, &level.0, dropped, bomb_at) }
    }
    for bomb_at in [0, 2500, 4999] {
        let dropped = Cell::new(0);
        assert!(fails(|| _ = descend(5000, &5001, &dropped, bomb_at)));
        assert_eq!(dropped.get(), 5001);
    }
}

/// The two can fold only with the linker flags that `.ci/run` gives this file.
#[test]
fn a_linker_cannot_fold_an_entry_into_a_function_of_another_signature() {
    #[tco]
    #[inline(always)]
    fn entry(n: u64) -> u64 {
        if n == 0 { 7 } else { tail!(black_box(entry as fn(u64) -> u64)(n - 1)) }
    }
    fn wrapper(n: u64, _: usize) -> u64 {
        entry(n)
    }
    #[tco]
    fn through(pointer: fn(u64, usize) -> u64) -> u64 {
        tail!(pointer(0, 0))
    }
    assert_eq!(entry(2), 7);
    assert_eq!(through(black_box(wrapper)), 7);
}

#[test]
fn a_parameter_may_have_the_name_of_a_generated_variable() {
    #[tco]
    fn pass(__tco_returns: u64, __tco_cx: &u64) -> u64 {
        tail!(u64::max(__tco_returns, *__tco_cx))
    }
    assert_eq!(pass(1, &2), 2);
}

#[test]
fn a_handler_runs_no_maker_but_that_of_its_function() {
    use tco::__private::{Call, Packed};

    #[tco]
    fn length(text: &str) -> usize {
        tail!(str::len(text))
    }
    #[allow(non_camel_case_types)]
    enum alias {}
    impl alias {
        fn __tco(_: &'static str) -> Call<impl Packed, usize> {
            length::__tco("another text")
        }
    }
    #[tco]
    fn run(next: tco::Handler<fn(&str) -> usize>, text: &str) -> usize {
        tail!(next(text))
    }
    fn alias(text: &str) -> usize {
        text.len()
    }
    assert_eq!(run(tco::handler!(alias), "abc"), 3);
}
