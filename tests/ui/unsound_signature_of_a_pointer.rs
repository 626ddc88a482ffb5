use tco::{Handler, handler, tail, tco};

#[tco]
extern "C" fn foreign(n: u32) -> u32 {
    tail!(u32::isqrt(n))
}

const OTHER_ABI: Handler<fn(u32) -> u32> = handler!(foreign);

#[tco]
fn result_is_coerced(next: extern "C" fn(&'static [u8; 2]) -> &'static [u8; 2]) -> &'static [u8] {
    tail!(next(&[1, 2]))
}

#[tco]
fn needs_no_block(next: unsafe extern "C" fn(u32) -> u32) -> u32 {
    tail!(next(1))
}

#[tco]
fn lends_a_local(next: extern "C" fn(&u32) -> u32) -> u32 {
    let local = &mut 0;
    tail!(next(&*local))
}

#[tco]
fn lives_longer<'a>(next: extern "C" fn(&'a u32) -> &'a u32, short: &'a u32) -> &'static u32 {
    tail!(next(short))
}

#[tco]
fn names_a_parameter(next: extern "C" fn(&'static u32) -> u32) -> u32 {
    #[allow(non_upper_case_globals)]
    const __tco_argument_0: &&u32 = &&0;
    tail!(next(&&0))
}

mod swaps_the_callee {
    struct Swap;
    impl Swap {
        fn coerce<F>(self, _: F) -> fn(usize) -> u32 {
            |_| 0
        }
    }
    trait Target: Sized {
        fn __tco_target<W>(self, _: W) -> Swap {
            Swap
        }
    }
    impl<T> Target for T {}

    #[tco::tco]
    fn run(next: tco::Handler<fn(&'static u32) -> u32>) -> u32 {
        tco::tail!(next(8usize))
    }
}

fn main() {}
