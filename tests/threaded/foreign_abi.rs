//! Functions that name an ABI, by name, through pointers and through `Handler`.
#![allow(clippy::too_many_arguments, reason = "a machine keeps its state in them")]

use std::hint::black_box;

use tco::{Handler, handler, tail, tco};

use crate::support::{DEEP, Log, fail, fails, small_stack};

#[tco]
extern "C" fn even(n: u32) -> bool {
    if n == 0 { true } else { odd(n - 1) }
}

#[tco]
extern "system" fn odd(n: u32) -> bool {
    if n == 0 { false } else { through_rust(n - 1) }
}

#[tco]
fn through_rust(n: u32) -> bool {
    even(n)
}

#[test]
fn functions_of_different_abis_call_each_other_by_name() {
    assert_eq!(small_stack(|| [even(DEEP), odd(DEEP)]), [true, false]);
}

#[test]
fn members_of_a_group_and_methods_may_name_one() {
    struct Counter<T>(T);

    #[tco]
    impl<T> Counter<T> {
        extern "C" fn down(&mut self, left: u32) -> &T {
            if left == 0 { &self.0 } else { self.again::<1>(left) }
        }

        extern "C" fn again<const STEP: u32>(&mut self, left: u32) -> &T {
            let next: Handler<extern "C" fn(&mut Self, u32) -> &T> = handler!(Self::by_self);
            tail!(next(self, left - STEP))
        }

        extern "C" fn by_self(&mut self, left: u32) -> &T {
            tail!(self.down(left))
        }
    }

    assert_eq!(small_stack(|| *Counter('x').down(DEEP)), 'x');
}

#[test]
fn a_method_of_a_trait_may_name_one() {
    #[tco]
    trait Step {
        extern "C" fn step(&self, left: u32) -> u32;
    }
    struct Only;
    #[tco]
    impl Step for Only {
        extern "C" fn step(&self, left: u32) -> u32 {
            let next: &dyn Step = black_box(&Only);
            if left == 0 { 7 } else { tail!(next.step(left - 1)) }
        }
    }

    assert_eq!(small_stack(|| Only.step(DEEP)), 7);
}

/// A machine whose state fills the integer registers of `sysv64`, as the type `$Op` reaches it.
macro_rules! machine {
    ($name:ident, $abi:literal, $Op:ty, $make:ident) => {
        mod $name {
            use super::*;

            type Pointer = unsafe extern $abi fn(*const Op, &mut Vec<usize>, u32, u64, u8, f32, f64, u64) -> f64;
            #[derive(Clone, Copy)]
            struct Op($Op);

            #[tco]
            #[inline]
            unsafe fn next(at: *const Op, seen: &mut Vec<usize>, left: u32, a: u64, b: u8, x: f32, y: f64, c: u64) -> f64 {
                // SAFETY: `at` points into the code, which ends with `halt`.
                unsafe { tail!((*at).0(at.add(1), seen, left, a, b, x, y, c)) }
            }

            #[tco]
            unsafe extern $abi fn mix(at: *const Op, seen: &mut Vec<usize>, left: u32, a: u64, b: u8, x: f32, y: f64, c: u64) -> f64 {
                if let Some(place) = seen.get_mut(left as usize) {
                    *place = depth();
                }
                // SAFETY: the caller's promise.
                unsafe { next(at, seen, left, c + 1, !b, -x, y + 0.5, a) }
            }

            #[tco]
            unsafe extern $abi fn repeat(at: *const Op, seen: &mut Vec<usize>, left: u32, a: u64, b: u8, x: f32, y: f64, c: u64) -> f64 {
                // SAFETY: it is the second instruction.
                unsafe { next(if left > 1 { at.sub(2) } else { at }, seen, left - 1, a, b, x, y, c) }
            }

            unsafe extern $abi fn halt(_: *const Op, _: &mut Vec<usize>, _: u32, a: u64, b: u8, x: f32, y: f64, c: u64) -> f64 {
                (a + c + u64::from(b)) as f64 + f64::from(x) + y
            }

            #[test]
            fn keeps_its_state_in_constant_stack() {
                let code = [Op($make!(mix)), Op($make!(repeat)), Op($make!(halt))];
                let mut seen = vec![0; 64];
                // SAFETY: the code ends with `halt`.
                let total = small_stack(|| unsafe { next(code.as_ptr(), &mut seen, DEEP, 1, 2, 3.0, 4.0, 5) });
                assert_eq!(total, 1.5 * f64::from(DEEP) + 15.0);
                // Only a call whose arguments are all in registers is a jump, and only in some profiles.
                let jumps = std::env::var_os("TCO_EXPECT_JUMPS").is_some();
                assert!(!jumps || seen[1..].iter().all(|&depth| depth == seen[1]), "{seen:?}");
            }
        }
    };
}

#[inline(never)]
fn depth() -> usize {
    let local = 0u8;
    black_box(&raw const local).addr()
}

macro_rules! pointer {
    ($function:ident) => {
        $function
    };
}

machine!(c_pointers, "C", Pointer, pointer);
machine!(c_handlers, "C", Handler<Pointer>, handler);
#[cfg(target_arch = "x86_64")]
machine!(sysv64_pointers, "sysv64", Pointer, pointer);
#[cfg(target_arch = "x86_64")]
machine!(sysv64_handlers, "sysv64", Handler<Pointer>, handler);
#[cfg(target_arch = "x86_64")]
machine!(win64_pointers, "win64", Pointer, pointer);

#[test]
fn a_plain_function_is_called_in_its_own_convention() {
    #[repr(C)]
    #[derive(Debug, PartialEq)]
    struct Wide([u64; 3], f32);
    extern "C" fn widen<T: Into<u64>>(wide: Wide, more: T) -> Wide {
        Wide([wide.0[2], more.into(), 0], wide.1)
    }
    #[tco]
    fn by_name(more: u8) -> Wide {
        tail!(widen(Wide([1, 2, 3], 0.5), more))
    }
    #[tco]
    fn unmarked(more: u8) -> Wide {
        widen::<u8>(Wide([1, 2, 3], 0.5), more)
    }

    assert_eq!([by_name(9), unmarked(9)], [Wide([3, 9, 0], 0.5), Wide([3, 9, 0], 0.5)]);
}

mod outer {
    #[tco::tco]
    pub extern "C" fn step(n: u32) -> bool {
        super::even(n)
    }
}
mod inner {
    #[allow(unused_imports)]
    pub use super::outer::*;
    #[allow(hidden_glob_reexports)]
    pub extern "C" fn step(_: u32) -> bool {
        false
    }
}

#[test]
fn a_namesake_of_an_annotated_function_is_what_a_handler_calls() {
    #[tco]
    fn run(step: Handler<extern "C" fn(u32) -> bool>) -> bool {
        tail!(step(2))
    }

    assert_eq!([run(handler!(outer::step)), run(handler!(inner::step))], [true, false]);
}

#[test]
fn a_panic_passes_an_abi_that_unwinds() {
    #[tco]
    extern "C-unwind" fn fall(log: &Log, left: u32) {
        if left == 0 {
            let _last = log.noisy("last");
            fail();
        }
        let next: extern "C-unwind" fn(&Log, u32) = fall;
        tail!(next(log, left - 1))
    }

    small_stack(|| {
        let log = Log::default();
        assert!(fails(|| fall(&log, DEEP)));
        assert_eq!(log.take(), "-last");
    });
}
