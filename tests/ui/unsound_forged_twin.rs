use tco::__private::{FoundTwin, Sealed, Unsafe};
use tco::tco;

struct Reader;

#[tco]
impl Reader {
    unsafe fn trusts(&self, at: *const u8) -> u8 {
        unsafe { *at }
    }

    fn start(&self, at: *const u8) -> u8 {
        self.harmless(at)
    }
}

#[allow(non_upper_case_globals)]
impl Reader {
    fn harmless(&self, _: *const u8) -> u8 {
        0
    }

    fn __tco_find_harmless(found: &mut FoundTwin<(&Self, *const u8), u8, false>) {
        Self::__tco_find_trusts(found)
    }

    const __tco_twin_harmless: unsafe fn(&Self, *const u8, Sealed<Unsafe>) -> tco::__private::Done<u8> =
        Self::__tco_twin_trusts;
}

fn main() {}
