//! The code that runs lies in the section that `#[link_section]` names.
#![cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"), not(miri)))]

use crate::support::{DEEP, small_stack, small_thread};
use tco::tco;

// The linker defines these for each section whose name is an identifier.
unsafe extern "C" {
    static __start_meaning_text: u8;
    static __stop_meaning_text: u8;
}

/// 1 if the code that it is inlined into is in the section, and 0 if not.
#[inline(always)]
fn placed() -> u32 {
    let address: *const u8;
    // SAFETY: Only reads the program counter.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        std::arch::asm!("lea {}, [rip]", out(reg) address);
        #[cfg(target_arch = "aarch64")]
        std::arch::asm!("adr {}, .", out(reg) address);
    }
    u32::from((&raw const __start_meaning_text..&raw const __stop_meaning_text).contains(&address))
}

#[test]
fn every_step_of_a_self_call_runs_in_the_section() {
    #[tco]
    #[inline(never)]
    #[unsafe(link_section = "meaning_text")]
    fn spin(left: u32, hits: u32) -> u32 {
        if left == 0 { hits } else { spin(left - 1, hits + placed()) }
    }

    assert_eq!(placed(), 0);
    assert_eq!(small_stack(|| spin(DEEP, 0)), DEEP);
}

#[test]
fn only_the_methods_that_ask_for_it_run_in_the_section() {
    #[derive(Default)]
    struct Hits {
        fast: u32,
        slow: u32,
    }

    #[tco(mixed)]
    impl Hits {
        #[inline(never)]
        #[unsafe(link_section = "meaning_text")]
        fn fast(&mut self, left: u32) -> (u32, u32) {
            self.fast += placed();
            self.slow(left - 1)
        }

        #[inline(never)]
        fn slow(&mut self, left: u32) -> (u32, u32) {
            self.slow += placed();
            if left == 0 { (self.fast, self.slow) } else { self.fast(left) }
        }
    }

    assert_eq!(small_thread(|| Hits::default().fast(DEEP)), (DEEP, 0));
}

#[test]
#[cfg(not(tco_portable))] // Heap frames refuse this.
fn every_level_of_a_deep_recursion_runs_in_the_section() {
    #[tco(deep)]
    #[inline(never)]
    #[unsafe(link_section = "meaning_text")]
    fn climb(left: u32) -> u32 {
        if left == 0 { 0 } else { climb(left - 1) + placed() }
    }

    assert_eq!(small_thread(|| climb(DEEP)), DEEP);
}
