//! Tail calls nest 12 deep in each other's arguments. Copying an argument would take ages to build.

use crate::support::{DEEP, small_stack};
use tco::{tail, tco};

#[test]
fn self_calls_nest() {
    #[rustfmt::skip]
    #[tco]
    fn count(left: u32) -> &'static str {
        if left == 0 { "done" } else {
            count(if left % 13 == 0 { left - 1 } else { return
            count(if left % 13 == 1 { left - 1 } else { return
            count(if left % 13 == 2 { left - 1 } else { return
            count(if left % 13 == 3 { left - 1 } else { return
            count(if left % 13 == 4 { left - 1 } else { return
            count(if left % 13 == 5 { left - 1 } else { return
            count(if left % 13 == 6 { left - 1 } else { return
            count(if left % 13 == 7 { left - 1 } else { return
            count(if left % 13 == 8 { left - 1 } else { return
            count(if left % 13 == 9 { left - 1 } else { return
            count(if left % 13 == 10 { left - 1 } else { return
            count(if left % 13 == 11 { left - 1 } else { return
            count(left - 1)
            })})})})})})})})})})})})
        }
    }

    assert_eq!(small_stack(|| count(DEEP)), "done");
}

#[rustfmt::skip]
#[tco]
mod clock {
    pub fn tick(left: u32) -> &'static str {
        if left == 0 { "tick" } else {
            tock(if left % 13 == 0 { left - 1 } else { return
            tock(if left % 13 == 1 { left - 1 } else { return
            tock(if left % 13 == 2 { left - 1 } else { return
            tock(if left % 13 == 3 { left - 1 } else { return
            tock(if left % 13 == 4 { left - 1 } else { return
            tock(if left % 13 == 5 { left - 1 } else { return
            tock(if left % 13 == 6 { left - 1 } else { return
            tock(if left % 13 == 7 { left - 1 } else { return
            tock(if left % 13 == 8 { left - 1 } else { return
            tock(if left % 13 == 9 { left - 1 } else { return
            tock(if left % 13 == 10 { left - 1 } else { return
            tock(if left % 13 == 11 { left - 1 } else { return
            tock(left - 1)
            })})})})})})})})})})})})
        }
    }

    fn tock(left: u32) -> &'static str {
        if left == 0 { "tock" } else { tick(left - 1) }
    }
}

#[test]
fn calls_to_another_member_nest() {
    assert_eq!(small_stack(|| (clock::tick(DEEP), clock::tick(DEEP + 1))), ("tick", "tock"));
}

#[test]
fn method_calls_nest_in_a_generic_group() {
    struct Clock<T>(T, T);

    #[rustfmt::skip]
    #[tco]
    impl<T: Copy> Clock<T> {
        fn tick(&self, left: u32) -> T {
            if left == 0 { return self.0; }
            self.tock(if left % 13 == 0 { left - 1 } else { return
            self.tock(if left % 13 == 1 { left - 1 } else { return
            self.tock(if left % 13 == 2 { left - 1 } else { return
            self.tock(if left % 13 == 3 { left - 1 } else { return
            self.tock(if left % 13 == 4 { left - 1 } else { return
            self.tock(if left % 13 == 5 { left - 1 } else { return
            self.tock(if left % 13 == 6 { left - 1 } else { return
            self.tock(if left % 13 == 7 { left - 1 } else { return
            self.tock(if left % 13 == 8 { left - 1 } else { return
            self.tock(if left % 13 == 9 { left - 1 } else { return
            self.tock(if left % 13 == 10 { left - 1 } else { return
            self.tock(if left % 13 == 11 { left - 1 } else { return
            self.tock(left - 1)
            })})})})})})})})})})})})
        }

        fn tock(&self, left: u32) -> T {
            if left == 0 { self.1 } else { self.tick(left - 1) }
        }
    }

    assert_eq!(small_stack(|| Clock('a', 'b').tick(DEEP + 1)), 'b');
}

#[test]
fn marked_calls_through_a_pointer_nest() {
    #[rustfmt::skip]
    #[tco]
    fn hop(left: u32) -> &'static str {
        let next: fn(u32) -> &'static str = hop;
        if left == 0 { "landed" } else {
            tail!(next(if left % 13 == 0 { left - 1 } else { return
            tail!(next(if left % 13 == 1 { left - 1 } else { return
            tail!(next(if left % 13 == 2 { left - 1 } else { return
            tail!(next(if left % 13 == 3 { left - 1 } else { return
            tail!(next(if left % 13 == 4 { left - 1 } else { return
            tail!(next(if left % 13 == 5 { left - 1 } else { return
            tail!(next(if left % 13 == 6 { left - 1 } else { return
            tail!(next(if left % 13 == 7 { left - 1 } else { return
            tail!(next(if left % 13 == 8 { left - 1 } else { return
            tail!(next(if left % 13 == 9 { left - 1 } else { return
            tail!(next(if left % 13 == 10 { left - 1 } else { return
            tail!(next(if left % 13 == 11 { left - 1 } else { return
            tail!(next(left - 1))
            }))}))}))}))}))}))}))}))}))}))}))}))
        }
    }

    assert_eq!(small_stack(|| hop(DEEP)), "landed");
}

#[test]
#[allow(clippy::diverging_sub_expression)]
fn a_variable_is_read_before_a_later_argument_changes_it() {
    struct Echo;
    #[tco]
    impl Echo {
        fn echo(&self, to: &Echo, mut n: u32, stop: bool) -> u32 {
            if stop {
                return n;
            }
            to.echo(to, n, {
                n += 1;
                if n > 5 {
                    return to.echo(to, 0, n > 6 || return to.echo(to, 1, true));
                }
                true
            })
        }
    }

    assert_eq!(Echo.echo(&Echo, 3, false), 3);
}

#[test]
fn operands_keep_their_meaning_where_method_calls_nest() {
    struct Echo(u32);

    #[tco]
    impl Echo {
        fn echo(&self, total: &mut u32, mut n: u32, read: &dyn Fn(u32) -> u32, depth: u32) -> u32 {
            if depth == 0 {
                *total += 1;
                return self.0 + n + read(0);
            }
            STEP.echo(total, n, read, {
                n += 1;
                if depth > 1 {
                    return STEP.echo(
                        Box::leak(Box::new(0)),
                        n,
                        read,
                        if depth > 2 {
                            return STEP.echo(Box::leak(Box::new(0)), n, read, 0);
                        } else {
                            0
                        },
                    );
                }
                0
            })
        }
    }

    static STEP: Echo = Echo(100);
    let mut total = 0;
    assert_eq!(Echo(0).echo(&mut total, 1, &|_| 10, 1), 111);
    assert_eq!(Echo(0).echo(&mut total, 1, &|_| 10, 3), 112);
    assert_eq!(total, 1);
}

#[test]
#[allow(unreachable_code, clippy::diverging_sub_expression)]
fn a_receiver_and_a_closure_keep_their_meaning_where_method_calls_nest() {
    struct Node(u32);
    struct Other;

    impl Other {
        fn visit(&mut self, read: impl FnOnce(&str) -> u32, depth: u32) -> u32 {
            read("four") + depth
        }
    }

    #[tco]
    impl Node {
        fn visit(&self, others: &mut [Other; 1], depth: u32) -> u32 {
            let mut seen = self.0;
            match depth {
                0 => others[0].visit(
                    |text| text.len() as u32,
                    if seen > 9 {
                        return Other.visit(|_| 0, return Other.visit(|_| 0, 0));
                    } else {
                        0
                    },
                ),
                _ => Other.visit(move |_: &str| seen, {
                    seen += 1;
                    if seen > 9 {
                        return Other.visit(|_| 0, return Other.visit(|_| 0, 0));
                    } else {
                        seen
                    }
                }),
            }
        }
    }

    assert_eq!([0, 1].map(|depth| Node(1).visit(&mut [Other], depth)), [4, 3]);
}
