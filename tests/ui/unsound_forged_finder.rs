use tco::__private::FoundTwin;

struct Reader;

impl Reader {
    fn plain(&self) -> u8 {
        0
    }

    unsafe fn __tco_find_plain(found: &mut FoundTwin<(&Self,), u8, false>) {
        Self::__tco_find_other(found)
    }

    #[allow(non_upper_case_globals)]
    const __tco_twin_plain: unsafe fn(&Self, tco::__private::Sealed<tco::__private::Safe>) -> tco::__private::Done<u8> =
        Self::__tco_twin_other;
}

#[tco::tco]
impl Reader {
    fn start(&self) -> u8 {
        self.plain()
    }

    fn other(&self) -> u8 {
        1
    }
}

fn main() {
    Reader.start();
}
