//! `#[tco(grow)]` on a struct or an enum. `differential` compares random ones with the derives.

mod derives;
mod drops;
mod with_serde;

#[path = "../support/mod.rs"]
mod support;

/// As deep as a derive, or the drop of a generic type, can go in this build.
const DEPTH: u32 = if tco::STACK_GROWS { support::DEEP / 4 } else { 20 };
