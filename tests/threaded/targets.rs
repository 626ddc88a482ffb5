//! The kinds of function that `handler!` takes.

use tco::{Handler, handler, tail, tco};

use crate::support::{DEEP, small_stack};

/// Counts down through `next`, so that the function in it is called through a handler at each step.
struct Machine {
    next: Op,
    left: u32,
    total: u32,
}

type Op = Handler<fn(&mut Machine) -> u32>;

#[tco]
fn advance(machine: &mut Machine, by: u32) -> u32 {
    machine.total += by;
    machine.left -= 1;
    if machine.left == 0 { machine.total } else { tail!((machine.next)(machine)) }
}

/// Runs `DEEP` steps of each handler, and returns what one step adds.
fn steps_of<const N: usize>(table: [Op; N]) -> [u32; N] {
    table.map(|next| {
        let total = small_stack(|| next(&mut Machine { next, left: DEEP, total: 0 }));
        assert_eq!(total % DEEP, 0);
        total / DEEP
    })
}

#[test]
fn type_parameters() {
    #[tco]
    fn width<T>(machine: &mut Machine) -> u32 {
        advance(machine, size_of::<T>() as u32)
    }
    fn of_any<T>() -> Op {
        handler!(width::<T>)
    }
    assert_eq!(steps_of([handler!(width::<u8>), handler!(width::<[u16; 3]>)]), [1, 6]);
    assert_eq!(steps_of([of_any::<u64>()]), [8]);
}

#[test]
fn const_parameters() {
    #[tco]
    fn add<const N: u32>(machine: &mut Machine) -> u32 {
        advance(machine, N)
    }
    #[tco]
    fn pick<const IS_CODE: bool, const C: char, const N: i8>(machine: &mut Machine) -> u32 {
        advance(machine, if IS_CODE { C.into() } else { N.unsigned_abs().into() })
    }
    const THREE: u32 = 3;
    assert_eq!(
        steps_of([handler!(add::<1>), handler!(add::<{ 1 + 1 }>), handler!(add::<THREE>)]),
        [1, 2, 3]
    );
    assert_eq!(
        steps_of([handler!(pick::<true, 'a', 0>), handler!(pick::<false, 'a', -4>)]),
        [97, 4]
    );
}

#[test]
fn parameters_that_are_inferred_from_the_pointer_type() {
    fn again<T>() -> Handler<fn(T, u32) -> T> {
        handler!(keep)
    }
    #[tco]
    fn keep<T>(value: T, n: u32) -> T {
        if n == 0 { value } else { tail!(again()(value, n - 1)) }
    }
    assert_eq!(small_stack(|| keep(String::from("kept"), DEEP)), "kept");
}

#[test]
fn paths_and_imports() {
    mod ops {
        #[tco::tco]
        pub fn five(machine: &mut super::Machine) -> u32 {
            super::advance(machine, 5)
        }
    }
    use ops::five as renamed;
    assert_eq!(steps_of([handler!(ops::five), handler!(renamed)]), [5, 5]);
}

#[test]
fn paths_that_a_macro_passes_on() {
    macro_rules! table {
        ($name:ident, $path:path, $expr:expr) => {
            [handler!($name), handler!($path), handler!($expr)]
        };
    }
    #[tco]
    fn six(machine: &mut Machine) -> u32 {
        advance(machine, 6)
    }
    #[tco]
    fn add<const N: u32>(machine: &mut Machine) -> u32 {
        advance(machine, N)
    }
    assert_eq!(steps_of(table!(six, add::<7>, add::<8>)), [6, 7, 8]);
}

#[tco]
impl Machine {
    fn two(&mut self) -> u32 {
        advance(self, 2)
    }

    fn add<const N: u32>(&mut self) -> u32 {
        advance(self, N)
    }

    fn associated(machine: &mut Self) -> u32 {
        advance(machine, 4)
    }
}

#[test]
fn inherent_methods() {
    assert_eq!(
        steps_of([
            handler!(Machine::two),
            handler!(Machine::add::<3>),
            handler!(<Machine>::associated)
        ]),
        [2, 3, 4]
    );
}

#[tco]
trait Opcode {
    fn required(machine: &mut Machine) -> u32;

    fn provided(machine: &mut Machine) -> u32 {
        advance(machine, 9)
    }
}

struct Add<const N: u32>;

#[tco]
impl<const N: u32> Opcode for Add<N> {
    fn required(machine: &mut Machine) -> u32 {
        advance(machine, N)
    }
}

#[test]
fn methods_of_a_trait() {
    fn of_any<T: Opcode>() -> [Op; 2] {
        [handler!(<T as Opcode>::required), handler!(T::provided)]
    }
    const TABLE: [Op; 3] = [
        handler!(<Add<1> as Opcode>::required),
        handler!(Add::<2>::required),
        handler!(<Add<1> as Opcode>::provided),
    ];
    assert_eq!(steps_of(TABLE), [1, 2, 9]);
    assert_eq!(steps_of(of_any::<Add<3>>()), [3, 9]);
}

#[test]
fn a_trait_method_and_an_inherent_one_of_the_same_name() {
    trait Twin {
        fn two(&mut self) -> u32;
    }
    #[tco]
    impl Twin for Machine {
        fn two(&mut self) -> u32 {
            advance(self, 22)
        }
    }
    assert_eq!(steps_of([handler!(Machine::two), handler!(<Machine as Twin>::two)]), [2, 22]);
}

#[test]
fn an_unsafe_function_and_a_safe_one_in_its_table() {
    static TABLE: [Handler<unsafe fn(*const u8, u32) -> u32>; 3] =
        [handler!(halt), handler!(add), handler!(add)];
    #[tco]
    fn halt(_: *const u8, total: u32) -> u32 {
        total
    }
    #[tco]
    unsafe fn add(at: *const u8, total: u32) -> u32 {
        // SAFETY: the caller passes code that ends in 0, and is not at its end.
        unsafe { tail!(TABLE[usize::from(*at.add(1))](at.add(1), total + u32::from(*at))) }
    }
    let mut code = [1, 2].repeat(DEEP as usize);
    code.push(0);
    // SAFETY: the code ends in 0, and starts with 1.
    assert_eq!(small_stack(|| unsafe { TABLE[1](code.as_ptr(), 0) }), 3 * DEEP);
}

/// Makes one eliminated call through each handler.
fn once_through<const N: usize>(table: [Op; N]) -> [u32; N] {
    table.map(|next| small_stack(|| advance(&mut Machine { next, left: 2, total: 0 }, 0)))
}

impl Machine {
    fn unannotated(&mut self) -> u32 {
        3
    }
}

#[test]
fn unannotated_functions() {
    fn plain(_: &mut Machine) -> u32 {
        1
    }
    fn width<T>(_: &mut Machine) -> u32 {
        size_of::<T>() as u32
    }
    const TABLE: [Op; 3] =
        [handler!(plain), handler!(width::<u16>), handler!(Machine::unannotated)];
    assert_eq!(once_through(TABLE), [1, 2, 3]);
}

#[test]
fn unannotated_functions_with_const_parameters() {
    fn constant<const N: u32>(_: &mut Machine) -> u32 {
        N
    }
    assert_eq!(once_through([handler!(constant::<1>)]), [1]);
    assert_eq!(once_through([handler!(constant::<{ 1 + 1 }>)]), [2]);
}

#[test]
fn functions_of_the_standard_library_and_constructors() {
    #[tco]
    fn apply(function: Handler<fn(u32) -> Option<u32>>, n: u32) -> Option<u32> {
        tail!(function(n))
    }
    assert_eq!(apply(handler!(Some), 5), Some(5));
    assert_eq!(apply(handler!(u32::checked_next_power_of_two), 5), Some(8));
    assert_eq!(apply(handler!(<Option<u32> as From<u32>>::from), 6), Some(6));
}

#[test]
fn an_unannotated_function_keeps_its_own_work() {
    fn doubled(machine: &mut Machine) -> u32 {
        machine.next = handler!(Machine::two);
        machine.left = DEEP;
        2 * machine.two()
    }
    assert_eq!(once_through([handler!(doubled)]), [4 * DEEP]);
}

#[test]
fn an_unannotated_function_that_hides_an_annotated_one() {
    #[tco]
    fn op(machine: &mut Machine) -> u32 {
        advance(machine, 1)
    }
    let hiding: Op = {
        fn op(_: &mut Machine) -> u32 {
            2
        }
        handler!(op)
    };
    assert_eq!(once_through([handler!(op), hiding]), [1, 2]);
}

impl Add<0> {
    fn required(_: &mut Machine) -> u32 {
        50
    }
}

#[test]
fn an_unannotated_inherent_method_that_hides_an_annotated_trait_method() {
    assert_eq!(once_through([handler!(Add::<0>::required)]), [50]);
}

#[test]
fn an_unannotated_impl_that_overrides_a_provided_method() {
    struct Plain;
    impl Opcode for Plain {
        fn required(_: &mut Machine) -> u32 {
            1
        }

        fn provided(_: &mut Machine) -> u32 {
            2
        }
    }
    assert_eq!(
        once_through([handler!(Plain::required), handler!(<Plain as Opcode>::provided)]),
        [1, 2]
    );
}

#[test]
fn a_constant_makes_a_handler() {
    #[tco]
    fn count(n: u32) -> u32 {
        const AGAIN: fn(u32) -> u32 = count;
        let next: Handler<fn(u32) -> u32> = handler!(AGAIN);
        if n == 0 { 7 } else { tail!(next(n - 1)) }
    }

    assert_eq!(small_stack(|| count(DEEP)), 7);
}

#[test]
fn a_handler_is_one_word_and_compares_as_its_function() {
    type Step = Handler<fn(u32) -> u32>;
    #[tco]
    fn add<const N: u32>(n: u32) -> u32 {
        tail!(u32::wrapping_add(n, N))
    }

    let steps: [Step; 4] =
        [handler!(add::<1>), handler!(add::<2>), handler!(u32::isqrt), handler!(add::<1>)];
    assert_eq!(size_of::<Option<Step>>(), size_of::<usize>());
    assert_eq!(steps.map(|step| step == steps[0]), [true, false, false, true]);
    assert_eq!(std::collections::HashSet::from(steps).len(), 3);
}

#[test]
fn a_pointer_may_be_behind_a_borrow_and_beside_any_trait() {
    #[expect(dead_code)]
    trait Labelled {
        fn target(&self) {}
    }
    impl<T> Labelled for T {}
    #[tco]
    fn last(steps: &mut [fn(u32) -> u32]) -> u32 {
        tail!(steps.last_mut().unwrap()(81))
    }

    assert_eq!(last(&mut [u32::isqrt]), 9);
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_handler_with_a_rare_abi_finds_its_twin_by_address() {
    #[tco]
    extern "efiapi" fn count(n: u32) -> u32 {
        const AGAIN: Handler<extern "efiapi" fn(u32) -> u32> = handler!(count);
        if n == 0 { 7 } else { tail!(AGAIN(n - 1)) }
    }

    assert_eq!(small_stack(|| count(DEEP)), 7);
}

#[test]
fn a_closure_with_no_captures_is_a_fn_pointer() {
    #[tco]
    fn doubled(n: u32) -> u32 {
        let double = |n| 2 * n;
        tail!(double(n))
    }

    assert_eq!(doubled(4), 8);
}

#[test]
fn a_glob_or_a_macro_may_give_the_name_to_an_inner_function() {
    type Step = Handler<fn(u32) -> u32>;

    fn step(n: u32) -> u32 {
        n
    }
    mod inner {
        pub fn step(n: u32) -> u32 {
            n + 1
        }
    }
    macro_rules! define {
        ($name:ident) => {
            fn $name(n: u32) -> u32 {
                n + 2
            }
        };
    }

    let imported: Step = {
        use inner::*;
        handler!(step)
    };
    let defined: Step = {
        define!(step);
        handler!(step)
    };
    assert_eq!([step(0), imported(0), defined(0)], [0, 1, 2]);
}
