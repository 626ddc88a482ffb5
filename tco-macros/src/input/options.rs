//! The options in `#[tco(..)]`.

use proc_macro2::TokenStream;
use quote::{quote, ToTokens};
use syn::meta::ParseNestedMeta;
use syn::parse::Parser;
use syn::{Attribute, Error, LitStr, Meta, Path};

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
    /// Self calls only, with no hidden item and no stack check. `#[test]` implies it, except under `grow`.
    pub local: bool,
    /// Whether another attribute macro, which expands after this one, may add code to the function.
    pub may_be_wrapped: bool,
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
                options.may_be_wrapped |= !is_inert(attr);
                // Outside a test build the function is removed, so nothing beside it may refer to it.
                options.local |= attr.path().is_ident("test") && options.mode != Mode::Grow;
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
            "crate" => return self.set_crate(meta),
            _ => {
                return Err(meta.error(format!(
                    "unknown option `{name}`; \
                     write `grow`, `mixed`, `deep`, `skip`, `local` or `crate = path`"
                )))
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
        self.krate.as_ref().map_or_else(
            || quote::quote_spanned!(proc_macro2::Span::mixed_site()=> ::tco),
            ToTokens::to_token_stream,
        )
    }

    /// The path to the helpers of generated code.
    pub fn runtime(&self) -> TokenStream {
        let krate = self.crate_path();
        quote!(#krate::__private)
    }

    /// The attribute that is being expanded, to apply again.
    pub fn attribute(&self, arguments: &TokenStream) -> TokenStream {
        let krate = self.crate_path();
        quote!(#[#krate::tco(#arguments)])
    }
}

/// Whether `attr` leaves an item as it is, unless an import has the name of a tool.
pub fn is_inert(attr: &Attribute) -> bool {
    let segments = &attr.path().segments;
    let is_tool = |name: &&str| segments.first().is_some_and(|first| first.ident == name);
    is_built_in(attr) || ["clippy", "diagnostic", "rustfmt"].iter().any(is_tool)
}

/// The same for certain: no import can take one of these names.
pub fn is_built_in(attr: &Attribute) -> bool {
    const BUILT_IN: &[&str] = &[
        "allow",
        "automatically_derived",
        "cfg",
        "cold",
        "deny",
        "deprecated",
        "doc",
        "expect",
        "export_name",
        "forbid",
        "inline",
        "link_section",
        "must_use",
        "no_mangle",
        "target_feature",
        "track_caller",
        "unsafe",
        "warn",
    ];
    BUILT_IN.iter().any(|name| attr.path().is_ident(name))
}

fn is_tco(attr: &Attribute) -> bool {
    (attr.path().segments.last()).is_some_and(|segment| segment.ident == "tco")
}
