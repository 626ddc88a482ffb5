//! Where the stack cannot grow, every node is taken apart, so that the depth of drops can be counted.
//! What lies too deep waits in a list, which the outermost drop empties.

use core::cell::{Cell, RefCell};
use core::mem::{ManuallyDrop, forget, take};
use std::boxed::Box;
use std::vec::Vec;

use super::Dismantling;
use super::spared::{self, SpareLater};

const MAX_DEPTH: usize = 16;

type Waiting = Vec<Box<dyn FnOnce()>>;

// None of these has a destructor, so they work while the thread ends.
std::thread_local! {
    static DEPTH: Cell<usize> = const { Cell::new(0) };
    static WAITING: RefCell<ManuallyDrop<Waiting>> = const { RefCell::new(ManuallyDrop::new(Vec::new())) };
}

#[inline]
pub fn dismantle(take_apart: impl FnOnce(&mut Dismantling)) {
    if !spared::take_one() {
        let mut state = Dismantling { is_urgent: true, nodes: SpareLater(0) };
        DEPTH.set(DEPTH.get() + 1);
        let _leave = Leave;
        take_apart(&mut state);
    }
}

#[inline]
pub fn discard<T: 'static>(taken: T, is_node: bool) {
    let end = move || {
        // A node that has been taken out is counted already.
        spared::spare(is_node.into());
        drop(taken);
    };
    if DEPTH.get() < MAX_DEPTH {
        end();
    } else {
        WAITING.with_borrow_mut(|waiting| waiting.push(Box::new(end)));
    }
}

struct Leave;

impl Drop for Leave {
    fn drop(&mut self) {
        if DEPTH.get() == 1 {
            while let Some(end) = WAITING.with_borrow_mut(|waiting| waiting.pop()) {
                // If a destructor panics, this takes over.
                let rest = Leave;
                end();
                forget(rest);
            }
            drop(ManuallyDrop::into_inner(WAITING.with_borrow_mut(take)));
        }
        DEPTH.set(DEPTH.get() - 1);
    }
}
