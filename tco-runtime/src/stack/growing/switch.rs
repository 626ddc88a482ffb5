//! Calls a function on another stack, on x86-64 and AArch64 Unix.
//!
//! `corosensei` serves the other targets. It aborts on a foreign exception, and its unwind table is wrong
//! at two instructions, which crashes a sampling profiler. This table is right at every one.

use core::arch::global_asm;
use core::mem::ManuallyDrop;

use corosensei::stack::{DefaultStack, Stack};

unsafe extern "C-unwind" {
    /// Calls `function(argument)` with the stack pointer at `top`.
    #[link_name = concat!("tco_on_stack_", env!("CARGO_PKG_VERSION_MAJOR"), "_", env!("CARGO_PKG_VERSION_MINOR"))]
    fn switch(argument: *mut (), function: unsafe extern "C-unwind" fn(*mut ()), top: usize);
}

/// Any unwind passes through.
#[inline(always)]
pub fn on_stack<F: FnOnce()>(stack: &mut DefaultStack, body: F) {
    unsafe extern "C-unwind" fn run<F: FnOnce()>(body: *mut ()) {
        // SAFETY: it points to the `F` below, which nothing else uses or drops.
        unsafe { body.cast::<F>().read()() }
    }
    let mut body = ManuallyDrop::new(body);
    // SAFETY: the stack is aligned, has a guard page, and is borrowed for the call.
    unsafe { switch((&raw mut body).cast(), run::<F>, stack.base().get()) }
}

/// Defines the symbol. It is weak, since a program may hold two copies of this crate.
///
/// A debugger stops where a backtrace moves to a lower stack, unless that frame is marked as a signal's.
/// The mark makes an unwinder misread the caller's address, so the caller is a frame with no landing pad.
macro_rules! routine {
    (outer: [$($outer:literal)*] inner: [$($inner:literal)*]) => {
        #[cfg(not(target_vendor = "apple"))]
        global_asm!(
            ".pushsection .text.tco_on_stack,\"ax\",%progbits", ".p2align 4", ".weak {0}", ".type {0},%function",
            "{0}:", ".cfi_startproc", $($outer,)* ".cfi_endproc",
            "2:", ".cfi_startproc", ".cfi_signal_frame", $($inner,)* ".cfi_endproc",
            ".size {0},.-{0}", ".popsection",
            sym switch,
        );
        #[cfg(target_vendor = "apple")]
        global_asm!(
            ".text", ".p2align 4", ".globl {0}", ".weak_definition {0}",
            "{0}:", ".cfi_startproc", $($inner,)* ".cfi_endproc",
            sym switch,
        );
    };
}

#[cfg(target_arch = "x86_64")]
routine! {
    outer: [
        "push rax" ".cfi_def_cfa_offset 16"
        "call 2f"
        "pop rax" ".cfi_def_cfa_offset 8"
        "ret"
    ]
    inner: [
        "push rbp" ".cfi_def_cfa_offset 16" ".cfi_offset rbp, -16"
        "mov rbp, rsp" ".cfi_def_cfa_register rbp"
        "mov rsp, rdx"
        "call rsi"
        "mov rsp, rbp"
        "pop rbp" ".cfi_def_cfa rsp, 8" ".cfi_restore rbp"
        "ret"
    ]
}

#[cfg(target_arch = "aarch64")]
routine! {
    outer: [
        "hint 34" // `bti c`, for a call through the linker's stub
        "stp x29, x30, [sp, -16]!" ".cfi_def_cfa_offset 16" ".cfi_offset x29, -16" ".cfi_offset x30, -8"
        "mov x29, sp"
        "bl 2f"
        "ldp x29, x30, [sp], 16" ".cfi_def_cfa_offset 0" ".cfi_restore x29" ".cfi_restore x30"
        "ret"
    ]
    inner: [
        "stp x29, x30, [sp, -16]!" ".cfi_def_cfa_offset 16" ".cfi_offset x29, -16" ".cfi_offset x30, -8"
        "mov x29, sp" ".cfi_def_cfa_register x29"
        "mov sp, x2"
        "blr x1"
        "mov sp, x29" ".cfi_def_cfa_register sp"
        "ldp x29, x30, [sp], 16" ".cfi_def_cfa_offset 0" ".cfi_restore x29" ".cfi_restore x30"
        "ret"
    ]
}
