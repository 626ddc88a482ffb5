//! Refuses an argument that makes a raw pointer to a local, which would dangle in the callee.
//!
//! A branch that never runs carries a borrow of the same place out of the function's scope, and the
//! borrow checker decides whether the place is a local.

use proc_macro2::TokenStream;
use syn::spanned::Spanned;
use syn::{Expr, Type, UnOp};

use super::site::SiteWriter;
use super::{code, Writer};
use crate::syntax::{
    bare, bare_type, is_capitalised, last_name, macro_arguments, name_of, variable,
};

/// A borrow that is written in an argument.
struct Borrow {
    of: Expr,
    /// Whether the argument's own syntax makes it a raw pointer.
    is_raw: bool,
}

impl SiteWriter<'_> {
    /// Each argument that is a borrow, by its number among the callee's parameters.
    fn borrows(&self) -> Vec<(usize, Borrow)> {
        let first = usize::from(self.call.is_method());
        let numbered = (first..).zip(&self.arguments);
        let found = numbered.flat_map(|(index, argument)| {
            let borrows = borrow_in(argument).into_iter().chain(raw_borrows_inside(argument));
            borrows.map(move |borrow| (index, borrow))
        });
        found.collect()
    }

    fn escape(&mut self, borrow: &Borrow, gate: &TokenStream) -> TokenStream {
        self.needs.pointer_exit = true;
        let w = Writer::new(self.w.function, borrow.of.span());
        let (rt, place) = (&w.rt, &borrow.of);
        let place = match is_temporary(place) {
            true => code!(w=> #rt::any::<u8>()),
            false => code!(w=> #place),
        };
        code!(w=> if false { #gate break '__tco_pointer #rt::Borrowed::of(&#place); })
    }

    /// For a self call, whose parameter types are in sight.
    pub fn pointer_checks_by_signature(&mut self) -> TokenStream {
        let types: Vec<_> = self.w.function.parameter_types().collect();
        self.raw_pointer_checks(|index| matches!(types.get(index), Some(Some(Type::Ptr(_)))))
    }

    pub fn pointer_checks_by_syntax(&mut self) -> TokenStream {
        self.raw_pointer_checks(|_| false)
    }

    fn raw_pointer_checks(&mut self, is_raw: impl Fn(usize) -> bool) -> TokenStream {
        let raw =
            self.borrows().into_iter().filter(|(index, borrow)| borrow.is_raw || is_raw(*index));
        raw.map(|(_, borrow)| self.escape(&borrow, &TokenStream::new())).collect()
    }

    /// Statements for before the arguments, and for after they are in `__tco_call`.
    pub fn pointer_checks(&mut self) -> (TokenStream, TokenStream) {
        let (mut before, mut after) = (TokenStream::new(), TokenStream::new());
        for (index, borrow) in self.borrows() {
            let w = self.w.clone();
            if borrow.is_raw {
                before.extend(self.escape(&borrow, &TokenStream::new()));
                continue;
            }
            let (rt, coerces) = (&w.rt, w.numbered("is_raw", index));
            before.extend(code!(w=> let #coerces = #rt::Verdict::unknown();));
            before.extend(self.escape(&borrow, &code!(w=> #coerces.gate();)));
            let steps = std::iter::repeat_n(code!(w=> .step()), index);
            after.extend(
                w.dead(&code!(w=> #coerces.is(&__tco_call.cursor() #(#steps)*.__tco_is_raw());)),
            );
        }
        (before, after)
    }
}

fn borrow_in(argument: &Expr) -> Option<Borrow> {
    let raw = |borrow: Borrow| Borrow { is_raw: true, ..borrow };
    // `&raw` can go through a raw pointer, where a reference would need `unsafe`.
    let raw_address = |place: &Expr| {
        is_variable_place(place, false).then(|| Borrow { of: place.clone(), is_raw: true })
    };
    match bare(argument) {
        Expr::Reference(reference) => {
            let of = (*reference.expr).clone();
            (is_variable_place(&of, true) || is_temporary(&of))
                .then_some(Borrow { of, is_raw: false })
        }
        Expr::RawAddr(address) => raw_address(&address.expr),
        Expr::Macro(mac) if last_name(&mac.mac.path).starts_with("addr_of") => {
            raw_address(&macro_arguments(&mac.mac)?.first()?.0)
        }
        Expr::Cast(cast) if matches!(bare_type(&cast.ty), Type::Ptr(_)) => {
            borrow_in(&cast.expr).map(raw)
        }
        Expr::Cast(cast) if matches!(*cast.ty, Type::Infer(_)) => borrow_in(&cast.expr),
        Expr::MethodCall(call) if name_of(&call.method).starts_with("cast") => {
            borrow_in(&call.receiver).filter(|borrow| borrow.is_raw)
        }
        Expr::Call(call) if makes_pointer(&call.func) => borrow_in(call.args.first()?).map(raw),
        _ => None,
    }
}

/// The raw pointers that a tuple, an array, a struct or a constructor holds.
fn raw_borrows_inside(value: &Expr) -> Vec<Borrow> {
    let parts: Vec<_> = match bare(value) {
        Expr::Tuple(tuple) => tuple.elems.iter().collect(),
        Expr::Array(array) => array.elems.iter().collect(),
        Expr::Struct(literal) => literal.fields.iter().map(|field| &field.expr).collect(),
        Expr::Call(call) if is_constructor(&call.func) => call.args.iter().collect(),
        _ => Vec::new(),
    };
    let inside = |part| {
        borrow_in(part).filter(|borrow| borrow.is_raw).into_iter().chain(raw_borrows_inside(part))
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

/// Whether `expr` is a variable or a part of one.
fn is_variable_place(expr: &Expr, allows_deref: bool) -> bool {
    match bare(expr) {
        Expr::Field(field) => is_variable_place(&field.base, allows_deref),
        Expr::Index(index) => is_variable_place(&index.expr, allows_deref),
        Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => {
            allows_deref && is_variable_place(&unary.expr, allows_deref)
        }
        _ => variable(expr).is_some_and(|name| !is_capitalised(&name_of(name))),
    }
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
