//! Writes one call. `site` puts it together from the other modules.
//!
//! A self call that the syntax shows is a `self_loop`. Any other eliminated call gets its link from
//! `resolve`, and has one of two forms: it names the `function`, or goes through the receiver of a
//! `method`. Both end in `leave`.

mod function;
mod hazard;
mod heap;
mod leave;
mod method;
mod probe;
mod refuse;
mod resolve;
mod sample;
mod self_loop;
mod site;
mod writer;

pub use self::probe::{by_twin, in_companion, sibling_path, trait_hash};
pub use self::self_loop::{next_arguments, round_of};
pub use self::writer::{awaited, take_apart, CallWriter, Needs, Operands};
