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
fn an_argument_that_leaves_no_temporary_stands_once() {
    for argument in ["once.a[0]", "-g(once)", "1 + g(once)", "|| g(once).h()", "*once == 1"] {
        let source = format!("fn f() {{ let local = 0; other({argument}) }}");
        assert_eq!(mentions(&source, "once"), 1, "{argument}");
    }
}

#[test]
fn so_does_one_whose_temporary_outlives_no_local() {
    for body in [
        "CALL",
        "let local = 0; CALL;",
        "let local = 0; if c { CALL }",
        "let local = 0; return CALL;",
    ] {
        let source = format!("fn f() {{ {} }}", body.replace("CALL", "other(g().once())"));
        assert_eq!(mentions(&source, "once"), 1, "{body}");
    }
}

#[test]
fn copies_do_not_compound_where_method_calls_nest() {
    let nest = |inner: String, _| format!("next.f(return {inner})");
    let source = format!("fn f(&self, n: u32) {{ {} }}", (0..8).fold("innermost".into(), nest));
    assert_eq!(mentions(&source, "innermost"), 4);
}

#[test]
fn a_wrapper_asks_about_each_way_out_of_its_group_once() {
    let group = |calls: usize| {
        let exits = "if c { return first() } if c { return drop() } if c { return self.third() }";
        format!(
            "impl T {{ fn wrapper(&self) {{ self.inner() }} fn inner(&self) {{ {} }} }}",
            exits.repeat(calls)
        )
    };
    assert_eq!([1, 3].map(|calls| mentions(&group(calls), "continues_chain")), [3; 2]);
}

#[test]
fn a_thousand_calls_neither_nest_too_deep_to_parse_nor_share_one_enum() {
    let arms: String = (0..1000).map(|arm| format!("{arm} => other(),")).collect();
    let expansion = expand(&format!("fn f(n: u32) {{ match n {{ {arms} }} }}"));
    assert!(!expansion.to_string().contains("__TcoCall8"));
    assert!(depth(expansion) < 200);
}

#[test]
fn a_standard_macro_costs_neither_a_polled_body_nor_a_probe() {
    for statement in [
        r#"println!("{n:?}");"#,
        "assert!(!(n == 1), concat!());",
        "assert!(all(|x| x?.ok()));",
        "matches!(n, Some(_) if n > 1);",
    ] {
        let source = format!("fn f(n: u32) {{ {statement} if c {{ f(n) }} else {{ g(n) }} }}");
        assert_eq!(
            [mentions(&source, "async"), mentions(&source, "compare")],
            [0; 2],
            "{statement}"
        );
    }
}

#[test]
fn a_call_on_self_takes_only_the_samples_that_its_receiver_needs() {
    let samples = |receiver| mentions(&format!("fn f({receiver}) {{ self.g() }}"), "__tco_sample");
    assert_eq!(["self", "&self", "self: Box<Self>"].map(samples), [0, 1, 6]);
}

#[test]
fn only_a_future_that_may_be_the_functions_own_is_boxed() {
    let method = "async fn f(&self) { other.f().await }";
    let sources = [method.to_owned(), format!("impl T {{ {method} }}")];
    assert_eq!(sources.map(|source| mentions(&source, "boxed")), [1, 0]);
}

#[test]
fn a_finder_stands_once_however_an_attribute_copies_the_others() {
    let emits = |item: &str| {
        let expansion = crate::expand::beside("f finder".parse().unwrap(), item.parse().unwrap());
        expansion.into_iter().last().is_some_and(|last| last.to_string() == "finder")
    };
    assert!(emits("pub fn f() {}"));
    assert!(!emits("fn f_without_cache() -> f {}"));
    assert!(!emits("fn f() { #[__tco_beside(f finder)] fn f() {} }"));
}
