//! `#[tco(grow)]` on free functions, and `tco::grow`.

use std::hint::black_box;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use tco::{STACK_GROWS, StackExhausted, tco};

use crate::stacks::{DEPTH, count, plus_one, with_and_without_room};
use crate::support::{Log, fail, fails, small_thread};

#[test]
fn a_function_recurses_past_the_stack_of_its_thread() {
    assert_eq!(small_thread(|| count(DEPTH)), DEPTH);
}

#[test]
fn one_attribute_protects_a_cycle_through_closures_and_pointers() {
    #[tco(grow)]
    fn checked(n: u32) -> u32 {
        (0..n).next_back().into_iter().map(|m| plus_one(unchecked(m))).sum()
    }
    fn unchecked(n: u32) -> u32 {
        black_box(checked as fn(u32) -> u32)(n)
    }
    assert_eq!(small_thread(|| checked(DEPTH)), DEPTH);
}

#[test]
fn a_tail_call_stays_ordinary() {
    #[tco(grow)]
    fn visit(log: &Log, names: &[&'static str]) {
        let [name, rest @ ..] = names else { return log.note("end") };
        let _local = log.noisy(name);
        visit(log, rest)
    }
    with_and_without_room(|| {
        let log = Log::default();
        visit(&log, &["a", "b"]);
        assert_eq!(log.take(), "end -b -a");
    });
}

#[test]
fn a_tail_call_may_borrow_a_local() {
    struct Scope<'a>(u32, Option<&'a Scope<'a>>);
    #[tco(grow)]
    fn sum(n: u32, outer: Option<&Scope>) -> u32 {
        match n {
            0 => std::iter::successors(outer, |scope| scope.1).map(|scope| scope.0).sum(),
            _ => sum(n - 1, Some(&Scope(1, outer))),
        }
    }
    assert_eq!(small_thread(|| sum(DEPTH, None)), DEPTH);
}

#[test]
fn early_returns_convert_and_coerce() {
    #[tco(grow)]
    fn parse(text: &str) -> Result<Box<dyn ToString>, Box<dyn std::error::Error>> {
        if text.is_empty() {
            return Ok(Box::new("nothing"));
        }
        Ok(Box::new(text.parse::<u8>()?))
    }
    with_and_without_room(|| {
        let parsed = ["", "7", "x"].map(|text| parse(text).ok().map(|value| value.to_string()));
        assert_eq!(parsed, [Some("nothing".into()), Some("7".into()), None]);
    });
}

#[test]
fn a_result_may_borrow_mutably_from_an_argument() {
    #[tco(grow)]
    fn last<T, const STEP: usize>(items: &mut [T]) -> &mut T {
        if items.len() <= STEP {
            &mut items[0]
        } else {
            black_box(last::<T, STEP>(&mut items[STEP..]))
        }
    }
    let mut items = vec![0; DEPTH as usize];
    small_thread(|| *last::<_, 1>(&mut items) = 7);
    assert_eq!(items.pop(), Some(7));
}

#[test]
fn unsafe_and_extern_functions_keep_their_types() {
    #[tco(grow)]
    unsafe extern "C" fn length(text: *const u8) -> u32 {
        // SAFETY: the caller promises a zero at the end.
        unsafe { if *text == 0 { 0 } else { plus_one(length(text.add(1))) } }
    }
    #[tco(grow)]
    extern "C-unwind" fn fail_at_the_bottom(n: u32) -> u32 {
        if n == 0 { fail() } else { plus_one(fail_at_the_bottom(n - 1)) }
    }
    let length: unsafe extern "C" fn(*const u8) -> u32 = length;
    let text = "x".repeat(DEPTH as usize) + "\0";
    // SAFETY: the text ends in a zero.
    assert_eq!(small_thread(|| unsafe { length(text.as_ptr()) }), DEPTH);
    assert!(small_thread(|| fails(|| _ = fail_at_the_bottom(DEPTH))));
}

#[test]
fn a_function_may_never_return() {
    #[tco(grow)]
    fn give_up(n: u32, visits: &AtomicU32) -> ! {
        let local = visits.fetch_add(1, Relaxed);
        black_box(&local);
        if n == 1 { fail() } else { give_up(n - 1, visits) }
    }
    let visits = AtomicU32::new(0);
    assert!(small_thread(|| fails(|| give_up(DEPTH, &visits))));
    assert_eq!(visits.into_inner(), DEPTH);
}

#[test]
fn a_static_in_the_body_exists_once() {
    #[tco(grow)]
    fn ticket() -> u32 {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        NEXT.fetch_add(1, Relaxed)
    }
    #[tco(grow)]
    #[track_caller]
    fn tracked_ticket() -> u32 {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        NEXT.fetch_add(1, Relaxed)
    }
    let runs = AtomicU32::new(0);
    with_and_without_room(|| {
        assert_eq!([ticket(), tracked_ticket()], [runs.fetch_add(1, Relaxed); 2]);
    });
}

#[test]
fn the_body_may_have_inner_attributes_and_a_namesake() {
    #[tco(grow)]
    fn twice(n: u32) -> u32 {
        #![allow(non_snake_case)]
        fn twice(N: u32) -> u32 {
            2 * N
        }
        twice(n) + 1
    }
    with_and_without_room(|| assert_eq!(twice(3), 7));
}

#[test]
fn grow_protects_a_closure() {
    struct Recursive<'a>(&'a (dyn Fn(&Recursive, u32) -> u32 + Sync));
    let count = Recursive(&|count, n| {
        tco::grow(|| if n == 0 { 0 } else { plus_one(count.0(count, n - 1)) })
    });
    assert_eq!(small_thread(|| count.0(&count, DEPTH)), DEPTH);
    if STACK_GROWS {
        assert_eq!(tco::with_stack(64 << 10, || count.0(&count, DEPTH)), Err(StackExhausted));
    }
}

#[test]
fn grow_runs_a_closure_that_consumes_and_borrows() {
    with_and_without_room(|| {
        let (word, mut words) = (std::rc::Rc::new("moved"), Vec::new());
        let all = &mut words;
        let last = tco::grow(move || {
            all.push(word);
            all.last_mut()
        });
        assert_eq!(last.map(|word| **word), Some("moved"));
    });
}

#[tco(grow)]
#[test]
fn a_test_may_grow_too() {
    thread_local!(static LEFT: std::cell::Cell<u32> = const { std::cell::Cell::new(20_000) });
    let padding = [0u8; 1024];
    if let Some(left) = LEFT.get().checked_sub(1) {
        LEFT.set(left);
        a_test_may_grow_too();
    }
    assert_eq!(std::hint::black_box(&padding).len() as u32 + LEFT.get(), 1024);
}

#[test]
fn a_type_named_t_and_a_macro_named_tail_are_the_users_own() {
    struct T(u8);
    macro_rules! tail {
        ($value:expr) => {
            $value + 1
        };
    }
    #[tco(grow)]
    #[track_caller]
    fn open(value: &T) -> u8 {
        tail!(u8::from(value.0 > 0))
    }
    assert_eq!(open(&T(1)), 2);
}

#[test]
fn a_nested_function_grows_too() {
    #[tco(grow)]
    fn outer(n: u32) -> u32 {
        fn inner(n: u32) -> u32 {
            if n == 0 { 0 } else { plus_one(inner(n - 1)) }
        }
        inner(n)
    }
    assert_eq!(small_thread(|| outer(DEPTH)), DEPTH);
}

#[test]
fn an_impl_may_have_a_generic_associated_type() {
    trait Lend {
        type Item<'a>
        where
            Self: 'a;
        fn lend<'a>(&'a self, n: u32) -> Self::Item<'a>;
    }
    #[tco(grow)]
    impl Lend for u8 {
        type Item<'a> = &'a u8;
        fn lend<'a>(&'a self, n: u32) -> Self::Item<'a> {
            if n == 0 { self } else { std::hint::black_box(self.lend(n - 1)) }
        }
    }
    assert_eq!(small_thread(|| *7.lend(DEPTH)), 7);
}

#[test]
fn a_large_value_goes_down_and_comes_back_at_every_depth() {
    #[tco(grow)]
    fn count(mut memory: [u8; 64 << 10], n: u8) -> [u8; 64 << 10] {
        if n > 0 {
            memory = count(memory, n - 1);
            memory[0] += 1;
        }
        memory
    }
    for depth in 0..if tco::STACK_GROWS { 40 } else { 2 } {
        let thread = std::thread::spawn(move || count([0; 64 << 10], depth)[0]);
        assert_eq!(thread.join().unwrap(), depth);
    }
}

#[test]
fn it_covers_an_impl_and_a_module_in_the_body() {
    #[tco(grow)]
    #[forbid(unreachable_code)]
    fn outer(n: u32) -> [u32; 2] {
        struct Visitor;
        impl Visitor {
            fn depth(&self, n: u32) -> u32 {
                if n == 0 { 0 } else { plus_one(self.depth(n - 1)) }
            }
        }
        mod inner {
            pub fn depth(n: u32) -> u32 {
                if n == 0 { 0 } else { super::plus_one(depth(n - 1)) }
            }
        }
        [Visitor.depth(n), inner::depth(n)]
    }
    assert_eq!(small_thread(|| outer(DEPTH)), [DEPTH; 2]);
}

#[test]
fn an_async_block_that_awaits_nothing_gains_no_destructor() {
    #[tco(grow)]
    fn unpolled() -> u8 {
        let mut n = 0;
        let _block = async { n += 1 };
        n
    }
    assert_eq!(unpolled(), 0);
}

#[rustversion::since(1.88)]
#[cfg(target_arch = "x86_64")]
#[test]
fn a_naked_function_is_left_alone() {
    #[tco(grow)]
    mod assembly {
        #[unsafe(naked)]
        pub extern "C" fn seven() -> u32 {
            core::arch::naked_asm!("mov eax, 7", "ret")
        }
    }
    assert_eq!(assembly::seven(), 7);
}

#[test]
fn a_chain_with_large_arguments_does_not_move_to_a_smaller_stack() {
    // More than a segment has in all.
    const STACK: usize = 15 << 20;
    type Page = [u8; 64 << 10];
    #[tco]
    fn start(page: Page) -> usize {
        tco::tail!(address(page))
    }
    fn address(page: Page) -> usize {
        black_box(&raw const page).addr()
    }
    let distance = || address([0; 64 << 10]).abs_diff(start([0; 64 << 10]));
    let thread = std::thread::Builder::new().stack_size(STACK);
    assert!(thread.spawn(distance).unwrap().join().unwrap() < STACK / 2);
}
