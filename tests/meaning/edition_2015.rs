//! The attribute works in a crate of edition 2015.

use crate::support::{DEEP, small_stack, small_thread};
use tco_edition_2015 as old;

#[test]
fn later_keywords_name_variables_and_functions() {
    assert_eq!(small_stack(|| old::count(DEEP, 0)), DEEP);
    assert_eq!(small_stack(|| (old::r#async(DEEP), old::r#async(DEEP + 1))), ("async", "dyn"));
}

#[test]
fn try_returns_from_a_run_of_self_calls() {
    let mut words = vec!["2"; DEEP as usize];
    assert_eq!(small_stack(|| old::sum(&words, 0)), Ok(2 * DEEP));
    words.push("two");
    assert!(small_stack(|| old::sum(&words, 0)).is_err());
}

#[test]
fn mutual_calls_follow_paths_from_the_crate_root() {
    assert_eq!(small_stack(|| (old::even(DEEP), old::parity::odd(DEEP))), (true, false));
}

#[test]
fn methods_call_each_other() {
    assert_eq!(small_stack(|| old::Rally(0).serve(DEEP)), DEEP);
}

#[test]
fn a_trait_with_anonymous_parameters_is_implemented_in_both_editions() {
    struct AddTen;

    #[tco::tco]
    impl old::Step for AddTen {
        fn step(&self, rest: &[&dyn old::Step], total: u32) -> u32 {
            old::run(rest, total + 10)
        }
    }

    let total =
        small_stack(|| old::run(&[&old::Add as &dyn old::Step, &AddTen].repeat(DEEP as usize), 0));
    assert_eq!(total, 11 * DEEP);
}

#[test]
fn a_closure_object_passes_through_a_pointer() {
    assert_eq!(small_stack(|| old::repeat(&|value| value + 3, DEEP, 0)), 3 * DEEP);
}

#[test]
fn the_stack_grows_where_it_can() {
    let depth = if tco::STACK_GROWS { DEEP } else { 10 };
    assert_eq!(small_thread(|| old::grown_depth(depth)), depth);
}

#[test]
fn deep_reaches_any_depth() {
    let mut words = vec!["2"; DEEP as usize];
    assert_eq!(small_thread(|| old::deep_sum(&words)), Ok(2 * DEEP));
    words.push("two");
    assert!(small_thread(|| old::deep_sum(&words)).is_err());
    assert_eq!(small_thread(|| old::nesting::list(DEEP)), 2 * DEEP);
}

#[test]
fn bare_closure_objects_root_paths_and_fragments_keep_their_meaning() {
    assert_eq!(old::through_objects(&|| 1, &mut || 2), 3);
    assert_eq!((old::inner::count(2, 0), old::scaled(2)), (3, vec![6]));
}

#[test]
fn only_an_eliminated_call_drops_its_temporaries_before_the_locals() {
    for [eliminated, ordinary, unannotated] in old::temporaries::orders() {
        let temporary = unannotated.strip_prefix("local ").expect(&unannotated);
        assert_eq!(eliminated, format!("{temporary} local"));
        assert_eq!(ordinary, unannotated);
    }
}
