//! Dispatch in a `no_std` crate, and across its boundary.

use tco::{handler, tail, tco};
use tco_other_crate::machine::{self, ADD_TWO, HALT, Machine, PROGRAM, REPEAT};

use crate::support::{DEEP, small_stack};

#[test]
fn a_machine_without_std() {
    assert_eq!(small_stack(|| machine::run(&PROGRAM, DEEP)), Some(3 * DEEP));
    assert_eq!(small_stack(|| machine::run(&PROGRAM[..3], DEEP)), None);
}

#[test]
fn handlers_of_two_crates_in_one_table() {
    #[tco]
    fn subtract_one(machine: &mut Machine, at: usize) -> Option<u32> {
        machine.total -= 1;
        tail!(machine.code[at](machine, at + 1))
    }
    let code = [ADD_TWO, handler!(subtract_one), handler!(machine::add::<5>), REPEAT, HALT];
    assert_eq!(small_stack(|| machine::run(&code, DEEP)), Some(6 * DEEP));
}

#[test]
fn no_call_runs_a_body_that_an_attribute_removed() {
    #[tco]
    fn through(trim: tco::Handler<fn(&str) -> &'static str>, text: &str) -> &'static str {
        tail!(trim(text))
    }

    #[tco]
    fn by_name(text: &str, is_marked: bool) -> &'static str {
        use tco_other_crate::removed::trim;
        if is_marked { tail!(trim(text)) } else { trim(text) }
    }

    let text = String::from(" short-lived");
    assert_eq!(through(handler!(tco_other_crate::removed::trim), &text), "constant");
    assert_eq!([by_name(&text, true), by_name(&text, false)], ["constant"; 2]);
}
