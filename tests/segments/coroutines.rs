//! Stackful coroutines, which leave a segment without returning from it.

use std::rc::Rc;

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult, Yielder};
use tco::{StackExhausted, remaining_stack, with_stack};

use crate::child::in_child;
use crate::descent::deep_down;
use crate::support::small_thread;

type Task<T> = Coroutine<(), (), T>;

fn task<T: 'static>(body: impl FnOnce(&Yielder<(), ()>) -> T + 'static) -> Task<T> {
    Coroutine::with_stack(DefaultStack::new(256 << 10).unwrap(), |yielder, ()| body(yielder))
}

fn suspended<T>(mut task: Task<T>) -> Task<T> {
    assert!(matches!(task.resume(()), CoroutineResult::Yield(())));
    task
}

fn finish<T>(mut task: Task<T>) -> T {
    task.resume(()).as_return().expect("the coroutine returns")
}

/// Suspended on a segment. It goes deeper still when it is resumed, and returns `value`.
fn waiting_deep_down<T: Clone + 'static>(value: T) -> Task<T> {
    suspended(task(move |yielder| {
        deep_down(|| {
            yielder.suspend(());
            deep_down(|| value.clone())
        })
    }))
}

#[test]
fn the_thread_grows_while_a_coroutine_waits_on_a_segment() {
    small_thread(|| {
        let task = waiting_deep_down(1);
        assert_eq!(deep_down(|| 2), 2);
        assert_eq!(finish(task), 1);
        assert_eq!(deep_down(|| 3), 3);
    });
}

#[test]
fn coroutines_finish_in_any_order() {
    for order in [[0, 1, 2], [2, 1, 0], [1, 0, 2], [1, 2, 0]] {
        small_thread(|| {
            let mut tasks = [0, 1, 2].map(|id| Some(waiting_deep_down(id)));
            assert_eq!(order.map(|id| finish(tasks[id].take().unwrap())), order);
            assert_eq!(deep_down(|| 7), 7);
        });
    }
}

#[test]
fn coroutines_are_dropped_in_any_order() {
    small_thread(|| {
        let token = Rc::new(());
        let [first, second, third] = [(); 3].map(|()| waiting_deep_down(token.clone()));
        drop(second);
        drop(first);
        assert_eq!(deep_down(|| Rc::strong_count(&token)), 2);
        drop(finish(third));
        assert_eq!(deep_down(|| Rc::strong_count(&token)), 1);
    });
}

#[test]
fn a_coroutine_outlives_the_segment_that_started_it() {
    small_thread(|| {
        let task = deep_down(|| waiting_deep_down(1));
        assert_eq!(finish(task), 1);
        assert_eq!(deep_down(|| 2), 2);
    });
}

#[test]
fn a_stack_mapped_where_a_segment_was_is_not_taken_for_it() {
    in_child(|| {
        finish(deep_down(|| waiting_deep_down(())));
        // Enough to fill the holes that the segments left.
        let tasks: Vec<_> = (0..256).map(|_| task(|_| remaining_stack())).collect();
        let mut answers: Vec<_> = tasks.into_iter().map(finish).collect();
        answers.dedup();
        assert_eq!(answers.len(), 1, "{answers:?}");
    });
}

#[test]
fn a_coroutine_is_resumed_from_a_segment() {
    small_thread(|| {
        let mut task = Some(waiting_deep_down(1));
        assert_eq!(deep_down(|| (finish(task.take().unwrap()), deep_down(|| 2))), (1, 2));
    });
}

/// Suspended inside a small `with_stack`, which it uses up when it is resumed.
fn waiting_inside_a_limit() -> Task<Result<(), StackExhausted>> {
    suspended(task(|yielder| {
        with_stack(256 << 10, || {
            yielder.suspend(());
            deep_down(|| ())
        })
    }))
}

#[test]
fn the_limit_of_a_suspended_coroutine_does_not_bind_the_thread() {
    small_thread(|| {
        let _task = waiting_inside_a_limit();
        assert_eq!(deep_down(|| 7), 7);
    });
}

#[test]
fn a_coroutine_keeps_its_limit_when_it_is_resumed() {
    small_thread(|| assert_eq!(finish(waiting_inside_a_limit()), Err(StackExhausted)));
}

#[test]
fn a_coroutine_keeps_its_limit_when_the_thread_has_made_a_check_meanwhile() {
    small_thread(|| {
        let task = waiting_inside_a_limit();
        tco::grow(|| ());
        assert_eq!(finish(task), Err(StackExhausted));
    });
}

#[test]
fn a_limit_holds_while_a_coroutine_started_inside_it_is_suspended() {
    let outcome = small_thread(|| {
        with_stack(256 << 10, || {
            let _task = waiting_deep_down(());
            deep_down(|| ())
        })
    });
    assert_eq!(outcome, Err(StackExhausted));
}

#[test]
fn a_limit_holds_after_a_coroutine_has_finished_inside_it() {
    small_thread(|| {
        let task = waiting_deep_down(1);
        let outcome = with_stack(256 << 10, || (finish(task), remaining_stack().unwrap()));
        let (value, left) = outcome.unwrap();
        assert!(value == 1 && left <= 256 << 10, "{left} bytes are left");
    });
}

#[test]
fn coroutines_started_inside_with_stack_outlive_it() {
    small_thread(|| {
        let tasks = with_stack(256 << 10, || [0, 1, 2].map(waiting_deep_down));
        let [first, second, third] = tasks.unwrap();
        drop(second);
        assert_eq!([finish(first), finish(third), deep_down(|| 3)], [0, 2, 3]);
    });
}

#[test]
fn a_threads_first_check_may_run_in_a_coroutine() {
    small_thread(|| {
        let large = DefaultStack::new(1 << 20).unwrap();
        finish(Coroutine::with_stack(large, |_, ()| tco::grow(|| ())));
        let tasks = [0, 1, 2, 3].map(|id| task(move |_| deep_down(|| id)));
        assert_eq!(tasks.map(finish), [0, 1, 2, 3]);
    });
}
