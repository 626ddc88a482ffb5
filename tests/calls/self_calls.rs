use std::pin::pin;
use std::task::{Context, Poll, Waker};

use tco::tco;

use crate::support::{DEEP, small_stack};

#[test]
fn every_tail_position() {
    #[tco]
    #[allow(unused_parens, unused_unsafe, clippy::needless_return, clippy::never_loop)]
    fn spin(n: u32) -> bool {
        let Some(m) = n.checked_sub(1) else { return true };
        match n % 8 {
            0 => return spin(m),
            1 => (spin(m)),
            2 => n > 0 && spin(m),
            3 => n == 0 || spin(m),
            // SAFETY: nothing in the block is unsafe.
            4 => unsafe { spin(m) },
            5 => 'block: {
                break 'block spin(m);
            }
            6 => 'outer: loop {
                loop {
                    break 'outer spin(m);
                }
            },
            _ if m == 0 => false,
            _ => spin(m),
        }
    }
    assert!(small_stack(|| spin(DEEP)));
}

#[test]
fn last_statement_of_a_unit_function() {
    type Unit = ();
    #[tco]
    fn add(n: u32, total: &mut u32) -> Unit {
        if n > 0 {
            *total += 1;
            add(n - 1, total);
        }
    }
    let mut total = 0;
    small_stack(|| add(DEEP, &mut total));
    assert_eq!(total, DEEP);
}

#[test]
fn patterns_coercions_and_two_phase_borrows() {
    #[tco]
    fn grow<'a>(items: &'a mut Vec<u8>, len: usize, (limit, _): (usize, &[u8])) -> &'a [u8] {
        if len == limit {
            return items;
        }
        items.push(0);
        grow(items, items.len(), (limit, &[1, 2]))
    }
    assert_eq!(small_stack(|| grow(&mut vec![], 0, (DEEP as usize, &[])).len()), DEEP as usize);
}

#[test]
fn const_fn_with_a_generic_value() {
    #[tco]
    const fn after<T>(n: u32, value: T) -> T {
        if n == 0 { value } else { after(n - 1, value) }
    }
    let at_compile_time = const { after(1000, 7) };
    assert_eq!(at_compile_time, 7);
    assert_eq!(small_stack(|| after(DEEP, String::from("x"))), "x");
}

#[test]
fn async_fn() {
    #[tco]
    async fn total(n: u32, sum: &mut u32) -> u32 {
        *sum += std::future::ready(1).await;
        if n == 0 { *sum } else { total(n - 1, sum).await }
    }
    let poll = || pin!(total(DEEP, &mut 0)).poll(&mut Context::from_waker(Waker::noop()));
    assert_eq!(small_stack(poll), Poll::Ready(DEEP + 1));
}

#[test]
fn impl_trait_in_both_positions() {
    #[tco]
    fn rest(mut items: impl Iterator<Item = u32>, skip: u32) -> impl Iterator<Item = u32> {
        if skip == 0 {
            return items;
        }
        items.next();
        rest(items, skip - 1)
    }
    assert_eq!(small_stack(|| rest(0.., DEEP).next()), Some(DEEP));
}

#[test]
fn other_instances_of_a_generic_function() {
    #[tco]
    fn swap<A: ToString, B: ToString>(a: A, b: B, n: u32) -> String {
        match n {
            0 => a.to_string(),
            _ if n % 3 == 0 => swap::<B, A>(b, a, n - 1),
            _ => tco::tail!(swap(b, a, n - 1)),
        }
    }
    assert_eq!(small_stack(|| swap(1, 'b', DEEP + 1)), "b");
}

#[test]
fn cfg_removes_parameters_and_moves_the_tail() {
    #[tco]
    fn down(#[cfg(not(test))] missing: Missing, n: u32) -> u32 {
        #[cfg(test)]
        {
            if n == 0 {
                5
            } else {
                down(
                    #[cfg(not(test))]
                    missing,
                    n - 1,
                )
            }
        }
        #[cfg(not(test))]
        {
            missing
        }
    }
    assert_eq!(small_stack(|| down(DEEP)), 5);
}

#[test]
fn macro_hygiene_keeps_a_variable_apart_from_the_function() {
    macro_rules! counter {
        ($name:ident) => {
            #[tco]
            fn $name(step: u32) -> u32 {
                if step == 0 { 9 } else { $name(step - 1) }
            }
        };
    }
    counter!(step);
    assert_eq!(small_stack(|| step(DEEP)), 9);
}

#[test]
fn local_emits_nothing_beside_the_function() {
    mod walk {
        pub const END: u32 = 3;
    }
    #[tco(local)]
    fn walk(n: u32) -> u32 {
        if n == 0 { walk::END } else { walk(n - 1) }
    }
    assert_eq!(small_stack(|| walk(DEEP)), 3);
}

#[test]
fn mixed_eliminates_the_outer_call() {
    #[tco(mixed)]
    fn comb(n: u32, teeth: u32) -> u32 {
        if n == 0 { teeth + 1 } else { comb(n - 1, comb(0, teeth)) }
    }
    assert_eq!(small_stack(|| comb(DEEP, 0)), DEEP + 1);
}
