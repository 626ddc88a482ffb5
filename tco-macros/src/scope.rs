//! What a name means at a point in a body, as far as the body itself decides.

use proc_macro2::{Delimiter, Ident, TokenTree};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Item, Macro, Pat, PatIdent, Stmt, UseTree};

use crate::syntax::{any_token, is_transparent_macro, last_name, name_of};

#[derive(Clone, Copy, PartialEq)]
pub enum Binding {
    /// Nothing in the body has the name.
    Outer,
    /// An item or import in the body has it.
    InnerItem,
    /// A glob import in the body may have it.
    MaybeImported,
    Variable,
    /// A macro was given the name, and may have bound it.
    MaybeVariable,
}

/// Names in the order in which they came into scope. A glob import has no name.
#[derive(Default)]
pub struct Scope(Vec<(Option<String>, Binding)>);

impl Scope {
    pub fn depth(&self) -> usize {
        self.0.len()
    }

    pub fn unwind(&mut self, depth: usize) {
        self.0.truncate(depth);
    }

    pub fn lookup(&self, name: &str) -> Binding {
        let named = self.0.iter().rev().filter(|(bound, _)| bound.as_deref() == Some(name));
        let mut bindings = named.map(|(_, binding)| *binding).peekable();
        let uncertain = match bindings.peek() {
            Some(Binding::MaybeVariable) => Binding::MaybeVariable,
            _ if self.0.iter().any(|(bound, _)| bound.is_none()) => Binding::MaybeImported,
            _ => Binding::Outer,
        };
        (bindings.find(|binding| *binding != Binding::MaybeVariable)).unwrap_or(uncertain)
    }

    pub fn bind(&mut self, name: &Ident, binding: Binding) {
        self.0.push((Some(name_of(name)), binding));
    }

    pub fn bind_pattern(&mut self, pattern: &Pat) {
        self.visit_pat_mut(&mut pattern.clone());
    }

    /// Items are visible in the whole of their block.
    pub fn bind_items(&mut self, statements: &[Stmt]) {
        for statement in statements {
            match statement {
                Stmt::Item(Item::Fn(item)) => self.bind(&item.sig.ident, Binding::InnerItem),
                Stmt::Item(Item::Const(item)) => self.bind(&item.ident, Binding::InnerItem),
                Stmt::Item(Item::Static(item)) => self.bind(&item.ident, Binding::InnerItem),
                Stmt::Item(Item::Struct(item)) => self.bind(&item.ident, Binding::InnerItem),
                Stmt::Item(Item::Use(item)) => self.bind_import(&item.tree),
                Stmt::Item(Item::ForeignMod(block)) => {
                    for item in &block.items {
                        if let syn::ForeignItem::Fn(item) = item {
                            self.bind(&item.sig.ident, Binding::InnerItem);
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn bind_import(&mut self, tree: &UseTree) {
        match tree {
            // `use Enum::*` brings in variants, which are never annotated functions.
            UseTree::Path(path)
                if matches!(*path.tree, UseTree::Glob(_))
                    && crate::syntax::is_capitalised(&name_of(&path.ident)) => {}
            UseTree::Path(path) => self.bind_import(&path.tree),
            UseTree::Name(name) => self.bind(&name.ident, Binding::InnerItem),
            UseTree::Rename(rename) => self.bind(&rename.rename, Binding::InnerItem),
            UseTree::Glob(_) => self.0.push((None, Binding::MaybeImported)),
            UseTree::Group(group) => group.items.iter().for_each(|tree| self.bind_import(tree)),
        }
    }

    /// Hygiene lets a macro bind only names that it is given, and those are not given as calls.
    pub fn bind_macro(&mut self, mac: &Macro) {
        if is_transparent_macro(&last_name(&mac.path)) {
            return;
        }
        any_token(mac.tokens.clone(), &mut |rest| {
            match rest {
                [_, TokenTree::Group(next), ..] if next.delimiter() == Delimiter::Parenthesis => {}
                [TokenTree::Ident(name), ..] => self.bind(name, Binding::MaybeVariable),
                _ => {}
            }
            false
        });
    }
}

impl VisitMut for Scope {
    fn visit_pat_ident_mut(&mut self, pattern: &mut PatIdent) {
        self.bind(&pattern.ident, Binding::Variable);
        visit_mut::visit_pat_ident_mut(self, pattern);
    }

    fn visit_macro_mut(&mut self, mac: &mut Macro) {
        self.bind_macro(mac);
    }

    fn visit_expr_mut(&mut self, _: &mut Expr) {}
}
