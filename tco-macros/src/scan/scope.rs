//! What a name means at a point in a body, as far as the body itself decides.

use proc_macro2::{Delimiter, Ident, TokenTree};
use syn::visit_mut::{self, VisitMut};
use syn::{
    Expr, Item, ItemConst, ItemEnum, ItemStatic, ItemStruct, ItemType, ItemUnion, Macro, Pat,
    PatIdent, Stmt, UseTree,
};

use super::pointers::Origin;
use crate::input::options::is_inert;
use crate::input::syntax::{any_token, is_capitalised, is_transparent_macro, last_name, name_of};

#[derive(Clone, Copy, PartialEq)]
pub enum Binding {
    /// Nothing in the body has the name.
    Outer,
    /// An import in the body has it, or a function with an attribute that may be `#[tco]`.
    InnerItem,
    /// Any other item in the body has it. A probe would find the companion of an outer namesake.
    PlainItem,
    /// A glob import in the body may have it.
    MaybeImported,
    Variable,
    /// A macro was given the name, and may have bound it.
    MaybeVariable,
}

struct Entry {
    /// A glob import has no name.
    name: String,
    binding: Binding,
    /// Set for a variable such as `_lock`, until it is mentioned.
    guard: Option<Ident>,
    /// What a variable points to, and the depth of the scope when it was made to.
    origin: Option<(Origin, usize)>,
}

/// Names in the order in which they came into scope.
#[derive(Default)]
pub struct Scope(Vec<Entry>);

impl Scope {
    pub fn depth(&self) -> usize {
        self.0.len()
    }

    pub fn unwind(&mut self, depth: usize) {
        self.0.truncate(depth);
    }

    pub fn names(&self) -> impl Iterator<Item = String> + '_ {
        self.0.iter().map(|entry| entry.name.clone())
    }

    /// Where `name` was last bound for certain.
    fn position(&self, name: &str) -> Option<usize> {
        self.0
            .iter()
            .rposition(|entry| entry.name == name && entry.binding != Binding::MaybeVariable)
    }

    pub fn lookup(&self, name: &str) -> Binding {
        match self.position(name) {
            Some(at) => self.0[at].binding,
            None if self.0.iter().any(|entry| entry.name == name) => Binding::MaybeVariable,
            None if self.0.iter().any(|entry| entry.name.is_empty()) => Binding::MaybeImported,
            None => Binding::Outer,
        }
    }

    pub fn bind(&mut self, name: &Ident, binding: Binding) {
        let text = name_of(name);
        let guard = (binding == Binding::Variable && text.starts_with('_')).then(|| name.clone());
        self.0.push(Entry { name: text, binding, guard, origin: None });
    }

    pub fn bind_pattern(&mut self, pattern: &Pat) {
        self.visit_pat_mut(&mut pattern.clone());
    }

    /// An unused parameter is there for the signature's sake, and is no guard.
    pub fn bind_parameter(&mut self, pattern: &Pat) {
        self.bind_pattern(pattern);
        self.0.iter_mut().for_each(|entry| entry.guard = None);
    }

    pub fn mention(&mut self, name: &Ident) {
        if let Some(at) = self.position(&name_of(name)) {
            self.0[at].guard = None;
        }
    }

    /// The guards that code can still name.
    pub fn guards(&self) -> Vec<Ident> {
        let visible =
            self.0.iter().enumerate().filter(|(at, entry)| {
                entry.guard.is_some() && self.position(&entry.name) == Some(*at)
            });
        visible.filter_map(|(_, entry)| entry.guard.clone()).collect()
    }

    /// `depth` is that of the scope in which the origin was written.
    pub fn set_origin(&mut self, variable: &Ident, origin: Option<Origin>, depth: usize) {
        if let Some(at) = self.position(&name_of(variable)) {
            self.0[at].origin = origin.map(|origin| (origin, depth));
        }
    }

    /// What `variable` points to, unless that has been shadowed since.
    pub fn origin(&self, variable: &Ident) -> Option<Origin> {
        let (origin, depth) = self.0[self.position(&name_of(variable))?].origin.as_ref()?;
        (self.position(&name_of(origin.root.as_ref()?))? < *depth).then(|| origin.clone())
    }

    /// Items are visible in the whole of their block.
    pub fn bind_items(&mut self, statements: &[Stmt]) {
        for statement in statements {
            match statement {
                Stmt::Item(Item::Fn(item)) => {
                    let is_plain = item.attrs.iter().all(is_inert);
                    self.bind(
                        &item.sig.ident,
                        if is_plain { Binding::PlainItem } else { Binding::InnerItem },
                    )
                }
                Stmt::Item(
                    Item::Const(ItemConst { ident, .. })
                    | Item::Static(ItemStatic { ident, .. })
                    | Item::Struct(ItemStruct { ident, .. }),
                ) => self.bind(ident, Binding::PlainItem),
                Stmt::Item(
                    Item::Type(ItemType { ident, .. })
                    | Item::Enum(ItemEnum { ident, .. })
                    | Item::Union(ItemUnion { ident, .. }),
                ) if is_capitalised(&name_of(ident)) => self.bind(ident, Binding::PlainItem),
                Stmt::Item(Item::Use(item)) => self.bind_import(&item.tree),
                Stmt::Item(Item::ForeignMod(block)) => {
                    for item in &block.items {
                        if let syn::ForeignItem::Fn(item) = item {
                            self.bind(&item.sig.ident, Binding::PlainItem);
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
                    && is_capitalised(&name_of(&path.ident)) => {}
            UseTree::Path(path) => self.bind_import(&path.tree),
            UseTree::Name(name) => self.bind(&name.ident, Binding::InnerItem),
            UseTree::Rename(rename) => self.bind(&rename.rename, Binding::InnerItem),
            UseTree::Glob(_) => self.0.push(Entry {
                name: String::new(),
                binding: Binding::MaybeImported,
                guard: None,
                origin: None,
            }),
            UseTree::Group(group) => group.items.iter().for_each(|tree| self.bind_import(tree)),
        }
    }

    /// Hygiene lets a macro bind only names that it is given, and those are not given as calls.
    pub fn bind_macro(&mut self, mac: &Macro) {
        if is_transparent_macro(&last_name(&mac.path)) {
            return;
        }
        any_token(&mac.tokens, &mut |rest| {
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
