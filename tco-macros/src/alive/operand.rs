//! Follows the operands of an expression: which are moved, and which leave a temporary.

use std::mem::{replace, take};

use proc_macro2::{Ident, Span};
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{BinOp, Expr, ExprBinary, ExprTuple, Macro, Path, UnOp};

use super::walk::extends_temporaries;
use super::{AtSite, Demand, Held, Receiver, Slot, Test, Walker};
use crate::emit;
use crate::names::code;
use crate::scan::Key;
use crate::syntax::{
    bare, bare_mut, is_among, is_capitalised, is_place, last_name, macro_arguments, name_of,
    names_in, variable_in,
};

impl Walker<'_> {
    /// Evaluates `expr`, and moves its value away.
    pub fn value(&mut self, expr: &mut Expr) {
        let expr = bare_mut(expr);
        if self.control(expr) {
            return;
        }
        match expr {
            Expr::Path(_) => {
                if let Some(slot) = variable_in(expr).and_then(|name| self.state.find(name)) {
                    slot.left.clear();
                }
            }
            Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => {
                self.place(&mut unary.expr);
                let slot = variable_in(&unary.expr).and_then(|name| self.state.find(name));
                slot.into_iter()
                    .flat_map(|slot| &mut slot.left)
                    .for_each(|held| held.test = Test::NeedsDropUnlessEmptied);
            }
            Expr::Field(_) | Expr::Index(_) => self.place(expr),
            Expr::Call(_) | Expr::MethodCall(_) => self.call(expr),
            Expr::Reference(syn::ExprReference { expr, .. }) => self.place(expr),
            Expr::RawAddr(pointer) => {
                self.place(&mut pointer.expr);
                self.pointer_to(&pointer.expr);
            }
            Expr::Cast(cast) => {
                self.value(&mut cast.expr);
                if matches!(*cast.ty, syn::Type::Ptr(_)) {
                    self.coerced_to_pointer(&cast.expr);
                }
            }
            Expr::Assign(assignment) => {
                self.value(&mut assignment.right);
                self.state.revive_all_in(&assignment.left);
            }
            Expr::Binary(ExprBinary { left, op, right, .. }) => match op {
                BinOp::Eq(_)
                | BinOp::Ne(_)
                | BinOp::Lt(_)
                | BinOp::Le(_)
                | BinOp::Gt(_)
                | BinOp::Ge(_) => {
                    self.place(left);
                    self.place(right);
                }
                _ if quote::quote!(#op).to_string().ends_with('=') => {
                    self.place(left);
                    self.value(right);
                }
                _ => self.operands([&mut **left, right]),
            },
            Expr::Tuple(ExprTuple { elems, .. }) | Expr::Array(syn::ExprArray { elems, .. }) => {
                self.operands(elems)
            }
            Expr::Struct(value) => {
                self.operands(value.fields.iter_mut().map(|field| &mut field.expr));
                value.rest.iter_mut().for_each(|rest| self.place(rest));
            }
            Expr::Range(range) => {
                self.operands(range.start.iter_mut().chain(&mut range.end).map(|end| &mut **end))
            }
            Expr::Unary(syn::ExprUnary { expr, .. })
            | Expr::Try(syn::ExprTry { expr, .. })
            | Expr::Repeat(syn::ExprRepeat { expr, .. })
            | Expr::Await(syn::ExprAwait { base: expr, .. }) => self.value(expr),
            Expr::Closure(syn::ExprClosure { capture: Some(_), .. })
            | Expr::Async(syn::ExprAsync { capture: Some(_), .. }) => {
                let mut captures = Captures::default();
                visit::visit_expr(&mut captures, expr);
                for name in captures.used.iter().filter(|name| !captures.bound.contains(name)) {
                    self.state.find(name).into_iter().for_each(|slot| slot.left.clear());
                }
            }
            Expr::Macro(inner) => self.expression_macro(&inner.mac),
            _ => {}
        }
    }

    /// Evaluates `expr` where it is only borrowed, so that a value stays as a temporary.
    pub fn place(&mut self, expr: &mut Expr) {
        match bare_mut(expr) {
            Expr::Field(syn::ExprField { base, .. }) => self.place(base),
            Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => self.place(&mut unary.expr),
            Expr::Index(index) => {
                self.place(&mut index.expr);
                self.value(&mut index.index);
            }
            Expr::Path(path) if !is_unit_value(&path.path) => {
                path.path
                    .get_ident()
                    .into_iter()
                    .for_each(|name| self.state.revive(&name_of(name)));
            }
            // These have no destructor of their own, and only their surroundings may give them a type.
            Expr::Tuple(ExprTuple { elems, .. }) | Expr::Array(syn::ExprArray { elems, .. }) => {
                elems.iter_mut().for_each(|element| self.place(element))
            }
            Expr::Call(call) if is_standard_variant(&call.func) => {
                call.args.iter_mut().for_each(|field| self.place(field))
            }
            // What a closure captures counts as not moved.
            Expr::Closure(_) | Expr::Async(_) => {}
            _ => _ = self.temporary(expr),
        }
    }

    /// Evaluates `expr`, and gives its value a slot, whose position it returns.
    pub fn temporary(&mut self, expr: &mut Expr) -> Option<usize> {
        self.value(expr);
        let must_stay = match bare(expr) {
            Expr::Lit(_)
            | Expr::Reference(_)
            | Expr::RawAddr(_)
            | Expr::Cast(_)
            | Expr::Range(_) => return None,
            // It may be a place.
            Expr::Macro(inner) => !is_among(&last_name(&inner.mac.path), "vec format"),
            // A borrow of a constant lasts for ever, and `let` may extend one in a constructor.
            _ => {
                self.is_in_macro || is_constant(expr) || self.is_in_let && extends_temporaries(expr)
            }
        };
        let witness = self.push(None, span_of(expr), None);
        let at = self.state.slots.len() - 1;
        if must_stay {
            let slot = &mut self.state.slots[at];
            slot.whole.copy = Some(code!(#expr));
            slot.left = vec![slot.whole.clone()];
        } else if let Some(witness) = witness {
            let look = emit::dead(&self.rt, code!(#witness.is(&__tco_value);));
            *expr = emit::passing(replace(expr, Expr::PLACEHOLDER), look);
        }
        Some(at)
    }

    /// Each operand waits for the later ones, in which there may be a tail call.
    fn operands<'e>(&mut self, operands: impl IntoIterator<Item = &'e mut Expr>) {
        let mut waiting = Vec::new();
        for operand in operands {
            if let Some(slot) = variable_in(operand).and_then(|name| self.state.find(name)) {
                let moved = Slot {
                    name: None,
                    left: take(&mut slot.left),
                    pointers: Vec::new(),
                    ..slot.clone()
                };
                waiting.push(self.state.slots.len());
                self.state.slots.push(moved);
            } else if is_place(operand) {
                self.value(operand);
            } else {
                waiting.extend(self.temporary(operand));
            }
        }
        waiting.into_iter().rev().for_each(|at| _ = self.state.slots.remove(at));
    }

    fn call(&mut self, call: &mut Expr) {
        let site = Key::of(call).and_then(|key| Some((key, *self.demands.get(&key)?)));
        let before = self.findings.witnesses.len();
        let is_constructor = matches!(call, Expr::Call(call) if is_constructor(&call.func));
        let uses_up_pointers = super::pointer::uses_up_pointers(call);
        let (head, arguments) = match call {
            Expr::Call(call) => (&mut call.func, &mut call.args),
            Expr::MethodCall(call) => (&mut call.receiver, &mut call.args),
            _ => return,
        };
        match site {
            Some((_, Demand { receiver: Receiver::Moved, .. })) => self.operands([&mut **head]),
            Some((_, Demand { receiver: Receiver::KeptBorrowed, .. })) => {
                let at = if is_place(head) {
                    self.place(head);
                    variable_in(head).and_then(|name| self.state.position_of(name))
                } else {
                    self.temporary(head)
                };
                at.into_iter().for_each(|at| {
                    let whole = self.state.slots[at]
                        .left
                        .iter_mut()
                        .filter(|held| held.test == Test::NeedsDrop);
                    whole.for_each(|held| held.test = Test::NeedsDropIfDereferenced);
                });
            }
            _ if is_constructor => {}
            _ => self.place(head),
        }
        let between = self.findings.witnesses.len();
        if uses_up_pointers {
            self.using_up_pointers(|this| this.operands(arguments));
        } else {
            self.operands(arguments);
            self.pointer_in_call(call);
        }

        let Some((key, demand)) = site else { return };
        let mut held = self.lent_by(call);
        if !demand.may_drop_early {
            for (at, slot) in self.state.slots.iter().enumerate() {
                held.extend(
                    slot.left.iter().chain(&slot.pointers).map(|held| self.as_seen_after(at, held)),
                );
            }
        }
        let in_arguments = self.findings.witnesses.split_off(between);
        let in_receiver = self.findings.witnesses.split_off(before);
        self.findings.sites.insert(key, AtSite { held, in_receiver, in_arguments });
    }

    /// A copy of an expression has no meaning once a later variable hides a name in it.
    fn as_seen_after(&self, at: usize, held: &Held) -> Held {
        let mut later = self.state.slots[at + 1..].iter().filter_map(|slot| slot.name.as_ref());
        let is_lost =
            held.copy.as_ref().is_some_and(|copy| later.any(|name| names_in(copy).contains(name)));
        if is_lost {
            Held { test: Test::Unknown, copy: None, ..held.clone() }
        } else {
            held.clone()
        }
    }

    /// These standard macros leave their arguments' temporaries to the statement around them.
    pub fn expression_macro(&mut self, mac: &Macro) {
        self.mac(mac);
        let name = last_name(&mac.path);
        let arguments = is_among(&name, "vec try dbg matches pin format_args write writeln")
            .then(|| macro_arguments(mac));
        let arguments = arguments.flatten().into_iter().flatten().take(if name == "matches" {
            1
        } else {
            usize::MAX
        });
        let was_in_macro = replace(&mut self.is_in_macro, true);
        for (mut argument, _) in arguments {
            match &mut argument {
                Expr::Assign(named) => self.place(&mut named.right),
                _ if is_among(&name, "vec try") => self.value(&mut argument),
                _ => self.place(&mut argument),
            }
        }
        self.is_in_macro = was_in_macro;
    }

    /// A `for` loop keeps the iterator that it makes of `expr`, and an item, whose slot this returns.
    pub fn iterator(&mut self, expr: &mut Expr) -> Option<usize> {
        self.value(expr);
        if matches!(bare(expr), Expr::Range(_)) {
            return None;
        }
        let [iterator, item] = [(); 2].map(|()| self.push(None, span_of(expr), None).into_iter());
        if iterator.len() + item.len() > 0 {
            let rt = &self.rt;
            let look = code! {
                let __tco_items = #rt::Witness::of(&__tco_value);
                let mut __tco_value = #rt::IntoIterator::into_iter(__tco_value);
                // The iterator of an array has a destructor, which drops only its items.
                #(#iterator.equals(__tco_items.shape().is_storage().either(__tco_items, #rt::Witness::of(&__tco_value)));)*
                #(#item.is(&#rt::Iterator::next(&mut __tco_value).unwrap());)*
            };
            *expr = emit::passing(replace(expr, Expr::PLACEHOLDER), emit::dead(rt, look));
        }
        Some(self.state.slots.len() - 1)
    }
}

/// Where to point for a value, without printing all of it.
fn span_of(expr: &Expr) -> Span {
    match bare(expr) {
        Expr::MethodCall(call) => call.method.span(),
        Expr::Call(call) => call.func.span(),
        Expr::Try(inner) => span_of(&inner.expr),
        Expr::Binary(binary) => binary.op.span(),
        Expr::Match(choice) => choice.match_token.span,
        Expr::If(branch) => branch.if_token.span,
        Expr::Block(inner) => inner.block.brace_token.span.open(),
        other => other.span(),
    }
}

pub fn is_constructor(callee: &Expr) -> bool {
    matches!(bare(callee), Expr::Path(callee) if is_capitalised(&last_name(&callee.path)))
}

fn is_standard_variant(callee: &Expr) -> bool {
    variable_in(callee).is_some_and(|name| is_among(&name_of(name), "Some Ok Err"))
}

/// A unit struct or a variant. A name that is all in capitals is taken for a `static`.
fn is_unit_value(path: &Path) -> bool {
    let name = last_name(path);
    is_capitalised(&name) && name.contains(char::is_lowercase) && name != "None"
}

fn is_constant(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Lit(_) | Expr::Const(_) => true,
        Expr::Path(_) => is_constructor(expr),
        Expr::Call(call) => is_constructor(&call.func) && call.args.iter().all(is_constant),
        Expr::Struct(value) => value.fields.iter().all(|field| is_constant(&field.expr)),
        Expr::Tuple(ExprTuple { elems, .. }) | Expr::Array(syn::ExprArray { elems, .. }) => {
            elems.iter().all(is_constant)
        }
        Expr::Binary(binary) => is_constant(&binary.left) && is_constant(&binary.right),
        Expr::Reference(syn::ExprReference { expr, .. })
        | Expr::Unary(syn::ExprUnary { expr, .. })
        | Expr::Cast(syn::ExprCast { expr, .. })
        | Expr::Repeat(syn::ExprRepeat { expr, .. }) => is_constant(expr),
        _ => false,
    }
}

/// The variables that a `move` closure is sure to take whole.
#[derive(Default)]
struct Captures {
    used: Vec<Ident>,
    bound: Vec<Ident>,
}

impl Visit<'_> for Captures {
    fn visit_expr(&mut self, expr: &Expr) {
        let operands: Vec<&Expr> = match expr {
            Expr::Call(call) => call.args.iter().chain([&*call.func]).collect(),
            Expr::MethodCall(call) => call.args.iter().chain([&*call.receiver]).collect(),
            Expr::Binary(binary) => vec![&binary.left, &binary.right],
            Expr::Reference(reference) => vec![&reference.expr],
            Expr::Closure(closure) => vec![&closure.body],
            _ => Vec::new(),
        };
        self.used.extend(operands.into_iter().filter_map(variable_in).cloned());
        visit::visit_expr(self, expr);
    }

    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        self.bound.push(pattern.ident.clone());
        visit::visit_pat_ident(self, pattern);
    }
}
