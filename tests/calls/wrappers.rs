//! In a group, a tail call is ordinary if it cannot lead back, and is eliminated if it can.

use tco::{Handler, handler, tail, tco};

use crate::support::{DEEP, small_stack};

#[tco]
mod lends {
    use tco::tail;

    pub fn through_a_pointer(step: fn(u32) -> u32, n: u32) -> u32 {
        tail!(step(n))
    }

    pub fn past_a_pointer(n: u32) -> u32 {
        let total = n;
        uses_a_pointer(&total)
    }

    fn uses_a_pointer(total: &u32) -> u32 {
        through_a_pointer(|n| n * 2, *total) + 1
    }

    pub fn into_a_module(n: u32) -> u32 {
        let total = n;
        self::inner::read(&total)
    }

    mod inner {
        pub(super) fn read(total: &u32) -> u32 {
            *total
        }
    }

    #[tco::tco(mixed)]
    pub const fn constant(n: u32) -> u32 {
        double(n + 1)
    }

    #[tco::tco(mixed)]
    const fn double(n: u32) -> u32 {
        if n > 2 { constant(0) + n } else { n * 2 }
    }
}

#[test]
fn a_wrapper_may_lend_its_locals() {
    struct Reader;

    impl Reader {
        fn plain(&self, total: &u32) -> u32 {
            *total
        }
    }

    #[tco]
    impl Reader {
        fn start(&self) -> u32 {
            let total = std::hint::black_box(5);
            self.read(&total)
        }

        fn read(&self, total: &u32) -> u32 {
            self.plain(total)
        }
    }

    assert_eq!((lends::past_a_pointer(1), lends::into_a_module(4), Reader.start()), (3, 4, 5));
    assert_eq!(lends::constant(1), 4);
}

/// Each `start` leads to a function outside the group, under a name that only its callee can write.
mod returns {
    use tco::tco;

    fn plain(n: u32) -> u32 {
        n + 7
    }

    #[tco]
    fn outside(n: u32) -> u32 {
        match n % 3 {
            0 => group::start_in_a_module(n - 1),
            1 => group::start_with_an_import(n - 1),
            _ => group::start_with_two_exits(n - 1),
        }
    }

    #[tco]
    pub mod group {
        use super::{outside, plain};

        pub fn start_in_a_module(n: u32) -> u32 {
            inner::step(n)
        }

        mod inner {
            use super::super::outside as back;

            pub fn step(n: u32) -> u32 {
                back(n)
            }
        }

        pub fn start_with_an_import(n: u32) -> u32 {
            importing(n)
        }

        fn importing(n: u32) -> u32 {
            use super::outside as again;
            if n == 0 { plain(n) } else { again(n) }
        }

        pub fn start_with_two_exits(n: u32) -> u32 {
            choose(n)
        }

        fn choose(n: u32) -> u32 {
            if n == 0 { plain(n) } else { outside(n) }
        }
    }
}

#[test]
fn a_chain_that_leaves_the_group_may_come_back() {
    assert_eq!(small_stack(|| returns::group::start_with_two_exits(DEEP)), 7);
}

#[tco]
mod methods {
    pub struct Walker;

    pub fn start(n: u32) -> u32 {
        tco::tail!(Walker.begin(n))
    }

    pub fn from_outside_the_impl() -> u32 {
        by_path()
    }

    fn by_path() -> u32 {
        Walker::choose(&Walker, 0)
    }

    impl Walker {
        pub fn begin(&self, n: u32) -> u32 {
            self.choose(n)
        }

        fn choose(&self, n: u32) -> u32 {
            if n == 0 { self.plain() } else { self.outside(n) }
        }
    }
}

impl methods::Walker {
    fn plain(&self) -> u32 {
        7
    }

    #[tco]
    fn outside(&self, n: u32) -> u32 {
        methods::start(n - 1)
    }
}

#[test]
fn a_chain_may_come_back_through_a_method_outside_the_group() {
    assert_eq!(small_stack(|| methods::start(DEEP)), 7);
    assert_eq!(methods::from_outside_the_impl(), 7);
}

type Step = Handler<fn(&mut u32, &u32) -> u32>;
static STEPS: [Step; 2] = [handler!(machine::alias), handler!(machine::halt)];

macro_rules! next {
    ($left:ident, $result:ident) => {
        tail!(STEPS[usize::from(*$left == 0)]($left, $result))
    };
}

#[tco]
mod machine {
    use super::{STEPS, tail};

    pub fn run(left: &mut u32) -> u32 {
        let result = std::hint::black_box(7);
        step(left, &result)
    }

    pub fn alias(left: &mut u32, result: &u32) -> u32 {
        step(left, result)
    }

    fn step(left: &mut u32, result: &u32) -> u32 {
        *left -= 1;
        next!(left, result)
    }

    pub fn halt(_: &mut u32, result: &u32) -> u32 {
        *result
    }
}

#[test]
fn a_handler_may_forward_to_one_that_dispatches() {
    assert_eq!(small_stack(|| machine::run(&mut { DEEP })), 7);
}

#[test]
fn a_chain_may_come_back_through_another_types_method_outside_the_group() {
    #[tco]
    mod group {
        pub struct Walker;

        pub fn start(n: u32) -> u32 {
            middle(n)
        }

        fn middle(n: u32) -> u32 {
            tco::tail!(Walker::step(&Walker, n))
        }

        impl Walker {
            fn step(&self, n: u32) -> u32 {
                self.again(n)
            }
        }

        macro_rules! out_of_sight {
            ($($item:item)*) => { $($item)* };
        }

        out_of_sight! {
            #[tco::tco]
            impl Walker {
                fn again(&self, n: u32) -> u32 {
                    if n == 0 { 7 } else { start(n - 1) }
                }
            }
        }
    }

    assert_eq!(small_stack(|| group::start(DEEP)), 7);
}
