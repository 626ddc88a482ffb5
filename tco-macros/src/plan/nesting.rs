//! Keeps the expansion in proportion to the source when calls nest in each other's operands.
//!
//! Some calls have their operands written twice, once for each outcome; see `LinkPlan::has_two_forms`.
//! Nesting would double that at each level, so from the third level on a call evaluates its operands
//! first, once.

use super::site::Site;
use crate::scan::Call;

pub fn bind_operands(calls: &[Call], sites: &mut [Site]) {
    let mut levels_below = vec![0; calls.len()];
    // A call is numbered before those in its operands.
    for (index, site) in sites.iter_mut().enumerate().rev() {
        let copies = site.copies() > 1;
        site.binds_operands = copies && levels_below[index] >= 2;
        if let Some(parent) = calls[index].parent {
            levels_below[parent] =
                levels_below[parent].max(levels_below[index] + usize::from(copies));
        }
    }
}
