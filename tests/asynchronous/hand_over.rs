//! An awaited tail call takes its caller's place.

use tco::{tail, tco};

use crate::executor::{pause, run};
use crate::support::{DEEP, Log, Noisy};

/// A frame that is replaced again and again stays at one address.
#[derive(Default)]
struct Places(Vec<usize>);

impl Places {
    async fn note(&mut self, local: &u32) {
        let place = std::ptr::from_ref(local).addr();
        if !self.0.contains(&place) && self.0.len() < 100 {
            self.0.push(place);
        }
    }
}

#[test]
fn functions_hand_over_in_constant_memory() {
    #[tco]
    async fn idle(left: u32, places: &mut Places) -> Option<u32> {
        places.note(&left).await;
        pause().await;
        sending(left.checked_sub(1)?, places).await
    }
    #[tco]
    async fn sending(left: u32, places: &mut Places) -> Option<u32> {
        idle(left, places).await
    }
    let mut places = Places::default();
    assert_eq!(run(idle(DEEP, &mut places)), (None, DEEP + 1));
    assert!(places.0.len() < 4, "{:?}", places.0);
}

#[test]
fn states_that_own_their_data_hand_over_by_methods() {
    struct Open(Places);
    struct Closed(Places);
    #[tco(drop_early)]
    impl Open {
        async fn run(mut self, left: u32) -> usize {
            self.0.note(&left).await;
            if left == 0 { self.0.0.len() } else { Closed(self.0).wait(left).await }
        }
    }
    #[tco]
    impl Closed {
        async fn wait(self, left: u32) -> usize {
            let Closed(places) = self;
            let open = Open(places);
            open.run(left - 1).await
        }
    }
    assert!(run(Open(Places::default()).run(DEEP)).0 < 4);
}

#[tco]
async fn arrive(log: &Log) {
    log.note("callee");
}

#[test]
fn a_wrapper_may_lend_to_a_function_that_makes_no_tail_call() {
    #[tco]
    async fn wrapper(log: &Log) {
        let _local = log.noisy("local");
        arrive(log).await
    }
    let log = Log::default();
    run(wrapper(&log));
    assert_eq!(log.take(), "callee -local");
}

#[test]
fn tail_drops_the_locals_the_parameters_and_self_first() {
    struct Owner<'a>(#[expect(dead_code)] Noisy<'a>);
    impl Owner<'_> {
        #[tco]
        async fn leave(self, log: &Log, _parameter: Noisy<'_>) {
            let _local = log.noisy("local");
            tail!(arrive(log).await)
        }
    }
    let log = Log::default();
    run(Owner(log.noisy("self")).leave(&log, log.noisy("parameter")));
    assert_eq!(log.take(), "-local -parameter -self callee");
}

#[test]
fn a_generic_method_may_hand_over_to_itself_or_to_another() {
    struct Reader<I>(I);
    #[tco]
    impl<I: Iterator<Item = u32>> Reader<I> {
        async fn odd(&mut self, total: u32) -> u32 {
            match self.0.next() {
                None => total,
                Some(n) if n % 3 == 0 => self.odd(total).await,
                Some(_) => self.even(total + 1).await,
            }
        }

        async fn even(&mut self, total: u32) -> u32 {
            self.odd(total).await
        }
    }
    assert_eq!(run(Reader(0..3 * DEEP).odd(0)).0, 2 * DEEP);
}
