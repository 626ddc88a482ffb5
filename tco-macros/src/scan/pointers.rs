//! Finds arguments that may be raw pointers to locals, which the borrow checker would let dangle.

use proc_macro2::{Ident, Span};
use syn::spanned::Spanned;
use syn::{Expr, Type};

use crate::input::syntax::{
    bare, bare_type, is_capitalised, last_name, macro_arguments, mentions, name_of, variable,
};

/// What a pointer or a reference was made from.
#[derive(Clone)]
pub struct Origin {
    /// A place in a variable, or else an expression that makes a temporary.
    pub of: Expr,
    pub root: Option<Ident>,
    /// Whether its own syntax makes it a raw pointer. A reference may still coerce to one.
    pub is_raw: bool,
    /// Whether it points to the contents, as `as_ptr()` does, and not to the place itself.
    pub is_inside: bool,
    /// Whether the borrow is written in the call, and the borrow checker can be given the same one.
    pub is_plain_borrow: bool,
}

pub struct Pointer {
    /// The number of the argument among the callee's parameters.
    pub argument: usize,
    pub span: Span,
    pub origin: Origin,
}

impl Origin {
    /// The values that must each own their contents, for the pointer to lead into the caller's own data.
    pub fn owners(&self) -> Vec<&Expr> {
        let places = std::iter::successors(Some(&self.of), |place| base_of(place));
        places.skip(usize::from(!self.is_inside)).collect()
    }
}

/// Says what a variable points to.
pub type Known<'a> = &'a dyn Fn(&Ident) -> Option<Origin>;

/// `first` is the number of the first of the `arguments`.
pub fn in_arguments(arguments: &[&Expr], first: usize, known: Known) -> Vec<Pointer> {
    // The owner of a buffer may travel with the pointer into it.
    let is_passed_on = |origin: &Origin| {
        origin.is_inside
            && arguments
                .iter()
                .any(|other| variable(other).is_some_and(|name| Some(name) == origin.root.as_ref()))
    };
    let mut pointers = Vec::new();
    for (argument, value) in (first..).zip(arguments) {
        let found = origin(value, known).map(|origin| (*value, origin));
        for (part, origin) in found.into_iter().chain(raw_inside(value, known)) {
            if !is_passed_on(&origin) && !mentions(&origin.of, "return") {
                pointers.push(Pointer { argument, span: part.span(), origin });
            }
        }
    }
    pointers
}

pub fn origin(value: &Expr, known: Known) -> Option<Origin> {
    let raw = |origin: Origin| Origin { is_raw: true, ..origin };
    let indirect = |origin: Origin| Origin { is_plain_borrow: false, ..origin };
    match bare(value) {
        Expr::Reference(reference) => borrow_of(&reference.expr),
        Expr::RawAddr(address) => raw_borrow_of(&address.expr),
        Expr::Macro(mac) if last_name(&mac.mac.path).starts_with("addr_of") => {
            raw_borrow_of(&macro_arguments(&mac.mac)?.first()?.0)
        }
        Expr::Cast(cast) => match bare_type(&cast.ty) {
            Type::Ptr(_) => origin(&cast.expr, known).map(raw),
            Type::Infer(_) => origin(&cast.expr, known),
            _ => None,
        },
        Expr::Call(call) if makes_pointer(&call.func) => origin(call.args.first()?, known).map(raw),
        Expr::MethodCall(call) => {
            let (name, receiver) = (name_of(&call.method), &*call.receiver);
            let pointer = || origin(receiver, known).filter(|origin| origin.is_raw);
            if name.starts_with("cast") {
                pointer()
            } else if ["add", "sub", "offset"].iter().any(|step| name.ends_with(step)) {
                pointer().map(indirect)
            } else if matches!(name.as_str(), "as_ptr" | "as_mut_ptr") {
                let contents = || Some(Origin { is_inside: true, ..borrow_of(viewed(receiver))? });
                pointer().or_else(contents).map(raw).map(indirect)
            } else {
                None
            }
        }
        Expr::Unsafe(block) => match &block.block.stmts[..] {
            [syn::Stmt::Expr(value, None)] => origin(value, known).map(indirect),
            _ => None,
        },
        _ => known(variable(value)?).map(indirect),
    }
}

fn borrow_of(place: &Expr) -> Option<Origin> {
    let outermost = std::iter::successors(Some(place), |place| base_of(place)).last()?;
    let root = variable(outermost).filter(|name| !is_capitalised(&name_of(name))).cloned();
    (root.is_some() || is_temporary(place)).then(|| Origin {
        of: place.clone(),
        root,
        is_raw: false,
        is_inside: false,
        is_plain_borrow: true,
    })
}

/// `&raw` can go through a raw pointer, where a reference would need `unsafe`.
fn raw_borrow_of(place: &Expr) -> Option<Origin> {
    let mut places = std::iter::successors(Some(place), |place| base_of(place));
    let is_dereferenced = places.any(|place| matches!(bare(place), Expr::Unary(_)));
    borrow_of(place).filter(|_| !is_dereferenced).map(|origin| Origin { is_raw: true, ..origin })
}

/// The place that `place` is a part of.
fn base_of(place: &Expr) -> Option<&Expr> {
    match bare(place) {
        Expr::Field(field) => Some(&field.base),
        Expr::Index(index) => Some(&index.expr),
        Expr::Unary(unary) => Some(&unary.expr),
        _ => None,
    }
}

/// What `value` is a view of, as `text` is for `text.as_bytes()`.
fn viewed(value: &Expr) -> &Expr {
    match bare(value) {
        Expr::MethodCall(call) if name_of(&call.method).starts_with("as_") => {
            viewed(&call.receiver)
        }
        _ => value,
    }
}

/// The raw pointers that a tuple, an array, a struct or a constructor holds.
fn raw_inside<'a>(value: &'a Expr, known: Known) -> Vec<(&'a Expr, Origin)> {
    let parts: Vec<_> = match bare(value) {
        Expr::Tuple(tuple) => tuple.elems.iter().collect(),
        Expr::Array(array) => array.elems.iter().collect(),
        Expr::Struct(literal) => literal.fields.iter().map(|field| &field.expr).collect(),
        Expr::Call(call) if is_constructor(&call.func) => call.args.iter().collect(),
        _ => Vec::new(),
    };
    let inside = |part| {
        let own = origin(part, known).filter(|origin| origin.is_raw).map(|origin| (part, origin));
        own.into_iter().chain(raw_inside(part, known))
    };
    parts.into_iter().flat_map(inside).collect()
}

fn is_constructor(callee: &Expr) -> bool {
    matches!(bare(callee), Expr::Path(path) if is_capitalised(&last_name(&path.path)))
}

fn makes_pointer(callee: &Expr) -> bool {
    let Expr::Path(path) = bare(callee) else {
        return false;
    };
    let mut segments = path.path.segments.iter().rev().skip(1);
    last_name(&path.path).starts_with("from")
        && segments.next().is_some_and(|owner| owner.ident == "ptr" || owner.ident == "NonNull")
}

/// Whether `expr` is a value that cannot be promoted to a constant.
fn is_temporary(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::MethodCall(_) => true,
        Expr::Call(call) => !is_constructor(&call.func),
        Expr::Macro(mac) => matches!(last_name(&mac.mac.path).as_str(), "format" | "vec"),
        _ => false,
    }
}
