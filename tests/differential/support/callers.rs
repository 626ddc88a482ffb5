//! The log of what `Location::caller()` says in each call.

use std::panic::Location;

use super::run::RUN;
use super::stack::{are_on_different_stacks, stack_address};

pub struct Call {
    fuel: u32,
    address: usize,
    /// The line within the variant's module, and the column.
    pub location: (u32, u32),
    pub switched_stacks: bool,
    /// The contract excuses a call that switches, and so those that inherit its location.
    pub may_have_lost_location: bool,
}

#[track_caller]
pub fn note_caller(fuel: u32, first_line: u32, is_tracked: bool) {
    let (caller, address) = (Location::caller(), stack_address());
    let location = (caller.line().wrapping_sub(first_line), caller.column());
    RUN.with_borrow_mut(|run| {
        // Each call has one less fuel than its caller.
        let parent = run.calls.iter().rfind(|call| call.fuel == fuel + 1);
        let parent_address = parent.map_or(run.stack_start, |parent| parent.address);
        let switched_stacks = are_on_different_stacks(parent_address, address);
        let inherits_loss = parent
            .is_some_and(|parent| parent.may_have_lost_location && parent.location == location);
        let may_have_lost_location = is_tracked && (switched_stacks || inherits_loss);
        run.calls.push(Call { fuel, address, location, switched_stacks, may_have_lost_location });
    });
}
