//! A call, as the scan finds it.

use proc_macro2::{Ident, Span};
use quote::quote;
use syn::{AngleBracketedGenericArguments, Error, Expr, ExprPath, Path, PathArguments};

use super::pointers::Pointer;
use super::receiver::Receiver;
use super::scope::Binding;

#[derive(Clone, Copy, PartialEq)]
pub enum Position {
    /// Its value is the function's.
    Tail,
    /// It is the last statement, so the function returns `()` or never.
    LastStatement,
    Inner,
    /// In the arguments of a macro that may do anything with them.
    InMacro,
    /// In a closure, an async block or a const block; or named as a value, to be called elsewhere.
    InClosure,
}

impl Position {
    pub fn is_tail(self) -> bool {
        matches!(self, Position::Tail | Position::LastStatement)
    }
}

pub enum Callee {
    /// The binding is `Outer` for a path of several segments.
    Path(ExprPath, Binding),
    Method {
        name: Ident,
        turbofish: Option<AngleBracketedGenericArguments>,
        receiver: Receiver,
    },
    /// Any other expression.
    Value,
}

/// The `.await` after a tail call in an `async fn`.
pub struct Awaited {
    pub keyword: Span,
    /// The `Box::pin` around the call.
    pub boxed: Option<Expr>,
}

/// The arity of a function that is named but not called, which counts as a call in a closure.
pub const AS_VALUE: usize = usize::MAX;

pub struct Call {
    pub callee: Callee,
    /// The number of arguments, with the receiver, or [`AS_VALUE`].
    pub arity: usize,
    /// Whether the receiver or the first argument is `self`.
    pub on_self: bool,
    pub position: Position,
    /// The path of the `tail!` around it.
    pub tail_macro: Option<Path>,
    pub awaited: Option<Awaited>,
    /// The number of the call in whose operands it stands.
    pub parent: Option<usize>,
    /// Whether it is in the arguments of any macro, where a user's rules may see what it becomes.
    pub is_in_macro: bool,
    /// Whether it is among a macro's tokens that are no expressions, and so cannot be rewritten.
    pub is_in_tokens: bool,
    /// Whether a macro in an enclosing block could define an item of the callee's name.
    pub may_be_hidden: bool,
    /// Whether an item in the body has the name of one of the function's generic parameters.
    pub has_hidden_generics: bool,
    /// Whether an argument is written with `&`.
    pub lends: bool,
    /// Whether an argument may make a temporary that an ordinary call would drop after a local.
    pub has_late_temporaries: bool,
    /// The variables in scope that seem to exist only for their destructors.
    pub guards: Vec<Ident>,
    /// The arguments that may be raw pointers to locals.
    pub pointers: Vec<Pointer>,
    /// Its first and last token.
    pub ends: (Span, Span),
}

impl Call {
    pub fn new(callee: Callee, arity: usize, position: Position, ends: (Span, Span)) -> Self {
        Call {
            callee,
            arity,
            position,
            ends,
            on_self: false,
            tail_macro: None,
            awaited: None,
            parent: None,
            is_in_macro: false,
            is_in_tokens: false,
            may_be_hidden: false,
            has_hidden_generics: false,
            lends: false,
            has_late_temporaries: false,
            guards: Vec::new(),
            pointers: Vec::new(),
        }
    }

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

    pub fn receiver(&self) -> Option<Receiver> {
        match self.callee {
            Callee::Method { receiver, .. } => Some(receiver),
            _ => None,
        }
    }

    pub fn is_method(&self) -> bool {
        self.receiver().is_some()
    }

    /// Whether it is written in `tail!`.
    pub fn is_marked(&self) -> bool {
        self.tail_macro.is_some()
    }

    pub fn error(&self, message: impl std::fmt::Display) -> Error {
        let ends = [self.ends.0, self.ends.1].map(|span| Ident::new("_", span));
        Error::new_spanned(quote!(#(#ends)*), message)
    }
}
