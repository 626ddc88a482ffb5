#![allow(non_camel_case_types)]

enum Op<'a> {
    keep(*const Op<'a>, *const Op<'a>, *mut Option<&'a Op<'a>>),
    Halt,
}

impl<'a> Op<'a> {
    #[tco::tco(local)]
    const fn keep(&'a self, short: &Self, kept: &mut Option<&'a Self>) -> Self {
        if kept.is_some() {
            *kept = None;
            return Self::keep(short, short, kept);
        }
        *kept = Some(self);
        Op::Halt
    }
}

fn main() {}
