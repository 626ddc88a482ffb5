//! The options in `#[tco(..)]`.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident};
use syn::meta::ParseNestedMeta;
use syn::parse::Parser;
use syn::{Attribute, Error, LitStr, Meta, Path, parse_quote};

use super::cfg::NOTE;
use crate::names::code;
use crate::syntax::{is_among, last_name};

/// Which calls are eliminated, and what happens to other recursion.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Mode {
    /// Tail calls are eliminated, and other recursion is an error.
    #[default]
    Refuse,
    /// Other recursion grows the stack.
    Mixed,
    /// Other recursion grows the stack without limit, or uses heap frames.
    Deep,
    /// No call is eliminated, and all recursion grows the stack.
    Grow,
}

/// What the runtime can do when the stack runs low.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Stack {
    #[default]
    Grows,
    FixedWithHeap,
    Fixed,
}

#[derive(Clone, Default)]
pub struct Options {
    pub mode: Mode,
    pub stack: Stack,
    /// Leaves a member of a group as it is.
    pub skip: bool,
    /// Self calls only, with no companion and no stack check.
    pub local: bool,
    /// An eliminated call may drop what is still alive.
    pub drop_early: bool,
    /// The future of an `async fn` is `Send`.
    pub send: bool,
    /// A type gets no `Drop` impl.
    pub no_drop: bool,
    /// Whether every other attribute macro on the item has expanded.
    pub is_last: bool,
    krate: Option<Path>,
}

impl Options {
    pub fn new(stack: Stack) -> Self {
        Options { stack, ..Options::default() }
    }

    /// These options, overridden by those in `arguments`.
    pub fn with(&self, arguments: TokenStream, errors: &mut Vec<Error>) -> Options {
        let (mut options, mut given) = (self.clone(), Vec::new());
        // A member that has the attribute asks for its tail calls to be eliminated.
        if options.mode == Mode::Grow {
            options.mode = Mode::Mixed;
        }
        if let Err(error) =
            syn::meta::parser(|meta| options.set(&meta, &mut given)).parse2(arguments)
        {
            errors.push(error);
            // The misspelt option may have been one that allows such calls.
            options.mode = Mode::Mixed;
        }
        options
    }

    /// Takes the `#[tco(..)]` attributes off a member of a group, and applies them.
    pub fn for_member(&self, attrs: &mut Vec<Attribute>, errors: &mut Vec<Error>) -> Options {
        let mut options = self.clone();
        attrs.retain(|attr| {
            if !is_tco(attr) {
                return true;
            }
            match &attr.meta {
                Meta::Path(_) => options = options.with(TokenStream::new(), errors),
                Meta::List(list) => options = options.with(list.tokens.clone(), errors),
                Meta::NameValue(_) => errors.push(Error::new_spanned(
                    attr,
                    "write options in parentheses, as in `#[tco(mixed)]`",
                )),
            }
            false
        });
        options
    }

    fn set(&mut self, meta: &ParseNestedMeta, given: &mut Vec<String>) -> syn::Result<()> {
        let name = meta.path.to_token_stream().to_string();
        given.push(name.clone());
        let eliminating =
            given.iter().find(|name| matches!(name.as_str(), "mixed" | "deep" | "local"));
        if let Some(other) = eliminating.filter(|_| given.iter().any(|name| name == "grow")) {
            return Err(meta.error(format!(
                "`grow` eliminates no call, and `{other}` does; keep one of them"
            )));
        }
        match name.as_str() {
            "mixed" => self.mode = Mode::Mixed,
            "deep" => self.mode = Mode::Deep,
            "grow" => (self.mode, self.local) = (Mode::Grow, false),
            "skip" => self.skip = true,
            "local" => self.local = true,
            "drop_early" => self.drop_early = true,
            "send" => self.send = true,
            "no_drop" => self.no_drop = true,
            "__last" => self.is_last = true,
            "crate" => return self.set_crate(meta),
            _ => {
                return Err(meta.error(format!(
                    "unknown option `{name}`; \
                     write `grow`, `mixed`, `deep`, `drop_early`, `no_drop`, `send`, `skip`, `local` or `crate = path`"
                )));
            }
        }
        if meta.input.is_empty() || meta.input.peek(syn::Token![,]) {
            Ok(())
        } else {
            Err(meta.error(format!("`{name}` takes no value; write `#[tco({name})]`")))
        }
    }

    fn set_crate(&mut self, meta: &ParseNestedMeta) -> syn::Result<()> {
        let path = meta.value().and_then(|value| match value.parse::<Option<LitStr>>()? {
            Some(quoted) => quoted.parse_with(Path::parse_mod_style),
            None => value.call(Path::parse_mod_style),
        });
        let usage = "write the path to the `tco` crate, as in `crate = my_tco`";
        self.krate = Some(path.map_err(|_| meta.error(usage))?);
        Ok(())
    }

    fn crate_path(&self) -> TokenStream {
        self.krate.as_ref().map_or_else(|| code!(::tco), ToTokens::to_token_stream)
    }

    /// The path to the helpers of generated code.
    pub fn runtime(&self) -> TokenStream {
        let krate = self.crate_path();
        code!(#krate::__private)
    }

    /// An attribute with these options, for an item whose other macros will have expanded.
    pub fn attribute(&self) -> Attribute {
        let words = [
            (self.mode == Mode::Mixed, "mixed"),
            (self.mode == Mode::Deep, "deep"),
            (self.mode == Mode::Grow, "grow"),
            (self.skip, "skip"),
            (self.local, "local"),
            (self.drop_early, "drop_early"),
            (self.send, "send"),
            (self.no_drop, "no_drop"),
            (true, "__last"),
        ];
        let words = words.iter().filter(|(is_set, _)| *is_set);
        let (words, krate) = (words.map(|(_, word)| format_ident!("{word}")), self.crate_path());
        parse_quote!(#[#krate::tco(#(#words,)* crate = #krate)])
    }

    /// Whether this is `deep` where the stack cannot grow.
    pub fn wants_heap_frames(&self) -> bool {
        self.mode == Mode::Deep && self.stack != Stack::Grows
    }
}

/// Whether `attr` is sure to be no macro: no import can take one of these names.
pub fn is_inert(attr: &Attribute) -> bool {
    const BUILT_IN: &str = "allow automatically_derived cfg cold deny deprecated doc expect \
        export_name forbid inline link_section must_use no_mangle target_feature track_caller \
        unsafe warn";
    let is_built_in = |name: &Ident| name == NOTE || is_among(&name.to_string(), BUILT_IN);
    attr.path().get_ident().is_some_and(is_built_in)
}

/// Whether `attr` may be a macro that changes the item. One with a tool's name is taken for the tool's.
pub fn may_change_item(attr: &Attribute) -> bool {
    let first = attr.path().segments.first().map(|segment| segment.ident.to_string());
    !is_inert(attr) && !first.is_some_and(|name| is_among(&name, "clippy diagnostic rustfmt"))
}

pub fn is_tco(attr: &Attribute) -> bool {
    last_name(attr.path()) == "tco"
}
