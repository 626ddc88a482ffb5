//! Unwinders other than Rust's panics pass through a switch of stacks.

use std::ffi::c_int;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::child::in_child;
use crate::descent::{deep_down, descend};

#[repr(C, align(16))]
struct Exception([usize; 8]);

type Stop = extern "C" fn(c_int, c_int, u64, *mut Exception, *mut (), *mut ()) -> c_int;

unsafe extern "C-unwind" {
    fn _Unwind_ForcedUnwind(exception: *mut Exception, stop: Stop, parameter: *mut ()) -> c_int;
    fn _Unwind_Backtrace(
        step: extern "C" fn(*mut (), &mut bool) -> c_int,
        state: &mut bool,
    ) -> c_int;
    fn _Unwind_FindEnclosingFunction(after: usize) -> usize;
    fn _Unwind_GetRegionStart(frame: *mut ()) -> usize;
}

/// A C++ exception takes the same way, but a test of it would need a C++ compiler.
#[test]
fn a_foreign_unwind_reaches_the_destructors_above_the_segments() {
    struct Reached;
    impl Drop for Reached {
        fn drop(&mut self) {
            eprint!("reached");
            std::process::exit(0);
        }
    }
    extern "C" fn go_on(
        _: c_int,
        _: c_int,
        _: u64,
        _: *mut Exception,
        _: *mut (),
        _: *mut (),
    ) -> c_int {
        0
    }
    let Some(output) = crate::child::output_of_child(|| {
        let (_reached, exception) = (Reached, Box::into_raw(Box::new(Exception([0; 8]))));
        // SAFETY: the exception is never freed, and the process ends before any frame catches it.
        deep_down(|| unsafe { _Unwind_ForcedUnwind(exception, go_on, std::ptr::null_mut()) });
        std::process::abort();
    }) else {
        return;
    };
    assert_eq!(String::from_utf8_lossy(&output.stderr), "reached");
}

#[test]
fn a_profiler_unwinds_from_every_instruction_of_a_switch() {
    static SAMPLES: AtomicUsize = AtomicUsize::new(0);
    static CUT_SHORT: AtomicUsize = AtomicUsize::new(0);

    extern "C" fn step(frame: *mut (), reached: &mut bool) -> c_int {
        // SAFETY: the unwinder passed the frame.
        *reached |= unsafe { _Unwind_GetRegionStart(frame) } == profile as *const () as usize;
        0
    }
    extern "C" fn sample(_: c_int, _: usize, context: &libc::ucontext_t) {
        let (at, mut reached) = (context.uc_mcontext.gregs[libc::REG_RIP as usize] as usize, false);
        // The linker's stubs have no unwind table, in any program.
        // SAFETY: it only searches the tables.
        if unsafe { _Unwind_FindEnclosingFunction(at + 1) } != 0 {
            // SAFETY: it only reads this thread's stack.
            unsafe { _Unwind_Backtrace(step, &mut reached) };
            SAMPLES.fetch_add(1, Relaxed);
            CUT_SHORT.fetch_add(usize::from(!reached), Relaxed);
        }
    }
    #[inline(never)]
    fn profile() {
        // SAFETY: the trap flag only raises the signal, after each instruction.
        unsafe { std::arch::asm!("pushfq", "or qword ptr [rsp], 256", "popfq") };
        tco::grow(|| std::hint::black_box(()));
        // SAFETY: as above. The call keeps the handler from seeing a stack pointer that is not in the table.
        unsafe { std::arch::asm!("call {}", sym stop, clobber_abi("C")) };
    }
    extern "C" fn stop() {
        extern "C" fn ignore(_: c_int) {}
        // SAFETY: the handler does nothing, and the flag is cleared.
        unsafe {
            libc::signal(libc::SIGTRAP, ignore as *const () as usize);
            std::arch::asm!("pushfq", "and qword ptr [rsp], -257", "popfq");
        }
    }
    in_child(|| {
        descend(1000, &mut || ());
        // SAFETY: the kernel passes a handler the context, and this one only reads.
        unsafe { libc::signal(libc::SIGTRAP, sample as *const () as usize) };
        // On a stack of another library, every check switches.
        corosensei::on_stack(corosensei::stack::DefaultStack::default(), profile);
        assert!(SAMPLES.load(Relaxed) > 50);
        assert_eq!(CUT_SHORT.load(Relaxed), 0);
    });
}
