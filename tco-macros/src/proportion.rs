//! Tests that the expansion stays in proportion to the source.

use proc_macro2::{TokenStream, TokenTree};

use crate::input::options::Stack;

fn expand(source: &str) -> TokenStream {
    crate::expand::attribute(Stack::Grows, TokenStream::new(), source.parse().unwrap())
}

fn mentions(source: &str, word: &str) -> usize {
    expand(source).to_string().matches(word).count()
}

fn depth(tokens: TokenStream) -> usize {
    let of_token = |token| match token {
        TokenTree::Group(group) => 1 + depth(group.stream()),
        _ => 0,
    };
    tokens.into_iter().map(of_token).max().unwrap_or(0)
}

#[test]
fn the_arguments_of_a_call_whose_callee_is_known_stand_once() {
    let source = "mod m { fn f() { g(across) } fn g(_: u8) { f() } fn h(_: u8) { h(around) } }";
    assert_eq!(["across", "around"].map(|word| mentions(source, word)), [1; 2]);
}

#[test]
fn copies_of_arguments_stop_compounding() {
    let nest = |inner: String, _| format!("other(return {inner})");
    let source = |depth| format!("fn f() {{ {} }}", (0..depth).fold("innermost".into(), nest));
    assert_eq!([1, 8, 20].map(|depth| mentions(&source(depth), "innermost")), [2, 16, 16]);
}

#[test]
fn a_member_with_nothing_to_eliminate_gets_only_the_check() {
    let source = "mod m { fn wrapper() { leaf() } fn leaf() {} }";
    assert_eq!(["has_room", "twin", "enum"].map(|word| mentions(source, word)), [2, 0, 0]);
}

#[test]
fn a_logging_macro_does_not_pay_for_tail_in_macros() {
    let source = |name| format!("fn f(n: u32) {{ {name}!(n); g(n) }}");
    assert_eq!(["debug", "next"].map(|name| mentions(&source(name), "tail_in_macro")), [0, 1]);
}

#[test]
fn a_thousand_calls_do_not_nest_too_deep_to_parse() {
    let arms: String = (0..1000).map(|arm| format!("{arm} => other(),")).collect();
    let expansion = expand(&format!("fn f(n: u32) {{ match n {{ {arms} }} }}"));
    assert!(depth(expansion) < 200);
}

#[test]
fn a_standard_macro_costs_no_polled_body() {
    for statement in [
        r#"println!("{n:?}");"#,
        "assert!(!(n == 1), concat!());",
        "assert!(all(|x| x?.ok()));",
        "matches!(n, Some(_) if n > 1);",
    ] {
        let source = format!("fn f(n: u32) {{ {statement} if c {{ f(n) }} else {{ g(n) }} }}");
        assert_eq!(mentions(&source, "async"), 0, "{statement}");
    }
}
