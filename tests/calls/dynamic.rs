use tco::{tail, tco};
use tco_other_crate::Visitor;

use crate::support::{DEEP, fail, fails, small_stack};

type Handler = fn(&mut Machine) -> u32;

struct Machine {
    table: Vec<Handler>,
    left: u32,
}

#[tco]
fn handler<const A: u32, const B: u32, const C: u32>(machine: &mut Machine) -> u32 {
    if machine.left == 0 {
        return 100 * A + 10 * B + C;
    }
    machine.left -= 1;
    tail!(machine.table[machine.left as usize % machine.table.len()](machine))
}

/// A constant, since the optimiser takes minutes over a thousand `vec!`s in one function.
macro_rules! handlers {
    (@all $a:literal $b:literal $c:literal) => { handler::<$a, $b, $c> as Handler };
    (@all $($prefix:literal)*) => { handlers!(@each [$($prefix)*] 0 1 2 3 4 5 6 7 8 9) };
    (@each $prefix:tt $($digit:literal)*) => { [$(handlers!(@one $prefix $digit)),*] };
    (@one [$($prefix:literal)*] $digit:literal) => { handlers!(@all $($prefix)* $digit) };
    ($a:literal $b:literal) => { const { handlers!(@all $a $b) }.to_vec() };
    ($a:literal) => { const { handlers!(@all $a) }.concat() };
    () => { const { handlers!(@all) }.concat().concat() };
}

#[test]
fn a_thousand_distinct_handlers() {
    // The first call to each keeps a frame, for which the stack may grow. Later ones keep none.
    let mut first = Machine { table: handlers!(), left: DEEP };
    let stack = if tco::STACK_GROWS { 256 << 10 } else { 4 << 20 };
    let thread = std::thread::Builder::new().stack_size(stack);
    assert_eq!(thread.spawn(move || handler::<1, 1, 1>(&mut first)).unwrap().join().unwrap(), 0);
    let mut machine = Machine { table: handlers!(), left: DEEP };
    assert_eq!(small_stack(|| handler::<1, 1, 1>(&mut machine)), 0);
}

#[test]
fn an_owned_argument_survives_each_first_meeting() {
    type Pass = fn(Box<u32>, &[Step]) -> u32;
    struct Step(Pass);
    #[tco]
    fn pass<const A: u32, const B: u32>(total: Box<u32>, rest: &[Step]) -> u32 {
        let [next, rest @ ..] = rest else { return *total };
        tail!((next.0)(Box::new(*total + A * B), rest))
    }
    macro_rules! steps {
        ($($a:literal)*) => {
            [$(Step(pass::<$a, 1>), Step(pass::<$a, 2>), Step(pass::<$a, 3>), Step(pass::<$a, 4>)),*]
        };
    }
    let steps = steps!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 0);
    assert_eq!(small_stack(|| pass::<0, 0>(Box::new(0), &steps)), 1200);
}

#[test]
fn many_threads_meet_the_same_handlers_at_once() {
    let run = || handler::<10, 0, 0>(&mut Machine { table: handlers!(11), left: DEEP });
    // One thread may make all hundred first calls, and each keeps up to 3 KiB in a debug build.
    let stack = 512 << 10;
    std::thread::scope(|scope| {
        let threads = [(); 8].map(|()| {
            let thread = std::thread::Builder::new().stack_size(stack);
            thread.spawn_scoped(scope, move || tco::with_stack(stack, run)).unwrap()
        });
        assert_eq!(threads.map(|thread| thread.join().unwrap()), [Ok(1100); 8]);
    });
}

#[tco]
fn bounce(next: &[fn(u32) -> u32; 1], n: u32) -> u32 {
    tail!(next.first().unwrap()(n))
}

#[tco]
fn down(n: u32) -> u32 {
    if n == 0 { 6 } else { bounce(&[down], n - 1) }
}

#[test]
fn an_unannotated_function_in_between_keeps_its_own_work() {
    assert_eq!(small_stack(|| bounce(&[|n| down(n) + 1], DEEP)), 7);
    assert_eq!(small_stack(|| bounce(&[|n| down(n) + 1], DEEP)), 7);
}

#[test]
fn a_panic_with_the_flag_raised_does_no_harm() {
    small_stack(|| {
        assert!(fails(|| _ = bounce(&[|_| fail()], 0)));
        assert_eq!(down(DEEP), 6);
    });
}

#[test]
fn during_thread_local_teardown() {
    struct Last(std::sync::mpsc::Sender<u32>);
    impl Drop for Last {
        fn drop(&mut self) {
            let mut machine = Machine { table: handlers!(12 0), left: DEEP };
            self.0.send(handler::<12, 0, 0>(&mut machine)).unwrap();
        }
    }
    thread_local!(static LAST: std::cell::OnceCell<Last> = const { std::cell::OnceCell::new() });
    let (sender, receiver) = std::sync::mpsc::channel();
    small_stack(|| LAST.with(|last| last.set(Last(sender)).is_ok() && down(3) == 6));
    assert_eq!(receiver.recv(), Ok(1200));
}

struct Eager(u32);

#[tco]
impl Visitor for Eager {
    fn visit(&mut self, left: u32) -> u32 {
        self.0 += 1;
        if left == 0 { self.0 } else { dispatch(self, left - 1) }
    }
}

#[tco]
fn dispatch(visitor: &mut dyn Visitor, left: u32) -> u32 {
    tail!(visitor.visit(left))
}

#[tco]
fn forward<V: Visitor + ?Sized>(visitor: &mut &mut V, left: u32) -> u32 {
    tail!((**visitor).visit(left))
}

#[test]
fn an_unsized_generic_receiver() {
    assert_eq!(forward::<dyn Visitor>(&mut (&mut Eager(0) as _), 2), 3);
}

#[test]
fn dyn_trait_from_another_crate_with_and_without_the_attribute() {
    struct Lazy;
    impl Visitor for Lazy {
        fn visit(&mut self, left: u32) -> u32 {
            left
        }
    }
    assert_eq!(small_stack(|| dispatch(&mut Eager(0), DEEP)), DEEP + 1);
    assert_eq!(dispatch(&mut Lazy, 3), 3);
}

#[tco]
trait Phase<T>: Sized {
    fn act(self, state: T, n: u32) -> T;

    fn retry(self, state: T, n: u32) -> T {
        if n == 0 { state } else { self.act(state, n - 1) }
    }
}

struct Double;

#[tco]
impl Phase<u32> for Double {
    fn act(self, state: u32, n: u32) -> u32 {
        again(self, state + 2, n)
    }
}

#[tco]
fn again<T>(phase: impl Phase<T>, state: T, n: u32) -> T {
    tail!(phase.retry(state, n))
}

#[test]
fn generic_receivers_and_provided_methods() {
    assert_eq!(small_stack(|| again(Double, 0, DEEP)), 2 * DEEP);
}

struct Left(u32);
struct Right;

#[tco]
impl Left {
    fn serve(&mut self, n: u32) -> u32 {
        self.0 += 1;
        tail!(Right.answer(self, n))
    }
}

#[tco]
impl Right {
    fn answer(self, left: &mut Left, n: u32) -> u32 {
        if n == 0 { left.0 } else { tail!(left.serve(n.min(left.0 + n) - 1)) }
    }
}

#[test]
fn methods_of_other_types_with_a_two_phase_borrow() {
    assert_eq!(small_stack(|| Left(0).serve(DEEP)), DEEP + 1);
}

struct Triple;

#[tco]
impl Phase<u64> for Triple {
    fn act(self, state: u64, n: u32) -> u64 {
        if n % 2 == 0 { self.retry(state + 3, n) } else { Self::retry(self, state + 3, n) }
    }
}

#[test]
fn an_impl_reaches_the_provided_methods_of_its_trait() {
    assert_eq!(small_stack(|| Triple.retry(0, DEEP)), 3 * u64::from(DEEP));
}
