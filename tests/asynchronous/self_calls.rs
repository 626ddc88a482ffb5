//! An `async fn` may await itself in tail position, with a box or without.

use crate::executor::{pause, run};
use crate::support::{DEEP, Log, small_stack};
use tco::tco;

#[test]
fn a_generic_method_alone_awaits_itself_across_pauses() {
    struct Stream<I>(I);

    impl<I: Iterator> Stream<I> {
        #[tco(drop_early)]
        async fn last(&mut self, seen: Option<I::Item>) -> Option<I::Item> {
            let Some(item) = self.0.next() else { return seen };
            pause().await;
            self.last(Some(item)).await
        }
    }

    assert_eq!(small_stack(|| run(Stream(1..=DEEP).last(None))), (Some(DEEP), DEEP));
}

#[test]
fn a_method_alone_in_a_trait_impl_awaits_itself() {
    trait Fetch {
        async fn fetch(&self, redirects: u32) -> u32;
    }

    impl Fetch for u32 {
        #[tco]
        async fn fetch(&self, redirects: u32) -> u32 {
            if redirects == 0 { *self } else { self.fetch(redirects - 1).await }
        }
    }

    assert_eq!(small_stack(|| run(200.fetch(DEEP))), (200, 0));
}

#[test]
fn a_boxed_self_call_is_eliminated_and_the_future_stays_send() {
    #[tco]
    async fn retry<T>(value: T, left: u32) -> Result<T, String> {
        if left > 0 {
            pause().await;
            return Box::pin(retry(value, left - 1)).await;
        }
        Ok(value)
    }

    let future = retry('x', DEEP);
    assert_eq!(small_stack(|| run(future)), (Ok('x'), DEEP));
}

#[test]
fn boxed_method_calls_are_eliminated_in_a_group() {
    struct Page(u32);

    #[tco]
    impl Page {
        async fn turn(self) -> u32 {
            match self.0 {
                DEEP => self.0,
                n if n % 3 == 0 => Box::pin(Page(n + 1).turn()).await,
                n if n % 3 == 1 => std::boxed::Box::pin(Self::turn(Page(n + 1))).await,
                n => Page(n + 1).turn().await,
            }
        }
    }

    assert_eq!(small_stack(|| run(Page(0).turn())), (DEEP, 0));
}

#[test]
fn under_mixed_the_box_keeps_the_call_ordinary() {
    #[tco(mixed)]
    async fn nest(log: &Log, names: &[&'static str]) {
        let [name, rest @ ..] = names else { return log.note("end") };
        let _scope = log.noisy(name);
        Box::pin(nest(log, rest)).await
    }

    let log = Log::default();
    run(nest(&log, &["a", "b"]));
    assert_eq!(log.take(), "end -b -a");
}

#[test]
fn tail_takes_an_awaited_self_call() {
    #[tco]
    async fn count(n: u32) -> u32 {
        if n == 0 { 7 } else { tco::tail!(count(n - 1).await) }
    }

    assert_eq!(small_stack(|| run(count(DEEP))), (7, 0));
}

#[test]
fn other_calls_and_futures_in_tail_position_are_ordinary() {
    #[tco]
    fn even(n: u32) -> bool {
        n == 0 || odd(n - 1)
    }

    #[tco]
    fn odd(n: u32) -> bool {
        n != 0 && even(n - 1)
    }

    #[tco]
    async fn calls(n: u32) -> bool {
        even(n)
    }

    #[tco]
    async fn awaits<F: Future<Output = bool>>(future: F, n: u32) -> bool {
        if n == 0 { future.await } else { awaits::<F>(future, n - 1).await }
    }

    assert_eq!(run(awaits(calls(2), 1)), (true, 0));
}

#[test]
fn an_async_block_is_another_function() {
    #[tco(mixed)]
    fn depth(n: u32) -> u32 {
        if n == 0 {
            return 0;
        }
        let below = async move {
            if n == 1 {
                return depth(0);
            }
            depth(n - 1)
        };
        run(below).0 + 1
    }

    assert_eq!(depth(3), 3);
}

#[test]
fn a_lone_method_of_a_trait_awaits_an_inherent_namesake() {
    struct Door;

    trait Knock {
        async fn knock(&self, next: &Door) -> &'static str;
    }

    impl Door {
        async fn knock(&self, _: &Door) -> &'static str {
            "inherent"
        }
    }

    impl Knock for Door {
        #[tco]
        async fn knock(&self, next: &Door) -> &'static str {
            next.knock(next).await
        }
    }

    assert_eq!(run(Knock::knock(&Door, &Door)).0, "inherent");
}
