//! Tests that the expansion in `docs/how-it-works.md` is current. `TCO_UPDATE=1` rewrites it.

use std::fs;

use proc_macro2::TokenStream;
use syn::{File, Item};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/how-it-works.md");

/// The code in the first Rust block after `marker`.
fn block_after<'a>(page: &'a str, marker: &str) -> &'a str {
    let (_, rest) = page.split_once(marker).unwrap();
    rest.split_once("```rust\n").unwrap().1.split_once("```").unwrap().0
}

fn formatted(expansion: TokenStream) -> String {
    let mut file: File = syn::parse2(expansion).unwrap();
    // The companion is wrapped in a macro that only passes it on.
    let unwrap = |item| match item {
        Item::Macro(wrapper) => syn::parse2::<File>(wrapper.mac.tokens).unwrap().items,
        other => vec![other],
    };
    file.items = file.items.into_iter().flat_map(unwrap).collect();
    let shortened = quote::quote!(#file)
        .to_string()
        .replace(":: tco :: __private", "rt")
        .replace("__tco_", "_");
    prettyplease::unparse(&syn::parse_str(&shortened).unwrap())
}

#[test]
fn the_documented_expansion_is_current() {
    let page = fs::read_to_string(PAGE).unwrap();
    let input = block_after(&page, "<!-- input -->").replace("#[tco]", "");
    let actual = formatted(crate::expand::attribute(
        crate::input::options::Stack::Grows,
        TokenStream::new(),
        input.parse().unwrap(),
    ));
    let documented = block_after(&page, "<!-- expansion -->");
    if std::env::var_os("TCO_UPDATE").is_some() {
        fs::write(PAGE, page.replace(documented, &actual)).unwrap();
    } else {
        assert_eq!(documented, actual);
    }
}
