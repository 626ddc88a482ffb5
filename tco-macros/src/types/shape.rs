//! A struct or an enum as a list of variants, of which a struct has one.

use proc_macro2::{Ident, Span, TokenStream};
use syn::visit::{self, Visit};
use syn::{Attribute, Error, Fields, Generics, Item, Type, TypePath, Variant, WherePredicate};

use crate::names::{self, code};
use crate::syntax::{is_among, last_name, name_of};

pub struct Shape {
    /// The path of the runtime.
    pub rt: TokenStream,
    pub attrs: Vec<Attribute>,
    pub name: Ident,
    pub generics: Generics,
    pub variants: Vec<Variant>,
    pub is_enum: bool,
}

impl Shape {
    pub fn new(item: Item) -> syn::Result<Self> {
        let is_enum = matches!(item, Item::Enum(_));
        let (attrs, name, generics, variants) = match item {
            Item::Enum(item) => {
                (item.attrs, item.ident, item.generics, item.variants.into_iter().collect())
            }
            Item::Struct(item) => {
                let (ident, fields) = (item.ident.clone(), item.fields);
                let only = Variant { attrs: Vec::new(), ident, fields, discriminant: None };
                (item.attrs, item.ident, item.generics, vec![only])
            }
            _ => return Err(Error::new(Span::call_site(), "expected a struct or an enum")),
        };
        Ok(Shape { rt: TokenStream::new(), attrs, name, generics, variants, is_enum })
    }

    /// `variant` with these `fields`, as a pattern or an expression.
    pub fn with_fields(&self, variant: &Variant, fields: &[impl quote::ToTokens]) -> TokenStream {
        let (name, members) = (&variant.ident, variant.fields.members());
        let path = if self.is_enum { code!(Self::#name) } else { code!(Self) };
        code!(#path { #(#members: #fields),* })
    }

    /// A pattern for `variant`, and the variable that it binds to each field.
    pub fn pattern(&self, variant: &Variant, role: &str) -> (TokenStream, Vec<Ident>) {
        let mut variables = names::variables(role, variant.fields.len());
        // An error about a field's type then points to that field.
        for (variable, field) in variables.iter_mut().zip(&variant.fields) {
            variable.set_span(variable.span().located_at(span_of(&field.ty)));
        }
        (self.with_fields(variant, &variables), variables)
    }

    pub fn field_types(&self) -> impl Iterator<Item = &Type> {
        self.variants.iter().flat_map(|variant| &variant.fields).map(|field| &field.ty)
    }

    /// Whether a value of `ty` plainly may own one of this type.
    pub fn is_named_in(&self, ty: &Type) -> bool {
        struct Search<'a>(&'a Ident, bool);
        impl Visit<'_> for Search<'_> {
            fn visit_type(&mut self, ty: &Type) {
                match ty {
                    Type::Reference(_) | Type::Ptr(_) | Type::FnPtr(_) | Type::TraitObject(_) => {}
                    _ => visit::visit_type(self, ty),
                }
            }

            fn visit_path(&mut self, path: &syn::Path) {
                let name = last_name(path);
                self.1 |= path.segments.len() == 1 && (name == "Self" || name == name_of(self.0));
                if !is_among(&name, "Weak PhantomData NonNull") {
                    visit::visit_path(self, path);
                }
            }
        }
        let mut search = Search(&self.name, false);
        search.visit_type(ty);
        search.1
    }

    pub fn has_type_parameter(&self, name: &Ident) -> bool {
        self.generics.type_params().any(|param| param.ident == *name)
    }

    /// The paths in `ty` that are `Self` or start with a type parameter, such as `T` and `T::Item`, each with the
    /// `for<..>` that it needs. It does not look into a path for which `is_opaque` holds.
    pub fn parameters_in(
        &self,
        ty: &Type,
        is_opaque: fn(&TypePath) -> bool,
    ) -> Vec<(TokenStream, TypePath)> {
        let mut finder = Finder { shape: self, is_opaque, binders: Vec::new(), found: Vec::new() };
        finder.visit_type(ty);
        finder.found
    }

    /// An impl for the type. It has `lifetime` before the type's own parameters, and further `bounds`.
    pub fn implement(
        &self,
        lifetime: Option<syn::LifetimeParam>,
        name: TokenStream,
        bounds: impl IntoIterator<Item = TokenStream>,
        items: TokenStream,
    ) -> TokenStream {
        let mut generics = self.generics.clone();
        generics.params.extend(lifetime.map(syn::GenericParam::Lifetime));
        let (ty, parameters, arguments) =
            (&self.name, generics.split_for_impl().0, self.generics.split_for_impl().1);
        let own: Vec<&WherePredicate> =
            generics.where_clause.iter().flat_map(|clause| &clause.predicates).collect();
        let bounds = bounds.into_iter();
        code! {
            #[automatically_derived]
            impl #parameters #name for #ty #arguments where #(#own,)* #(#bounds,)* { #items }
        }
    }

    /// The statements that start a checked method. On a new segment, it is called `again`.
    pub fn check(&self, method: &str, again: TokenStream) -> TokenStream {
        let (rt, name) = (&self.rt, format!("{}::{method}", name_of(&self.name)));
        code! {
            let __tco_level = #rt::Level::enter();
            if !#rt::has_room() {
                return #rt::with_room(move || #again, &#rt::Grower { name: #name, limit: #rt::Limit::Any });
            }
        }
    }
}

pub fn span_of(ty: &Type) -> Span {
    syn::spanned::Spanned::span(ty)
}

pub fn is_phantom(ty: &TypePath) -> bool {
    last_name(&ty.path) == "PhantomData"
}

pub fn types_of(fields: &Fields) -> Vec<&Type> {
    fields.iter().map(|field| &field.ty).collect()
}

struct Finder<'a> {
    shape: &'a Shape,
    is_opaque: fn(&TypePath) -> bool,
    binders: Vec<TokenStream>,
    found: Vec<(TokenStream, TypePath)>,
}

impl Visit<'_> for Finder<'_> {
    fn visit_bound_lifetimes(&mut self, binder: &syn::BoundLifetimes) {
        self.binders.extend(binder.lifetimes.iter().map(|lifetime| code!(#lifetime)));
    }

    fn visit_type(&mut self, ty: &Type) {
        let outer = self.binders.len();
        visit::visit_type(self, ty);
        self.binders.truncate(outer);
    }

    fn visit_type_path(&mut self, ty: &TypePath) {
        if (self.is_opaque)(ty) {
            return;
        }
        let first = ty.path.segments.first().filter(|_| ty.path.leading_colon.is_none());
        if ty.path.is_ident("Self")
            || first.is_some_and(|first| self.shape.has_type_parameter(&first.ident))
        {
            let binders = &self.binders;
            self.found.push((code!(for<#(#binders),*>), ty.clone()));
        }
        visit::visit_type_path(self, ty);
    }
}
