//! A `Handler` as a value: where it can be kept, and how it is called.

use std::fmt::Debug;

use tco::{Handler, handler, tail, tco};

use crate::support::{DEEP, small_stack};

type Step = Handler<fn(u32, u32) -> u32>;

static STEPS: [Step; 2] = [handler!(add_one), handler!(add_ten)];

/// What either function of [`STEPS`] adds in `DEEP` steps.
const TOTAL: u32 = DEEP / 2 * 11;

#[tco]
fn add_one(n: u32, total: u32) -> u32 {
    if n == 0 { total } else { tail!(STEPS[1](n - 1, total + 1)) }
}

#[tco]
fn add_ten(n: u32, total: u32) -> u32 {
    if n == 0 { total } else { tail!(STEPS[0](n - 1, total + 10)) }
}

#[test]
fn a_static_table() {
    assert_eq!(small_stack(|| add_one(DEEP + 1, 0)), TOTAL + 1);
}

#[test]
fn a_const_table() {
    const TABLE: [Step; 2] = [handler!(even), handler!(odd)];
    #[tco]
    fn even(n: u32, total: u32) -> u32 {
        if n == 0 { total } else { tail!(TABLE[1](n - 1, total + 2)) }
    }
    #[tco]
    fn odd(n: u32, total: u32) -> u32 {
        tail!(TABLE[0](n - 1, total + 1))
    }
    assert_eq!(small_stack(|| even(DEEP, 0)), DEEP / 2 * 3);
}

#[test]
fn a_table_that_a_const_fn_fills() {
    const fn fill() -> [Step; 256] {
        let mut table: [Step; 256] = [handler!(pass); 256];
        table[7] = handler!(count);
        table
    }
    static TABLE: [Step; 256] = fill();
    #[tco]
    fn pass(n: u32, total: u32) -> u32 {
        if n == 0 { total } else { tail!(TABLE[(n as usize - 1) % 256](n - 1, total)) }
    }
    #[tco]
    fn count(n: u32, total: u32) -> u32 {
        pass(n, total + 1)
    }
    assert_eq!(small_stack(|| pass(256 * 1000, 0)), 1000);
}

#[test]
fn an_associated_const_of_a_generic_type() {
    struct Width<T>(T);
    #[tco]
    impl<T> Width<T> {
        const AGAIN: Step = handler!(Self::add);

        fn add(n: u32, total: u32) -> u32 {
            if n == 0 { total } else { tail!(Self::AGAIN(n - 1, total + size_of::<T>() as u32)) }
        }
    }
    let totals = small_stack(|| [Width::<u8>::add(DEEP, 0), Width::<u64>::add(DEEP, 0)]);
    assert_eq!(totals, [DEEP, 8 * DEEP]);
}

#[test]
fn code_that_is_put_together_at_run_time() {
    struct Instruction(Handler<fn(&[Instruction], u32) -> u32>, u32);
    #[tco]
    fn add(code: &[Instruction], total: u32) -> u32 {
        tail!((code[1].0)(&code[1..], total + code[0].1))
    }
    #[tco]
    fn halt(_: &[Instruction], total: u32) -> u32 {
        total
    }
    let mut code: Vec<_> = (0..DEEP).map(|at| Instruction(handler!(add), at % 2)).collect();
    code.push(Instruction(handler!(halt), 0));
    assert_eq!(small_stack(|| add(&code, 0)), DEEP / 2);
}

#[test]
fn behind_a_reference_or_in_a_box() {
    static OWN: Step = handler!(step);
    #[tco]
    fn step(n: u32, total: u32) -> u32 {
        let (borrowed, boxed) = (&OWN, Box::new(OWN));
        match n {
            0 => total,
            _ if n % 2 == 0 => tail!(borrowed(n - 1, total + 1)),
            _ => tail!((*boxed)(n - 1, total + 10)),
        }
    }
    assert_eq!(small_stack(|| step(DEEP, 0)), TOTAL);
}

#[test]
fn a_plain_call_runs_the_whole_chain() {
    assert_eq!(small_stack(|| STEPS.map(|step| step(DEEP + 1, 0))), [TOTAL + 1, TOTAL + 10]);
}

#[test]
fn a_plain_call_within_a_chain_returns_to_its_caller() {
    const OWN: Step = handler!(outer);
    #[tco]
    fn outer(n: u32, total: u32) -> u32 {
        if n == 0 { total } else { tail!(OWN(n - 1, STEPS[0](2, total) - 10)) }
    }
    assert_eq!(small_stack(|| outer(DEEP, 0)), DEEP);
}

#[test]
fn it_is_copy_send_and_sync_whatever_its_arguments_are() {
    fn twice<T: Copy + Send + Sync + Debug + 'static>(value: T) -> [T; 2] {
        [value, value]
    }
    #[tco]
    fn read(shared: std::rc::Rc<u32>) -> u32 {
        *shared
    }
    let [sent, kept]: [Handler<fn(_) -> _>; 2] = twice(handler!(read));
    assert_eq!(std::thread::spawn(move || sent(1.into())).join().unwrap(), 1);
    assert_eq!(kept(2.into()), 2);
}

#[test]
fn debug_shows_the_pointer() {
    let step = STEPS[0];
    assert_eq!(format!("{step:?}"), format!("Handler({:p})", *step));
}

#[test]
fn many_threads_share_a_table() {
    std::thread::scope(|scope| {
        let threads = [(); 4].map(|()| scope.spawn(|| small_stack(|| STEPS[0](DEEP, 0))));
        assert_eq!(threads.map(|thread| thread.join().unwrap()), [TOTAL; 4]);
    });
}

#[test]
fn handlers_are_ordered_as_their_pointers() {
    let [first, second] = STEPS;
    let of_pointers = (*first as usize).cmp(&(*second as usize));
    assert_eq!((first.cmp(&second), first.partial_cmp(&second)), (of_pointers, Some(of_pointers)));
}

#[test]
fn large_arguments_fit_a_small_thread() {
    type Registers = [u32; 1024];
    static TABLE: [Handler<fn(Registers, u32) -> Registers>; 2] = [handler!(add), handler!(pass)];
    #[tco]
    fn add(mut registers: Registers, n: u32) -> Registers {
        registers[3] += 1;
        if n == 0 { registers } else { tail!(TABLE[1](registers, n - 1)) }
    }
    #[tco]
    fn pass(registers: Registers, n: u32) -> Registers {
        tail!(TABLE[0](registers, n))
    }
    #[tco]
    fn start(n: u32) -> Registers {
        add([0; 1024], n)
    }

    let sizes = if tco::STACK_GROWS { 192..512 } else { 2048..2049 };
    for kib in sizes.step_by(32) {
        let thread = std::thread::Builder::new().stack_size(kib << 10);
        let run = || [add([0; 1024], 999)[3], start(999)[3]];
        assert_eq!(thread.spawn(run).unwrap().join().unwrap(), [1000; 2]);
    }
}
