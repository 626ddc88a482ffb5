//! One function, and what its signature and surroundings say about it.

use proc_macro2::{Ident, TokenStream};
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{
    Attribute, Block, GenericParam, Generics, Item, Lifetime, Path, ReceiverKind, ReturnType,
    Safety, Signature, Type, Visibility, parse_quote,
};

use super::options::{Mode, Options, Stack};
use crate::syntax::{
    bare_type, has_punct, is_word, last_name, mentions, name_of, names_in, text_of,
};

/// The most parameters that a twin can have: `tco-runtime` has a module for each number up to this.
pub const MAX_ARGUMENTS: usize = 32;

/// What a function is declared in.
#[derive(Clone)]
pub enum Home {
    Module,
    /// Annotated alone, and taken for a free function. In an impl, its hidden items do not compile.
    Unknown,
    /// Annotated alone, in some impl or trait.
    UnseenImpl,
    Inherent(Owner),
    TraitImpl(Owner, Path),
    Trait(Path),
}

/// The type that an impl is for.
#[derive(Clone)]
pub struct Owner {
    pub ty: Type,
    pub text: String,
    /// Whether the impl has type or const parameters.
    pub is_generic: bool,
}

impl Owner {
    pub fn new(ty: Type, generics: &Generics) -> Self {
        let is_generic = generics.params.len() > generics.lifetimes().count();
        Owner { text: text_of(without_lifetimes(bare_type(&ty).clone())), ty, is_generic }
    }
}

/// How a method takes `self`.
#[derive(PartialEq)]
pub enum Receives {
    Shared,
    Unique,
    /// By this type, whatever its lifetimes.
    Owned(String),
}

pub struct Function {
    pub attrs: Vec<Attribute>,
    pub vis: Visibility,
    pub sig: Signature,
    pub name: String,
    pub options: Options,
    pub home: Home,
    /// The modules between the annotated item and this function.
    pub module: Vec<String>,
}

impl Function {
    pub fn arity(&self) -> usize {
        self.sig.inputs.len()
    }

    pub fn only_grows(&self) -> bool {
        self.options.mode == Mode::Grow
    }

    pub fn is_free(&self) -> bool {
        matches!(self.home, Home::Module | Home::Unknown)
    }

    pub fn is_unsafe(&self) -> bool {
        matches!(self.sig.safety, Safety::Unsafe(_))
    }

    /// Whether the type of a call to it says more than its result.
    pub fn labels_its_calls(&self) -> bool {
        self.is_unsafe() || self.sig.abi.is_some()
    }

    pub fn cannot_unwind(&self) -> bool {
        let unwinds =
            |name: &syn::LitStr| name.value() == "Rust" || name.value().ends_with("-unwind");
        self.sig.abi.as_ref().is_some_and(|abi| !abi.name.as_ref().is_some_and(unwinds))
    }

    pub fn is_const(&self) -> bool {
        self.sig.constness.is_some()
    }

    pub fn is_async(&self) -> bool {
        self.sig.asyncness.is_some()
    }

    /// Whether it is an `async fn` whose signature can say that its body is a frame on the heap.
    pub fn has_async_frames(&self) -> bool {
        self.is_async()
            && !self.options.local
            && self.options.stack != Stack::Fixed
            && !matches!(self.home, Home::Trait(_))
            && !self.returns_impl_trait()
            && self.sig.abi.is_none()
            && self.pinning_attribute().is_none()
            && !self.has_attribute("target_feature")
    }

    /// The trait that this is a method of, if that is known.
    pub fn trait_path(&self) -> Option<&Path> {
        match &self.home {
            Home::TraitImpl(_, path) | Home::Trait(path) => Some(path),
            _ => None,
        }
    }

    pub fn owner(&self) -> Option<&Owner> {
        match &self.home {
            Home::Inherent(owner) | Home::TraitImpl(owner, _) => Some(owner),
            _ => None,
        }
    }

    /// The name by which a path can reach the type that this is a method of.
    pub fn owner_name(&self) -> Option<String> {
        match bare_type(&self.owner()?.ty) {
            Type::Path(ty) if ty.path.segments.len() == 1 => Some(last_name(&ty.path)),
            _ => None,
        }
    }

    /// Whether `Self` is the same type in both.
    pub fn shares_self_with(&self, other: &Function) -> bool {
        let text = |function: &Function| match &function.home {
            Home::Trait(path) => Some(last_name(path)),
            _ => function.owner().map(|owner| owner.text.clone()),
        };
        !self.is_free()
            && !other.is_free()
            && self.module == other.module
            && text(self) == text(other)
    }

    /// Whether this is annotated alone, and could be in a trait or a trait impl.
    pub fn may_be_in_trait(&self) -> bool {
        matches!(self.home, Home::UnseenImpl)
            && matches!(self.vis, Visibility::Inherited)
            && !self.is_const()
    }

    /// Whether this is, or may be, the method `name` of the standard trait `owner`.
    fn may_implement(&self, owner: &str, name: &str) -> bool {
        self.name == name
            && (self.may_be_in_trait()
                || self.trait_path().is_some_and(|path| last_name(path) == owner))
    }

    /// Whether this is, or may be, `Drop::drop`, which no code can name.
    pub fn may_be_destructor(&self) -> bool {
        self.may_implement("Drop", "drop")
            && self.arity() == 1
            && self.receives() == Some(Receives::Unique)
    }

    pub fn receiver_type(&self) -> Option<Type> {
        Some(match &self.sig.receiver()?.kind {
            ReceiverKind::Reference(_, lifetime, mutability) => {
                parse_quote!(&#lifetime #mutability Self)
            }
            ReceiverKind::Typed(_, ty) => bare_type(ty).clone(),
            _ => parse_quote!(Self),
        })
    }

    pub fn receives(&self) -> Option<Receives> {
        let mutability = match &self.sig.receiver()?.kind {
            ReceiverKind::Reference(_, _, mutability) => mutability,
            ReceiverKind::Typed(_, ty) => match bare_type(ty) {
                Type::Reference(reference) => &reference.mutability,
                ty => return Some(Receives::Owned(text_of(without_lifetimes(ty.clone())))),
            },
            _ => return Some(Receives::Owned("Self".to_owned())),
        };
        Some(mutability.map_or(Receives::Shared, |_| Receives::Unique))
    }

    pub fn owns_self(&self) -> bool {
        matches!(self.receives(), Some(Receives::Owned(_)))
    }

    pub fn output(&self) -> Type {
        match &self.sig.output {
            ReturnType::Type(_, ty) => bare_type(ty).clone(),
            ReturnType::Default => parse_quote!(()),
        }
    }

    pub fn never_returns(&self) -> bool {
        matches!(&self.sig.output, ReturnType::Type(_, ty) if matches!(bare_type(ty), Type::Never(_)))
    }

    pub fn returns_impl_trait(&self) -> bool {
        mentions(&self.sig.output, "impl")
    }

    pub fn takes_impl_trait(&self) -> bool {
        mentions(&self.sig.inputs, "impl")
    }

    /// The function's own type and const parameters, as a turbofish lists them.
    pub fn generic_names(&self) -> Vec<&Ident> {
        let names = self.sig.generics.params.iter().filter_map(|param| match param {
            GenericParam::Type(param) => Some(&param.ident),
            GenericParam::Const(param) => Some(&param.ident),
            GenericParam::Lifetime(_) => None,
        });
        names.collect()
    }

    pub fn turbofish(&self) -> Option<TokenStream> {
        let names = self.generic_names();
        (!names.is_empty()).then(|| quote::quote!(::<#(#names),*>))
    }

    pub fn is_generic(&self) -> bool {
        !self.generic_names().is_empty() || self.takes_impl_trait()
    }

    /// Whether no type or const parameter can be in scope, its impl's included.
    pub fn is_concrete(&self) -> bool {
        !self.is_generic()
            && (self.is_free() || self.owner().is_some_and(|owner| !owner.is_generic))
    }

    /// Whether its path is sure to lead to it. A generic parameter may hide a name in a trait's path.
    pub fn has_path(&self) -> bool {
        let arguments = self.trait_path().into_iter().flat_map(|path| &path.segments);
        let arguments: TokenStream =
            arguments.map(|segment| quote::ToTokens::to_token_stream(&segment.arguments)).collect();
        let hides = |name: &&Ident| {
            let name = name_of(name);
            name == self.name || has_punct(&arguments, "!") || names_in(&arguments).contains(&name)
        };
        !(self.may_be_destructor() && self.trait_path().is_some()
            || self.generic_names().iter().any(hides))
    }

    pub fn has_attribute(&self, name: &str) -> bool {
        self.attrs.iter().any(|attr| is_attribute(attr, name))
    }

    /// The attribute that would no longer apply to the body if that moved into a closure.
    pub fn pinning_attribute(&self) -> Option<&'static str> {
        let indexes = self.arity() == 2
            && (self.may_implement("Index", "index")
                || self.may_implement("IndexMut", "index_mut"));
        let written =
            ["track_caller", "link_section"].into_iter().find(|name| self.has_attribute(name));
        written.or(indexes.then_some("track_caller"))
    }

    /// Whether its body cannot move into a closure. Only a function's own result gives an `impl Fn` its signature.
    pub fn needs_own_frame(&self) -> bool {
        let returns_closure = self.returns_impl_trait()
            && names_in(&self.sig.output).iter().any(|name| name.contains("Fn"));
        returns_closure || self.provides_opaque() || self.pinning_attribute().is_some()
    }

    /// Whether it is a trait's provided method that returns `impl Trait`. No closure in it can call it.
    pub fn provides_opaque(&self) -> bool {
        matches!(self.home, Home::Trait(_)) && self.returns_impl_trait() && !self.is_unsafe()
    }

    /// Why it can eliminate only its calls to itself, as a phrase that names this kind of function.
    pub fn twin_obstacle(&self) -> Option<String> {
        let attribute = self.has_attribute("target_feature").then_some("target_feature");
        let obstacles = [
            (self.only_grows(), "under `grow`"),
            (self.options.local, "under `local`"),
            (self.is_const(), "a `const fn`"),
            (self.is_async(), "an `async fn` with no frames of its own"),
            (self.sig.abi.is_some() && self.options.wants_heap_frames(), "an `extern fn`"),
            (self.returns_impl_trait(), "a function that returns `impl Trait`"),
            (self.arity() > MAX_ARGUMENTS, "a function with more than 32 parameters"),
        ];
        let kind = obstacles.iter().find(|(applies, _)| *applies).map(|(_, kind)| kind.to_string());
        kind.or_else(|| {
            Some(format!("a `#[{}]` function", attribute.or(self.pinning_attribute())?))
        })
    }

    /// Nothing can stand beside a trait's method.
    pub fn has_place_for_maker(&self) -> bool {
        self.trait_path().is_none()
    }
}

/// Whether `attr` is `#[name ..]` or `#[unsafe(name ..)]`.
pub fn is_attribute(attr: &Attribute, name: &str) -> bool {
    is_word(attr.path(), name) || attr.path().is_ident("unsafe") && mentions(attr, name)
}

/// The type with `'_` for each lifetime, and none on a reference.
pub fn without_lifetimes(mut ty: Type) -> Type {
    struct Elide;
    impl VisitMut for Elide {
        fn visit_type_reference_mut(&mut self, reference: &mut syn::TypeReference) {
            reference.lifetime = None;
            visit_mut::visit_type_reference_mut(self, reference);
        }

        fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
            lifetime.ident = Ident::new("_", lifetime.ident.span());
        }
    }
    Elide.visit_type_mut(&mut ty);
    ty
}

/// Whether a function shows that it is in an impl: by `self`, `Self` or the impl's lifetime.
pub fn shows_an_impl(sig: &Signature, body: &Block) -> bool {
    #[derive(Default)]
    struct Signs {
        has_self: bool,
        declared: Vec<Lifetime>,
        used: Vec<Lifetime>,
    }
    impl Visit<'_> for Signs {
        fn visit_ident(&mut self, ident: &Ident) {
            self.has_self |= ident == "Self";
        }

        fn visit_token_stream(&mut self, tokens: &TokenStream) {
            // A macro that is given an impl has that impl's `Self`.
            self.has_self |= mentions(tokens, "Self") && !mentions(tokens, "impl");
        }

        fn visit_lifetime_param(&mut self, param: &syn::LifetimeParam) {
            self.declared.push(param.lifetime.clone());
            visit::visit_lifetime_param(self, param);
        }

        fn visit_lifetime(&mut self, lifetime: &Lifetime) {
            self.used.extend(
                (lifetime.ident != "static" && lifetime.ident != "_").then(|| lifetime.clone()),
            );
        }

        fn visit_item(&mut self, _: &Item) {}
    }
    let mut signs = Signs::default();
    signs.visit_signature(sig);
    if sig.receiver().is_some() || signs.used.iter().any(|used| !signs.declared.contains(used)) {
        return true;
    }
    signs.visit_block(body);
    signs.has_self
}
