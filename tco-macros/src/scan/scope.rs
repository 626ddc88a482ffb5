//! The names that a body declares, which hide those outside it.

use proc_macro2::{Delimiter, Ident, TokenTree};
use syn::{ForeignItem, Item, Macro, UseTree};

use crate::syntax::{any_token, is_capitalised, name_of};

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    /// What it is outside the function.
    Outer,
    /// The same, unless a macro or a glob in the body has given it to another item.
    Unsure,
    /// A macro was given the name, and may have made a variable of it.
    MaybeVariable,
    /// An item or an import in the body.
    Item,
    /// A variable, or something else that is no annotated function.
    Variable,
    /// A type in the body, or a generic parameter.
    Type,
}

struct Name {
    /// Empty for a macro or a glob, which may declare any name.
    text: String,
    meaning: Meaning,
    /// Whether a borrow of it ends with the function, as far as its declaration shows.
    is_local: bool,
}

#[derive(Default)]
pub struct Scope(Vec<Name>);

impl Scope {
    pub fn depth(&self) -> usize {
        self.0.len()
    }

    pub fn leave(&mut self, depth: usize) {
        self.0.truncate(depth);
    }

    pub fn declare(&mut self, name: &Ident, meaning: Meaning) {
        self.0.push(Name { text: name_of(name), meaning, is_local: meaning == Meaning::Variable });
    }

    /// Says that the names since `depth` are references.
    pub fn are_borrowed(&mut self, depth: usize) {
        self.0[depth..].iter_mut().for_each(|name| name.is_local = false);
    }

    pub fn declare_unknown(&mut self) {
        self.0.push(Name { text: String::new(), meaning: Meaning::Unsure, is_local: false });
    }

    /// A macro may bind any name that it is given, unless that is being called.
    pub fn declare_tokens(&mut self, mac: &Macro) {
        any_token(&mac.tokens, &mut |rest| {
            match rest {
                [_, TokenTree::Group(next), ..] if next.delimiter() == Delimiter::Parenthesis => {}
                [TokenTree::Ident(name), ..]
                    if self.meaning(&name_of(name)) != Meaning::Variable =>
                {
                    self.declare(name, Meaning::MaybeVariable);
                }
                _ => {}
            }
            false
        });
    }

    pub fn declare_item(&mut self, item: &Item) {
        match item {
            Item::Fn(item) => self.declare(&item.sig.ident, Meaning::Item),
            Item::Mod(item) => self.declare(&item.ident, Meaning::Item),
            Item::Use(item) => self.declare_imports(&item.tree, false),
            Item::Const(item) => self.declare(&item.ident, Meaning::Variable),
            Item::Static(item) => self.declare(&item.ident, Meaning::Variable),
            Item::Struct(item) => self.declare(&item.ident, Meaning::Type),
            Item::Enum(item) => self.declare(&item.ident, Meaning::Type),
            Item::Type(item) => self.declare(&item.ident, Meaning::Type),
            Item::ForeignMod(block) => {
                for item in &block.items {
                    if let ForeignItem::Fn(item) = item {
                        self.declare(&item.sig.ident, Meaning::Variable);
                    }
                }
            }
            _ => {}
        }
    }

    fn declare_imports(&mut self, tree: &UseTree, is_from_enum: bool) {
        match tree {
            UseTree::Path(path) => {
                self.declare_imports(&path.tree, is_capitalised(&name_of(&path.ident)))
            }
            UseTree::Name(import) => self.declare(&import.ident, Meaning::Item),
            UseTree::Rename(import) => self.declare(&import.rename, Meaning::Item),
            UseTree::Glob(_) if is_from_enum => {}
            UseTree::Glob(_) => self.declare_unknown(),
            UseTree::Group(group) => {
                group.items.iter().for_each(|tree| self.declare_imports(tree, is_from_enum))
            }
        }
    }

    fn find(&self, text: &str) -> Option<&Name> {
        self.0.iter().rfind(|name| name.text == text)
    }

    pub fn meaning(&self, text: &str) -> Meaning {
        self.find(text).or_else(|| self.find("")).map_or(Meaning::Outer, |name| name.meaning)
    }

    /// The meaning of the first name in a longer path, which a variable cannot hide.
    pub fn meaning_of_prefix(&self, text: &str) -> Meaning {
        let hides = |name: &&Name| {
            name.text == text && matches!(name.meaning, Meaning::Item | Meaning::Type)
        };
        self.0
            .iter()
            .rfind(hides)
            .or_else(|| self.find(""))
            .map_or(Meaning::Outer, |name| name.meaning)
    }

    pub fn is_declared_twice(&self, name: &Ident) -> bool {
        self.0.iter().filter(|other| other.text == name_of(name)).count() > 1
    }

    pub fn is_local(&self, name: &Ident) -> bool {
        self.find(&name_of(name)).is_some_and(|name| name.is_local)
    }
}
