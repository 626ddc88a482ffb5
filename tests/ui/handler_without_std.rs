use tco::Handler;
use tco_macros::handler_without_std;

const OF_A_TRAIT: Handler<fn() -> u8> = handler_without_std!(tco::__private, <u8 as Default>::default);

fn main() {}
