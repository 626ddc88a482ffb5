//! One call, as far as its tokens show.

use proc_macro2::{Ident, Span, TokenTree};
use syn::punctuated::Punctuated;
use syn::{Error, Expr, ExprPath, Macro, Path, PathArguments, Token};

use super::Meaning;
use crate::syntax::{
    bare, bare_mut, base_of, is_capitalised, is_primitive, last_name, name_of, text_of, variable_in,
};

/// Identifies a call or a macro in a body by the address of one of its boxes. That stays the same while
/// later stages move the node and change what is around it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key(usize);

impl Key {
    pub fn of(expr: &Expr) -> Option<Key> {
        match expr {
            Expr::Call(call) => Some(Key((&raw const *call.func).addr())),
            Expr::MethodCall(call) => Some(Key((&raw const *call.receiver).addr())),
            _ => None,
        }
    }

    pub fn of_macro(mac: &Macro) -> Key {
        Key(mac.path.segments.last().map_or(0, |last| (&raw const *last).addr()))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Position {
    Inner,
    Tail,
    /// The last statement, so that the function returns `()` or the callee never returns.
    LastStatement,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Within {
    Body,
    /// The arguments of a macro, which `is_standard` or else may do anything with them.
    Macro {
        is_standard: bool,
    },
    /// A closure or an async block.
    Closure,
}

#[derive(Clone)]
pub enum Form {
    /// `f(..)`, `a::f(..)`, `Type::f(..)` or `<T as Trait>::f(..)`.
    Path(ExprPath),
    /// `self.m(..)`.
    OnSelf,
    /// `value.m(..)`.
    Method,
    /// `(expression)(..)`.
    Value,
}

pub struct Call {
    pub key: Key,
    pub form: Form,
    pub ident: Ident,
    pub name: String,
    /// The turbofish, as text.
    pub generics: Option<String>,
    /// A receiver counts.
    pub arity: usize,
    pub position: Position,
    pub within: Within,
    /// The path of the `tail!` around the call.
    pub mark: Option<Path>,
    /// What the path's first name is in the body.
    pub meaning: Meaning,
    /// Whether an argument is a closure that takes its parameters' types from the callee.
    pub has_closure: bool,
    /// Whether an argument borrows a variable or a temporary.
    pub lends: bool,
    /// Whether an argument is `self`, or is made of it.
    pub passes_self: bool,
    /// Whether the first argument is `self` itself.
    pub starts_with_self: bool,
    /// Whether the receiver or an argument may leave a temporary.
    pub has_temporaries: bool,
    /// Whether this is no call, but a function that is passed to one. Only `deep` looks for those.
    pub is_only_named: bool,
    /// How many calls that may be copied hold it in their operands.
    pub depth: usize,
    pub parentheses: Span,
    /// Each of the two.
    pub delimiters: [Span; 2],
}

impl Call {
    /// The call in `expr`, outside tail position and with no name in scope.
    pub fn of(expr: &Expr) -> Option<Call> {
        let (form, ident, generics, receiver, arguments, parentheses) = match expr {
            Expr::Call(call) => {
                let parentheses = call.paren_token.span;
                let (form, ident, generics) = match bare(&call.func) {
                    Expr::Path(path) => {
                        let last = path.path.segments.last()?;
                        let generics =
                            (!last.arguments.is_none()).then(|| text_of(&last.arguments));
                        (Form::Path(path.clone()), last.ident.clone(), generics)
                    }
                    _ => (Form::Value, Ident::new("_", parentheses.join()), None),
                };
                (form, ident, generics, None, &call.args, parentheses)
            }
            Expr::MethodCall(call) => {
                let is_on_self = variable_in(&call.receiver).is_some_and(|name| name == "self");
                let form = if is_on_self { Form::OnSelf } else { Form::Method };
                let (generics, parentheses) =
                    (call.turbofish.as_ref().map(text_of), call.paren_token.span);
                (
                    form,
                    call.method.clone(),
                    generics,
                    Some(&*call.receiver),
                    &call.args,
                    parentheses,
                )
            }
            _ => return None,
        };
        let mut borrowed = arguments.iter().filter_map(borrowed_in).chain(receiver);
        Some(Call {
            key: Key::of(expr)?,
            name: name_of(&ident),
            arity: arguments.len() + usize::from(receiver.is_some()),
            position: Position::Inner,
            within: Within::Body,
            mark: None,
            meaning: Meaning::Outer,
            has_closure: arguments.iter().any(is_untyped_closure),
            lends: false,
            passes_self: arguments.iter().any(is_made_of_self),
            starts_with_self: arguments
                .first()
                .and_then(variable_in)
                .is_some_and(|name| name == "self"),
            has_temporaries: borrowed
                .any(|place| !matches!(root_of(place), Expr::Path(_) | Expr::Lit(_))),
            is_only_named: false,
            depth: 0,
            form,
            ident,
            generics,
            parentheses: parentheses.join(),
            delimiters: [parentheses.open(), parentheses.close()],
        })
    }

    /// A function that is passed as `argument`, and so is called where no one can see it.
    pub fn named_in(argument: &Expr) -> Option<Call> {
        let call = Call::of(&syn::parse_quote!((#argument)()))?;
        let key = Key((&raw const *argument).addr());
        Some(Call {
            key,
            within: Within::Closure,
            is_only_named: true,
            parentheses: call.ident.span(),
            ..call
        })
    }

    pub fn is_tail(&self) -> bool {
        self.position != Position::Inner
    }

    pub fn is_marked(&self) -> bool {
        self.mark.is_some()
    }

    pub fn is_method(&self) -> bool {
        matches!(self.form, Form::OnSelf | Form::Method)
    }

    /// Whether it is `self.m(..)` or `Self::m(..)`.
    pub fn is_through_self(&self) -> bool {
        matches!(self.form, Form::OnSelf) || self.prefix().is_some_and(|prefix| prefix == ["Self"])
    }

    /// The names in the path before the function's own.
    pub fn prefix(&self) -> Option<Vec<String>> {
        let Form::Path(ExprPath { qself: None, path, .. }) = &self.form else { return None };
        let names = path.segments.iter().rev().skip(1).rev().map(|segment| name_of(&segment.ident));
        Some(path.leading_colon.iter().map(|_| String::new()).chain(names).collect())
    }

    /// Whether the path is written as one to a free function: in lower case, through modules.
    pub fn names_free_function(&self) -> bool {
        let Form::Path(ExprPath { qself: None, path, .. }) = &self.form else { return false };
        let is_module = |segment: &syn::PathSegment| {
            let name = name_of(&segment.ident);
            matches!(segment.arguments, PathArguments::None)
                && !is_capitalised(&name)
                && !is_primitive(&name)
        };
        !is_capitalised(&self.name)
            && self.name != "self"
            && !matches!(self.meaning, Meaning::Variable | Meaning::Type)
            && path.segments.iter().rev().skip(1).all(is_module)
    }

    /// An error from the callee's name to the end of the call.
    pub fn error(&self, message: impl std::fmt::Display) -> Error {
        let end = TokenTree::from(Ident::new("_", self.parentheses));
        let ident = &self.ident;
        Error::new_spanned(quote::quote!(#ident #end), message)
    }
}

pub fn arguments_of(call: &Expr) -> Option<&Punctuated<Expr, Token![,]>> {
    match call {
        Expr::Call(call) => Some(&call.args),
        Expr::MethodCall(call) => Some(&call.args),
        _ => None,
    }
}

/// The call in `f(..).await`, or in `Box::pin(f(..)).await` if that `may_be_boxed`.
pub fn awaited_call(expr: &mut Expr, may_be_boxed: bool) -> Option<&mut Expr> {
    let Expr::Await(awaited) = expr else { return None };
    let is_pin = |callee: &Expr| match bare(callee) {
        Expr::Path(callee) => {
            let owner = callee.path.segments.iter().nth_back(1);
            last_name(&callee.path) == "pin" && owner.is_some_and(|owner| owner.ident == "Box")
        }
        _ => false,
    };
    let future = bare_mut(&mut awaited.base);
    let is_boxed = may_be_boxed && matches!(future, Expr::Call(pin) if is_pin(&pin.func));
    let call = match (is_boxed, future) {
        (true, Expr::Call(pin)) => bare_mut(pin.args.first_mut()?),
        (_, future) => future,
    };
    Key::of(call).map(|_| call)
}

/// The awaited call that has this `key`, which may be the `Box::pin` itself.
pub fn awaited_call_with(expr: &mut Expr, key: Key) -> Option<&mut Expr> {
    let is_boxed = awaited_call(expr, false).is_some_and(|call| Key::of(call) != Some(key));
    awaited_call(expr, is_boxed)
}

pub fn borrowed_in(argument: &Expr) -> Option<&Expr> {
    match bare(argument) {
        Expr::Reference(reference) => Some(&reference.expr),
        _ => None,
    }
}

/// What a place is a part of.
pub fn root_of(place: &Expr) -> &Expr {
    base_of(place).map_or(bare(place), root_of)
}

fn is_untyped_closure(argument: &Expr) -> bool {
    let is_untyped = |input: &syn::Pat| !matches!(input, syn::Pat::Type(_));
    let value = bare(borrowed_in(argument).unwrap_or(argument));
    matches!(value, Expr::Closure(closure) if closure.inputs.iter().any(is_untyped))
}

fn is_made_of_self(argument: &Expr) -> bool {
    let root = root_of(borrowed_in(argument).unwrap_or(argument));
    variable_in(root).is_some_and(|name| name == "self")
}
