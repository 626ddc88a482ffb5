//! What a pattern binds, and what it leaves in the value that it matches.

use proc_macro2::TokenStream;
use quote::quote;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Expr, Pat, PatIdent, Stmt, Type, UnOp};

use super::{Held, Test, Walker};
use crate::names::{self, code};
use crate::syntax::{bare, is_capitalised, is_place, name_of, variable_in};

/// The slot that a pattern takes its values from.
#[derive(Clone, Copy)]
pub enum Source {
    /// A place that is no whole variable. What holds it stays alive.
    Elsewhere,
    Slot(usize),
    /// `*variable`, which can be moved out of a `Box`.
    Dereferenced(usize),
}

impl Walker<'_> {
    pub fn scrutinee(&mut self, expr: &mut Expr) -> Source {
        let slot_of = |expr| self.state.position_of(variable_in(expr)?);
        let source = match bare(expr) {
            Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => {
                slot_of(&unary.expr).map(Source::Dereferenced)
            }
            variable => slot_of(variable).map(Source::Slot),
        };
        if !is_place(expr) {
            return self.temporary(expr).map_or(Source::Elsewhere, Source::Slot);
        }
        self.place(expr);
        source.unwrap_or(Source::Elsewhere)
    }

    /// Declares the variables of `pattern`, and returns the statements that take their witnesses.
    pub fn bind(&mut self, pattern: &Pat, ty: Option<&Type>) -> Vec<Stmt> {
        if let Pat::Type(typed) = pattern {
            return self.bind(&typed.pat, Some(&typed.ty));
        }
        let mut bindings = Bindings::default();
        bindings.visit_pat(pattern);
        let ty = ty.filter(|_| moves_whole(pattern));
        let statements =
            bindings.names.iter().filter_map(|name| self.declare(&name.ident, ty)).collect();
        if bindings.has_macro {
            self.push_unknown(None, pattern.span());
        }
        statements
    }

    /// Leaves in `source` only what `pattern` does not move.
    pub fn take_apart(&mut self, source: Source, pattern: &Pat) -> Vec<Stmt> {
        let (Source::Slot(at) | Source::Dereferenced(at)) = source else { return Vec::new() };
        let whole = self.state.slots[at].whole.clone();
        if self.state.slots[at].is_trivial || whole.copy.is_some() && !moves_whole(pattern) {
            return Vec::new();
        }
        let (mut statements, mut left) = (Vec::new(), Vec::new());
        let outer = names::variable("type", whole.witness);
        let (is_in_box, place) = match source {
            Source::Dereferenced(_) => {
                left.push(Held { test: Test::NeedsDropUnlessEmptied, ..whole.clone() });
                (true, code!(**#outer.place()))
            }
            _ => (false, code!(*#outer.place())),
        };
        for (part, test) in parts(pattern) {
            if part.is_none() && !is_in_box {
                left.push(Held { test, ..whole.clone() });
                continue;
            }
            let (witness, variable) = self.witness();
            left.push(Held {
                test,
                witness,
                part_of: Some(whole.witness),
                is_in_box,
                ..whole.clone()
            });
            statements.extend(variable.map(|variable| match part {
                Some(part) => self.dead(code!(#[allow(irrefutable_let_patterns)] if let #part = #place { #variable.is(&__tco_part); })),
                None => self.dead(code!(#variable.is(&#place);)),
            }));
        }
        self.state.slots[at].left = left;
        statements
    }
}

#[derive(Default)]
struct Bindings<'a> {
    names: Vec<&'a PatIdent>,
    has_macro: bool,
    borrows: bool,
}

impl<'a> Visit<'a> for Bindings<'a> {
    fn visit_pat(&mut self, pattern: &'a Pat) {
        match pattern {
            // Every case has the same variables.
            Pat::Or(cases) => {
                return cases.cases.first().into_iter().for_each(|first| self.visit_pat(first));
            }
            Pat::Ident(name) if name.by_ref.is_some() => self.borrows = true,
            Pat::Ident(name) if !is_constant(name) => self.names.push(name),
            Pat::Macro(_) => self.has_macro = true,
            _ => {}
        }
        visit::visit_pat(self, pattern);
    }

    fn visit_expr(&mut self, _: &'a Expr) {}
}

/// A capitalised name is taken for a variant or a constant.
fn is_constant(name: &PatIdent) -> bool {
    name.mutability.is_none() && name.subpat.is_none() && is_capitalised(&name_of(&name.ident))
}

/// Whether a pattern has a `ref`.
pub fn borrows(pattern: &Pat) -> bool {
    let mut bindings = Bindings::default();
    bindings.visit_pat(pattern);
    bindings.borrows
}

/// Whether a pattern moves the whole value into one variable.
pub fn moves_whole(pattern: &Pat) -> bool {
    match pattern {
        Pat::Ident(name) => name.by_ref.is_none() && name.subpat.is_none() && !is_constant(name),
        Pat::Type(typed) => moves_whole(&typed.pat),
        _ => false,
    }
}

/// Each part that `pattern` may leave something in, as a pattern that binds only that part; `None`
/// for the whole value.
fn parts(pattern: &Pat) -> Vec<(Option<TokenStream>, Test)> {
    let has_rest = |list: &Punctuated| {
        list.iter().any(|part| match part {
            Pat::Ident(name) => {
                matches!(name.subpat.as_ref().map(|(_, rest)| &**rest), Some(Pat::Rest(_)))
            }
            part => matches!(part, Pat::Rest(_)),
        })
    };
    let inside = |part: &Pat, around: &dyn Fn(TokenStream) -> TokenStream| -> Vec<_> {
        let nest = |(inner, test): (Option<_>, _)| {
            (Some(around(inner.unwrap_or_else(|| code!(__tco_part)))), test)
        };
        parts(part).into_iter().map(nest).collect()
    };
    let in_list = |list: &Punctuated, around: &dyn Fn(TokenStream) -> TokenStream| -> Vec<_> {
        let of_part = |(at, part)| {
            let before = std::iter::repeat_n(quote!(_,), at).collect::<TokenStream>();
            inside(part, &|inner| around(quote!(#before #inner, ..)))
        };
        list.iter().enumerate().flat_map(of_part).collect()
    };
    let shell = vec![(None, Test::ImplementsDrop)];
    match pattern {
        Pat::Paren(inner) => parts(&inner.pat),
        Pat::Type(inner) => parts(&inner.pat),
        Pat::Or(cases) => cases.cases.iter().flat_map(parts).collect(),
        Pat::Ident(name) if is_constant(name) => shell,
        Pat::Ident(name) if name.by_ref.is_none() => Vec::new(),
        Pat::Lit(_) | Pat::Range(_) | Pat::Reference(_) => Vec::new(),
        Pat::Path(_) => shell,
        Pat::Tuple(tuple) if !has_rest(&tuple.elems) => {
            in_list(&tuple.elems, &|fields| quote!((#fields)))
        }
        Pat::Slice(slice) if !has_rest(&slice.elems) => {
            in_list(&slice.elems, &|items| quote!([#items]))
        }
        Pat::TupleStruct(syn::PatTupleStruct { qself: None, path, elems, .. })
            if !has_rest(elems) =>
        {
            [shell, in_list(elems, &|fields| quote!(#path(#fields)))].concat()
        }
        Pat::Struct(syn::PatStruct { qself: None, path, fields, rest: None, .. }) => {
            let of_field = |syn::FieldPat { member, pat, .. }: &_| {
                inside(pat, &|inner| quote!(#path { #member: #inner, .. }))
            };
            shell.into_iter().chain(fields.iter().flat_map(of_field)).collect()
        }
        _ => vec![(None, Test::NeedsDrop)],
    }
}

type Punctuated = syn::punctuated::Punctuated<Pat, syn::Token![,]>;
