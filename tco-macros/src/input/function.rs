//! One function, and what its signature and surroundings say about it.

use proc_macro2::{Ident, Spacing, TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit_mut::VisitMut;
use syn::{
    parse_quote, Attribute, Block, Expr, FnArg, GenericArgument, GenericParam, Generics, Item,
    Path, PathArguments, ReceiverKind, ReturnType, Safety, Signature, Stmt, Token, Type, TypePath,
    Visibility,
};

use super::options::{is_built_in, Mode, Options};
use super::syntax::{
    any_token, bare, bare_type, has_macro, is_word, last_name, lifetimes_in, mentions, name_of,
    same_tokens, variable,
};

/// The most parameters that a twin can have: `tco-runtime` implements its traits for tuples up to this.
pub const MAX_ARGUMENTS: usize = 32;

/// What a function is declared in.
#[derive(Clone)]
pub enum Home {
    Module,
    /// Some impl, which an attribute on the function alone cannot see.
    UnseenImpl,
    Inherent(Type),
    TraitImpl(Type, Path, Generics),
    Trait(Path),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Receives {
    Shared,
    Unique,
    Owned,
}

/// A function as it was written.
#[derive(Clone)]
pub struct Source {
    pub attrs: Vec<Attribute>,
    pub vis: Visibility,
    pub default: Option<Token![default]>,
    pub sig: Signature,
    /// `None` for a required method of a trait.
    pub body: Option<Block>,
}

pub struct Function {
    pub source: Source,
    pub options: Options,
    pub home: Home,
    /// The modules between the annotated item and this function.
    pub module: Vec<String>,
    pub name: String,
    /// Whether the attribute is on the function itself, and so sees nothing around it.
    pub is_alone: bool,
    pub returns_impl_trait: bool,
    pub takes_impl_trait: bool,
}

impl Function {
    pub fn new(source: Source, options: Options, home: Home, module: Vec<String>) -> Self {
        Function {
            name: name_of(&source.sig.ident),
            is_alone: module.is_empty() && matches!(home, Home::Module | Home::UnseenImpl),
            returns_impl_trait: mentions(&source.sig.output, "impl"),
            takes_impl_trait: mentions(&source.sig.inputs, "impl"),
            source,
            options,
            home,
            module,
        }
    }

    pub fn sig(&self) -> &Signature {
        &self.source.sig
    }

    pub fn arity(&self) -> usize {
        self.sig().inputs.len()
    }

    pub fn only_grows(&self) -> bool {
        self.options.mode == Mode::Grow
    }

    pub fn is_free(&self) -> bool {
        matches!(self.home, Home::Module)
    }

    pub fn is_unsafe(&self) -> bool {
        matches!(self.sig().safety, Safety::Unsafe(_))
    }

    pub fn is_const(&self) -> bool {
        self.sig().constness.is_some()
    }

    pub fn is_async(&self) -> bool {
        self.sig().asyncness.is_some()
    }

    /// The trait that this is a method of, if that is known.
    pub fn trait_path(&self) -> Option<&Path> {
        match &self.home {
            Home::TraitImpl(_, path, _) | Home::Trait(path) => Some(path),
            _ => None,
        }
    }

    /// Whether it is in the impl of a trait without generics, of which a type has only one.
    pub fn is_in_sole_impl(&self) -> bool {
        let Home::TraitImpl(_, path, _) = &self.home else {
            return false;
        };
        path.segments.iter().all(|segment| segment.arguments.is_none())
    }

    /// Whether this is annotated alone, and could be in a trait impl.
    pub fn may_be_in_trait_impl(&self) -> bool {
        matches!(self.home, Home::UnseenImpl)
            && matches!(self.source.vis, Visibility::Inherited)
            && !self.is_const()
    }

    /// Whether the name of the `Self` type could be one of the impl's generics.
    fn is_blanket(&self) -> bool {
        matches!(&self.home, Home::TraitImpl(_, _, generics) if !generics.params.is_empty())
    }

    pub fn self_type(&self) -> Option<&Type> {
        match &self.home {
            Home::Inherent(ty) | Home::TraitImpl(ty, ..) => Some(bare_type(ty)),
            _ => None,
        }
    }

    /// The name of the type or trait whose methods this one can call through `self`.
    pub fn owner(&self) -> Option<String> {
        match (&self.home, self.self_type()) {
            (Home::Trait(path), _) => Some(last_name(path)),
            (_, Some(Type::Path(ty))) => Some(last_name(&ty.path)),
            (_, Some(ty)) => Some(ty.to_token_stream().to_string()),
            (Home::UnseenImpl, None) => Some("Self".to_owned()),
            (_, None) => None,
        }
    }

    pub fn receiver_type(&self) -> Option<Type> {
        Some(match &self.sig().receiver()?.kind {
            ReceiverKind::Reference(_, lifetime, mutability) => {
                parse_quote!(&#lifetime #mutability Self)
            }
            ReceiverKind::Typed(_, ty) => (**ty).clone(),
            _ => parse_quote!(Self),
        })
    }

    /// The type that this is a method of, as `caller` can write it with nothing to infer.
    pub fn owner_seen_from(&self, caller: &Function) -> Option<Path> {
        if caller.owner() == self.owner() {
            return Some(parse_quote!(Self));
        }
        let Type::Path(TypePath { qself: None, path, .. }) = self.self_type()? else {
            return None;
        };
        let mut path = path.clone();
        let is_lifetime = |argument: &_| matches!(argument, GenericArgument::Lifetime(_));
        for segment in &mut path.segments {
            if let PathArguments::AngleBracketed(generics) = std::mem::take(&mut segment.arguments)
            {
                generics.args.iter().all(is_lifetime).then_some(())?;
            }
        }
        (caller.module == self.module && !self.is_blanket()).then_some(path)
    }

    /// Whether this is, or may be, `Drop::drop`, which no code can name.
    pub fn may_be_destructor(&self) -> bool {
        let may_be_in_drop = self.may_be_in_trait_impl()
            || self.trait_path().is_some_and(|path| last_name(path) == "Drop");
        may_be_in_drop
            && self.name == "drop"
            && self.arity() == 1
            && self.receives() == Some(Receives::Unique)
    }

    /// An unknown attribute may be `#[test]` under another name, even that of a tool's attribute.
    pub fn may_be_removed(&self) -> bool {
        self.is_free() && !self.source.attrs.iter().all(is_built_in)
    }

    /// Whether the receiver is one borrow, for a lifetime that only an elided one in the result is tied
    /// to. Any type around the borrow may be an alias that implies a bound.
    pub fn has_free_receiver_lifetime(&self) -> bool {
        let (sig, receiver) = (self.sig(), self.receiver_type());
        let is_free = |name: &String| {
            let is_unbounded = sig
                .generics
                .lifetimes()
                .any(|param| name_of(&param.lifetime.ident) == *name && param.bounds.is_empty());
            let uses = lifetimes_in(sig).iter().filter(|other| *other == name).count();
            name == "_" || is_unbounded && uses == 2 && !has_macro(sig)
        };
        let borrows = receiver.to_token_stream().to_string().matches('&').count();
        self.receives() != Some(Receives::Owned)
            && borrows == 1
            && lifetimes_in(receiver).iter().all(is_free)
    }

    pub fn is_public(&self) -> bool {
        matches!(self.source.vis, Visibility::Public(_))
    }

    pub fn receives(&self) -> Option<Receives> {
        let mutability = match &self.sig().receiver()?.kind {
            ReceiverKind::Reference(_, _, mutability) => mutability,
            ReceiverKind::Typed(_, ty) => match bare_type(ty) {
                Type::Reference(reference) => &reference.mutability,
                _ => return Some(Receives::Owned),
            },
            _ => return Some(Receives::Owned),
        };
        Some(mutability.map_or(Receives::Shared, |_| Receives::Unique))
    }

    /// Whether the two take `self` in the same way, whatever the lifetime of a borrow.
    pub fn receives_like(&self, other: &Function) -> bool {
        self.receives() == other.receives()
            && (self.receives() != Some(Receives::Owned)
                || same_tokens(self.receiver_type(), other.receiver_type()))
    }

    /// The declared type of each parameter; `None` for the receiver.
    pub fn parameter_types(&self) -> impl Iterator<Item = Option<&Type>> {
        self.sig().inputs.iter().map(|input| match input {
            FnArg::Typed(typed) => Some(bare_type(&typed.ty)),
            FnArg::Receiver(_) => None,
        })
    }

    pub fn returns_never(&self) -> bool {
        matches!(&self.sig().output, ReturnType::Type(_, ty) if matches!(bare_type(ty), Type::Never(_)))
    }

    /// The function's own type and const parameters, as a turbofish lists them.
    pub fn generic_names(&self) -> Vec<&Ident> {
        let params = self.sig().generics.params.iter();
        let names = params.filter_map(|param| match param {
            GenericParam::Type(param) => Some(&param.ident),
            GenericParam::Const(param) => Some(&param.ident),
            GenericParam::Lifetime(_) => None,
        });
        names.collect()
    }

    /// One with the name of a free function, or of a type in the path of a method's trait.
    pub fn generic_that_hides_own_path(&self) -> Option<&Ident> {
        self.generic_names().into_iter().find(|generic| {
            let name = name_of(generic);
            let is_name =
                |token: &TokenTree| matches!(token, TokenTree::Ident(word) if name_of(word) == name);
            let mut before = [None, None];
            let starts_path = &mut |rest: &[TokenTree]| {
                let is_qualified = before == [Some(Spacing::Joint), Some(Spacing::Alone)];
                before = match &rest[0] {
                    TokenTree::Punct(colon) if colon.as_char() == ':' => [before[1], Some(colon.spacing())],
                    _ => [None, None],
                };
                !is_qualified && is_name(&rest[0])
            };
            self.is_free() && name == self.name || any_token(self.trait_path(), starts_path)
        })
    }

    /// A macro in the trait's path may expand to the name of any of the method's generic parameters.
    pub fn generic_that_a_macro_may_name(&self) -> Option<&Ident> {
        self.generic_names().first().copied().filter(|_| has_macro(self.trait_path()))
    }

    /// Whether the body is one method call on `self`, with only variables as its arguments.
    pub fn only_forwards(&self) -> bool {
        let statements = self.source.body.as_ref().map(|body| &body.stmts[..]);
        let Some([Stmt::Expr(only, _)]) = statements else { return false };
        matches!(bare(only), Expr::MethodCall(call)
            if variable(&call.receiver).is_some_and(|name| name == "self")
                && call.args.iter().all(|argument| variable(argument).is_some()))
    }

    /// Whether the body ends in `Box::pin(async { .. })`, as `async_trait` writes it.
    pub fn returns_pinned_block(&self) -> bool {
        let last = self.source.body.as_ref().and_then(|body| body.stmts.last());
        let Some(Stmt::Expr(Expr::Call(call), None)) = last else { return false };
        matches!(&*call.func, Expr::Path(path) if last_name(&path.path) == "pin")
            && matches!(call.args.first(), Some(Expr::Async(_)))
    }

    pub fn is_generic(&self) -> bool {
        !self.generic_names().is_empty() || self.takes_impl_trait
    }

    pub fn has_attribute(&self, name: &str) -> bool {
        (self.source.attrs.iter()).any(|attr| is_attribute(attr, name))
    }

    /// Whether it can eliminate calls to other functions.
    pub fn makes_descriptors(&self) -> bool {
        !self.options.local && !self.only_grows() && self.twin_obstacle().is_none()
    }

    /// Why the body cannot move to a twin, as a phrase that names this kind of function.
    pub fn twin_obstacle(&self) -> Option<&'static str> {
        if self.is_const() {
            Some("a `const fn`")
        } else {
            self.forwarding_obstacle()
        }
    }

    /// Why the function cannot even be the last one in a chain of eliminated calls.
    pub fn forwarding_obstacle(&self) -> Option<&'static str> {
        let obstacles = [
            (self.is_async(), "an `async fn`"),
            (self.sig().abi.is_some(), "an `extern fn`"),
            (self.has_attribute("track_caller"), "a `#[track_caller]` function"),
            (self.has_attribute("target_feature"), "a `#[target_feature]` function"),
            (self.returns_impl_trait, "a function that returns `impl Trait`"),
            (self.arity() > MAX_ARGUMENTS, "a function with more than 32 parameters"),
        ];
        obstacles.iter().find(|(applies, _)| *applies).map(|(_, phrase)| *phrase)
    }
}

/// Whether `attr` is `#[name ..]` or `#[unsafe(name ..)]`.
pub fn is_attribute(attr: &Attribute, name: &str) -> bool {
    is_word(attr.path(), name) || attr.path().is_ident("unsafe") && mentions(attr, name)
}

pub fn is_one_of(attr: &Attribute, names: &[&str]) -> bool {
    names.iter().any(|name| is_attribute(attr, name))
}

impl Source {
    /// Whether the function shows that it is in an impl: by `self`, `Self` or the impl's lifetime.
    /// `grow` has no companion to fail in an impl, so it takes an undeclared `T` for a sign too.
    pub fn is_associated(&self, options: &Options) -> bool {
        let mut finder = FindSelfType(false);
        if let Some(body) = &self.body {
            finder.visit_block_mut(&mut body.clone());
        }
        finder.0
            || self.default.is_some()
            || self.sig.receiver().is_some()
            || mentions(&self.sig, "Self")
            || self.has_outer_lifetime()
            || options.mode == Mode::Grow
                && mentions(&self.sig, "T")
                && !mentions(&self.sig.generics, "T")
    }

    fn has_outer_lifetime(&self) -> bool {
        let mut declared = DeclaredLifetimes(vec!["static".to_owned(), "_".to_owned()]);
        declared.visit_signature_mut(&mut self.sig.clone());
        lifetimes_in(&self.sig).iter().any(|name| !declared.0.contains(name))
    }
}

struct FindSelfType(bool);

impl VisitMut for FindSelfType {
    fn visit_ident_mut(&mut self, ident: &mut Ident) {
        self.0 |= ident == "Self";
    }

    fn visit_token_stream_mut(&mut self, tokens: &mut TokenStream) {
        // A macro that is given an impl has that impl's `Self`.
        self.0 |= mentions(&*tokens, "Self") && !mentions(&*tokens, "impl");
    }

    fn visit_item_mut(&mut self, _: &mut Item) {}
}

struct DeclaredLifetimes(Vec<String>);

impl VisitMut for DeclaredLifetimes {
    fn visit_lifetime_param_mut(&mut self, param: &mut syn::LifetimeParam) {
        self.0.push(name_of(&param.lifetime.ident));
    }
}
