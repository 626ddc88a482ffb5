//! Panics and backtraces that start on a segment.

use std::backtrace::Backtrace;
use std::hint::black_box;
use std::panic::{catch_unwind, resume_unwind};
use std::sync::Arc;

use tco::{StackExhausted, remaining_stack, tco, with_stack};

use crate::child::in_child;
use crate::descent::{DEPTH, deep_down, descend};
use crate::support::{fail, fails, small_thread};

#[test]
fn a_panic_keeps_its_payload_and_drops_every_level() {
    #[tco(grow)]
    fn hold(n: u32, token: Arc<()>) {
        if n == 0 {
            resume_unwind(Box::new(Arc::strong_count(&token)))
        }
        descend(10, &mut || hold(n - 1, token.clone()));
    }
    let token = Arc::new(());
    let panic = small_thread(|| catch_unwind(|| hold(300, token.clone()))).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&302usize));
    assert_eq!(Arc::strong_count(&token), 1);
}

#[test]
fn a_panic_caught_on_a_segment_leaves_it_usable() {
    small_thread(|| {
        deep_down(|| {
            let before = remaining_stack();
            assert!(fails(|| deep_down(|| fail())));
            assert_eq!(remaining_stack(), before);
            assert_eq!(deep_down(|| 7), 7);
        });
    });
}

#[test]
fn a_panic_is_reported_once_at_its_own_line() {
    let (line, explode) = (line!(), || panic!("at the bottom"));
    if let Some(errors) = in_child(|| assert!(fails(|| deep_down(explode)))) {
        assert_eq!(errors.matches("panicked").count(), 1, "{errors}");
        assert!(errors.contains(&format!("{}:{line}:", file!())), "{errors}");
        assert!(errors.contains("at the bottom"), "{errors}");
    }
}

#[test]
fn exhaustion_prints_nothing() {
    let exhaust = || assert_eq!(with_stack(64 << 10, || deep_down(|| ())), Err(StackExhausted));
    if let Some(errors) = in_child(exhaust) {
        // AddressSanitizer warns of any switch of stacks.
        assert!(!errors.contains("panicked") && !errors.contains("exhausted"), "{errors}");
    }
}

#[test]
fn a_backtrace_reaches_the_stack_of_the_thread() {
    #[inline(never)]
    fn outermost_frame() -> Backtrace {
        black_box(with_stack(64 << 20, Backtrace::force_capture).unwrap())
    }
    #[inline(never)]
    fn frame_above_the_segments() -> Backtrace {
        black_box(deep_down(outermost_frame))
    }
    let trace = small_thread(frame_above_the_segments).to_string();
    assert!(trace.contains("outermost_frame"));
    assert!(trace.matches("descend").count() > DEPTH as usize);
    assert!(trace.contains("frame_above_the_segments"));
}
