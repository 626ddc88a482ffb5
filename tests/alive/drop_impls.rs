//! `Drop::drop` may be annotated, although no code may name it.

use crate::support::{DEEP, Log, small_stack};
use std::cell::Cell;
use tco::tco;

#[test]
fn a_destructor_that_ends_in_a_method_call_runs_before_its_fields_drop() {
    struct File<'a, T>(&'a Log, T);

    impl<T> File<'_, T> {
        fn flush(&mut self) {
            self.0.note("flush");
        }
    }

    #[tco(mixed)]
    impl<T> Drop for File<'_, T> {
        fn drop(&mut self) {
            self.0.note("close");
            self.flush();
        }
    }

    let log = Log::default();
    drop(File(&log, log.noisy("buffer")));
    assert_eq!(log.take(), "close flush -buffer");
}

#[test]
fn a_destructor_starts_a_run_of_tail_calls() {
    struct Pool<'a>(u32, &'a Cell<u32>);

    #[tco]
    fn release(left: u32, released: &Cell<u32>) {
        if left > 0 {
            released.set(released.get() + 1);
            release(left - 1, released);
        }
    }

    #[tco]
    impl Drop for Pool<'_> {
        fn drop(&mut self) {
            release(self.0, self.1)
        }
    }

    let released = small_stack(|| {
        let released = Cell::new(0);
        drop(Pool(DEEP, &released));
        released.get()
    });
    assert_eq!(released, DEEP);
}

#[test]
fn drop_in_a_destructor_is_the_function_of_the_prelude() {
    struct Slot<T>(Option<T>);

    impl<T> Drop for Slot<T> {
        #[tco(mixed)]
        fn drop(&mut self) {
            drop(self.0.take())
        }
    }

    let log = Log::default();
    drop(Slot(Some(Slot(Some(log.noisy("value"))))));
    assert_eq!(log.take(), "-value");
}

#[test]
#[cfg(not(tco_portable))]
fn a_long_list_drops_on_a_stack_that_grows() {
    struct Node<'a>(Option<Box<Node<'a>>>, &'a Cell<u32>);

    #[tco(mixed)]
    impl Drop for Node<'_> {
        fn drop(&mut self) {
            drop(self.0.take());
            self.1.set(self.1.get() + 1);
        }
    }

    let dropped = crate::support::small_thread(|| {
        let dropped = Cell::new(0);
        drop((0..DEEP).fold(None, |next, _| Some(Box::new(Node(next, &dropped)))));
        dropped.get()
    });
    assert_eq!(dropped, DEEP);
}
