//! What generated programs are built with. It must compile in every edition that they use.

mod callers;
mod compare;
mod macros;
mod model;
mod run;
mod stack;
mod values;

pub use self::callers::note_caller;
pub use self::compare::{
    compare_constants, compare_exactly, compare_with_model, compare_with_plain,
};
pub use self::model::{defer, finish};
pub use self::run::{flip, is_spent, rarely};
pub use self::values::*;
