//! What generated programs are built with. It must compile in every edition that they use.

mod compare;
mod model;
mod run;
mod values;

pub use self::compare::compare;
pub use self::model::{defer, finish};
pub use self::run::{flip, is_spent, rarely};
pub use self::values::*;
