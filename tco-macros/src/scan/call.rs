//! A call, as the scan finds it.

use proc_macro2::{Ident, Span};
use quote::quote;
use syn::{AngleBracketedGenericArguments, Error, ExprPath, Path, PathArguments};

use crate::scope::Binding;

#[derive(Clone, Copy, PartialEq)]
pub enum Position {
    /// Its value is the function's.
    Tail,
    /// It is the last statement, so the function returns `()` or never.
    LastStatement,
    Inner,
    /// In the arguments of a macro that may do anything with them.
    InMacro,
    /// In a closure, an async block or a const block.
    InClosure,
}

impl Position {
    pub fn is_tail(self) -> bool {
        matches!(self, Position::Tail | Position::LastStatement)
    }
}

#[derive(Clone)]
pub enum Callee {
    /// `binding` is `Outer` for a path of several segments.
    Path(ExprPath, Binding),
    Method {
        name: Ident,
        turbofish: Option<AngleBracketedGenericArguments>,
    },
    /// Any other expression.
    Value,
}

/// The arity of a function that is named but not called, which counts as a call in a closure.
pub const AS_VALUE: usize = usize::MAX;

#[derive(Clone)]
pub struct Call {
    pub callee: Callee,
    /// The number of arguments, with the receiver, or [`AS_VALUE`].
    pub arity: usize,
    /// Whether it is among a macro's tokens that are no expressions, and so cannot be rewritten.
    pub is_in_tokens: bool,
    /// Whether the receiver or the first argument is `self`.
    pub on_self: bool,
    pub position: Position,
    /// The path of the `tail!` around it.
    pub marker: Option<Path>,
    pub in_unsafe: bool,
    /// Its first and last token.
    pub ends: (Span, Span),
}

impl Call {
    /// The last segment of the path, or the method.
    pub fn name(&self) -> Option<&Ident> {
        match &self.callee {
            Callee::Path(path, _) => path.path.segments.last().map(|segment| &segment.ident),
            Callee::Method { name, .. } => Some(name),
            Callee::Value => None,
        }
    }

    pub fn turbofish(&self) -> Option<&AngleBracketedGenericArguments> {
        match &self.callee {
            Callee::Path(path, _) => match &path.path.segments.last()?.arguments {
                PathArguments::AngleBracketed(arguments) => Some(arguments),
                _ => None,
            },
            Callee::Method { turbofish, .. } => turbofish.as_ref(),
            Callee::Value => None,
        }
    }

    pub fn is_method(&self) -> bool {
        matches!(self.callee, Callee::Method { .. })
    }

    pub fn error(&self, message: impl std::fmt::Display) -> Error {
        let ends = [self.ends.0, self.ends.1].map(|span| Ident::new("_", span));
        Error::new_spanned(quote!(#(#ends)*), message)
    }
}
