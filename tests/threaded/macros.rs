//! `tail!` inside the user's own `macro_rules!`.

use tco::{Handler, handler, tail, tco};

use crate::support::{DEEP, Log, Noisy, fail, fails, small_stack};

macro_rules! jump {
    ($call:expr) => {
        tail!($call)
    };
}

#[test]
fn through_a_pointer() {
    static TABLE: [fn(u32, u32) -> u32; 2] = [add::<1>, add::<2>];
    macro_rules! next {
        ($n:expr, $total:expr) => {
            tail!(TABLE[$n as usize % 2]($n - 1, $total))
        };
    }
    #[tco]
    fn add<const N: u32>(n: u32, total: u32) -> u32 {
        if n == 0 { total } else { next!(n, total + N) }
    }
    assert_eq!(small_stack(|| add::<2>(DEEP, 0)), DEEP / 2 * 3);
}

#[test]
fn the_callee_may_have_another_signature() {
    #[tco]
    fn start(text: &str) -> Option<(&str, u32)> {
        jump!(step(text.get(1..)?, DEEP, 0))
    }
    #[tco]
    fn step(text: &str, left: u32, total: u32) -> Option<(&str, u32)> {
        if left == 0 { Some((text, total)) } else { jump!(turn((text, left - 1), total + 1)) }
    }
    #[tco]
    fn turn((text, left): (&str, u32), total: u32) -> Option<(&str, u32)> {
        jump!(step(text, left, total))
    }
    assert_eq!(small_stack(|| start("abc")), Some(("bc", DEEP)));
}

#[test]
fn through_a_handler() {
    static TABLE: [Handler<fn(u32, u32) -> u32>; 2] = [handler!(add::<1>), handler!(add::<2>)];
    macro_rules! next {
        ($n:expr, $total:expr) => {
            return tco::tail!(TABLE[$n as usize % 2]($n - 1, $total))
        };
    }
    #[tco]
    fn add<const N: u32>(n: u32, total: u32) -> u32 {
        if n == 0 {
            return total;
        }
        next!(n, total + N);
    }
    assert_eq!(small_stack(|| add::<2>(DEEP, 0)), DEEP / 2 * 3);
}

#[test]
fn to_a_function_by_name() {
    macro_rules! go {
        ($name:ident, $n:ident) => {
            tail!($name($n - 1))
        };
    }
    #[tco]
    fn even(n: u32) -> bool {
        if n == 0 { true } else { go!(odd, n) }
    }
    #[tco]
    fn odd(n: u32) -> bool {
        if n == 0 { false } else { jump!(even(n - 1)) }
    }
    assert_eq!(small_stack(|| [even(DEEP), odd(DEEP)]), [true, false]);
}

#[test]
fn to_the_function_itself() {
    #[tco]
    fn keep<T>(value: T, n: u32) -> T {
        if n == 0 { value } else { jump!(keep(value, n - 1)) }
    }
    assert_eq!(small_stack(|| keep(String::from("kept"), DEEP)), "kept");
}

#[test]
fn to_a_method() {
    struct Tally(u32);
    macro_rules! go {
        ($receiver:ident.$method:ident, $n:ident) => {
            tail!($receiver.$method($n - 1))
        };
    }
    #[tco]
    impl Tally {
        fn one(&mut self, n: u32) -> u32 {
            self.0 += 1;
            go!(self.ten, n)
        }

        fn ten(&mut self, n: u32) -> u32 {
            self.0 += 10;
            if n == 1 { self.0 } else { jump!(Self::one(self, n - 1)) }
        }
    }
    assert_eq!(small_stack(|| Tally(0).one(DEEP)), DEEP / 2 * 11);
}

#[test]
fn to_a_method_of_a_trait_object() {
    #[tco]
    trait State {
        fn step(&self, n: u32) -> char;
    }
    struct Left;
    struct Right;
    #[tco]
    impl State for Left {
        fn step(&self, n: u32) -> char {
            if n == 0 { 'l' } else { tail!((&Right as &dyn State).step(n - 1)) }
        }
    }
    #[tco]
    impl State for Right {
        fn step(&self, n: u32) -> char {
            dispatch(&Left, n)
        }
    }
    #[tco]
    fn dispatch(state: &dyn State, n: u32) -> char {
        jump!(state.step(n))
    }
    assert_eq!(small_stack(|| dispatch(&Left, DEEP)), 'l');
}

#[test]
fn nested_macros() {
    macro_rules! branch {
        ($condition:expr, $yes:ident, $no:ident, $($argument:expr),*) => {
            if $condition { jump!($yes($($argument),*)) } else { jump!($no($($argument),*)) }
        };
    }
    macro_rules! next {
        ($n:ident, $thirds:expr) => {
            branch!($n % 3 == 0, third, other, $n - 1, $thirds)
        };
    }
    #[tco]
    fn third(n: u32, thirds: u32) -> u32 {
        next!(n, thirds + 1)
    }
    #[tco]
    fn other(n: u32, thirds: u32) -> u32 {
        if n == 0 { thirds } else { next!(n, thirds) }
    }
    assert_eq!(small_stack(|| other(DEEP, 0)), DEEP / 3);
}

#[test]
fn a_macro_that_is_defined_in_the_body() {
    #[tco]
    fn count(n: u32, total: u32) -> u32 {
        const AGAIN: fn(u32, u32) -> u32 = count;
        macro_rules! next {
            () => {
                tail!(AGAIN(n - 1, total + 1))
            };
        }
        if n == 0 { total } else { next!() }
    }
    assert_eq!(small_stack(|| count(DEEP, 0)), DEEP);
}

#[test]
fn it_leaves_at_once_from_a_loop() {
    #[tco]
    fn search(n: u32, tries: u32) -> u32 {
        for attempt in 1..=n.min(3) {
            if attempt == 2 {
                jump!(retry(n - 1, tries + attempt));
            }
        }
        tries
    }
    #[tco]
    fn retry(n: u32, tries: u32) -> u32 {
        search(n, tries)
    }
    assert_eq!(small_stack(|| search(DEEP + 1, 0)), 2 * DEEP);
}

#[test]
fn beside_tail_calls_that_are_written_out() {
    #[tco]
    fn mix(n: u32, total: u32) -> u32 {
        match n % 4 {
            _ if n == 0 => total,
            0 => mix(n - 1, total + 1),
            1 => add(total, 10, n),
            2 => tail!([add][0](total, 100, n)),
            _ => jump!(mix(n - 1, total + 1000)),
        }
    }
    #[tco]
    fn add(total: u32, amount: u16, n: u32) -> u32 {
        mix(n - 1, total + u32::from(amount))
    }
    assert_eq!(small_stack(|| mix(DEEP, 0)), DEEP / 4 * 1111);
}

#[test]
fn with_question_marks_in_the_macro_and_in_the_body() {
    type Outcome = Result<u8, String>;
    static OPS: [Handler<fn(&[u8], u8) -> Outcome>; 3] =
        [handler!(halt), handler!(increment), handler!(decrement)];
    macro_rules! next {
        ($code:ident, $value:expr) => {{
            let (op, rest) = $code.split_first().ok_or("no end")?;
            tail!(OPS.get(usize::from(*op)).ok_or("no such op")?(rest, $value))
        }};
    }
    #[tco]
    fn halt(_: &[u8], value: u8) -> Outcome {
        Ok(value)
    }
    #[tco]
    fn increment(code: &[u8], value: u8) -> Outcome {
        next!(code, value + 1)
    }
    #[tco]
    fn decrement(code: &[u8], value: u8) -> Outcome {
        let value = value.checked_sub(1).ok_or("below zero")?;
        next!(code, value)
    }
    let run =
        |end: &[u8]| small_stack(|| increment(&[&[2, 1].repeat(DEEP as usize), end].concat(), 0));
    assert_eq!(run(&[1, 0]), Ok(2));
    assert_eq!(run(&[]).unwrap_err(), "no end");
    assert_eq!(run(&[3]).unwrap_err(), "no such op");
    assert_eq!(run(&[2, 2]).unwrap_err(), "below zero");
}

#[test]
fn locals_are_dropped_before_the_callee() {
    type Step = fn(&Log, Noisy, u8) -> Option<()>;
    const POINTER: Step = annotated;
    const HANDLER: Handler<Step> = handler!(annotated);
    macro_rules! leave {
        ($log:ident, $callee:expr) => {{
            let _own = $log.noisy("macro");
            tail!($callee($log, ($log.note("argument"), $log.noisy("passed")).1, 0))
        }};
    }
    #[tco]
    fn annotated(log: &Log, _passed: Noisy, _: u8) -> Option<()> {
        log.note("callee");
        None
    }
    fn plain(log: &Log, _passed: Noisy, _: u8) -> Option<()> {
        log.note("callee");
        None
    }
    #[tco]
    fn run(log: &Log, _parameter: Noisy, way: u8) -> Option<()> {
        let _local = log.noisy("local");
        match way {
            0 => leave!(log, annotated),
            1 => leave!(log, plain),
            2 => leave!(log, POINTER),
            _ => leave!(log, HANDLER),
        }
    }
    let log = Log::default();
    for way in 0..4 {
        run(&log, log.noisy("parameter"), way);
        assert_eq!(log.take(), "argument -macro -local -parameter callee -passed", "way {way}");
    }
}

#[test]
fn an_argument_that_leaves_early_drops_the_earlier_ones() {
    #[tco]
    fn run(log: &Log, _parameter: Noisy, argument: fn() -> Option<u32>) -> Option<()> {
        let _local = log.noisy("local");
        jump!(run(log, log.noisy("passed"), argument().map(|_| argument)?))
    }
    let log = Log::default();
    assert_eq!(run(&log, log.noisy("parameter"), || None), None);
    assert_eq!(log.take(), "-passed -local -parameter");
    assert!(fails(|| _ = run(&log, log.noisy("parameter"), || fail())));
    assert_eq!(log.take(), "-passed -local -parameter");
}
