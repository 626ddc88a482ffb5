//! Walks a tagged body, and replaces each call and `return` as the plan says.

use std::mem::replace;

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned, ToTokens};
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Block, Expr, ExprBreak, ExprMacro, Macro, StmtMacro, Token};

use super::call::{self, CallWriter, Needs, Operands};
use super::signature::FunctionWriter;
use super::writer::code;
use crate::input::syntax::{bare, last_name, mentions};
use crate::scan::{take_tag, Call};

pub fn body(f: &FunctionWriter, mut block: Block, needs: &mut Needs) -> Block {
    Rewriter { f, needs, is_in_dead_copy: false, rewritten: 0 }.visit_block_mut(&mut block);
    block
}

struct Rewriter<'a> {
    f: &'a FunctionWriter<'a>,
    needs: &'a mut Needs,
    /// Calls stay as they are in a copy that only supplies a type.
    is_in_dead_copy: bool,
    /// The number of calls that have changed so far.
    rewritten: usize,
}

impl VisitMut for Rewriter<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let tag = match expr {
            Expr::Call(call) => take_tag(&mut call.attrs),
            Expr::MethodCall(call) => take_tag(&mut call.attrs),
            Expr::Return(returned) => take_tag(&mut returned.attrs),
            _ => None,
        };
        // A forged tag has been reported, and may have any number.
        let index = tag.filter(|&index| self.f.plan.sites.get(index).is_some());
        match (index, &mut *expr) {
            (_, Expr::Return(returned)) if tag.is_some() && self.f.layout().returns_done() => {
                visit_mut::visit_expr_return_mut(self, returned);
                let span = returned.return_token.span;
                let (attrs, label) =
                    (returned.attrs.clone(), Some(self.f.w.at(span).names.returning));
                *expr = Expr::Break(ExprBreak {
                    attrs,
                    break_token: Token![break](span),
                    label,
                    expr: returned.expr.take(),
                });
            }
            (Some(index), Expr::Call(_) | Expr::MethodCall(_)) => self.call(index, expr),
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }

    fn visit_expr_macro_mut(&mut self, invocation: &mut ExprMacro) {
        self.macro_arguments(&mut invocation.attrs, &mut invocation.mac);
    }

    fn visit_stmt_macro_mut(&mut self, invocation: &mut StmtMacro) {
        self.macro_arguments(&mut invocation.attrs, &mut invocation.mac);
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}

impl Rewriter<'_> {
    /// A macro keeps its own tokens unless a call in them changes.
    fn macro_arguments(&mut self, attrs: &mut Vec<Attribute>, mac: &mut Macro) {
        let Some(mut arguments) =
            take_tag(attrs).and_then(|index| self.f.survey.macros.get(index).cloned())
        else {
            return;
        };
        let before = self.rewritten;
        arguments.iter_mut().for_each(|(argument, _)| self.visit_expr_mut(argument));
        if self.rewritten > before {
            mac.tokens = arguments
                .iter()
                .map(|(argument, separator)| quote!(#argument #separator))
                .collect();
        }
    }

    fn call(&mut self, index: usize, expr: &mut Expr) {
        let (f, call, site) = (self.f, &self.f.survey.calls[index], &self.f.plan.sites[index]);
        if self.is_in_dead_copy || site.is_untouched() && !call.is_marked() {
            visit_mut::visit_expr_mut(self, expr);
            if call.awaited.is_some() {
                *expr = Expr::Verbatim(call::awaited(call, expr.to_token_stream()));
            }
            return;
        }
        self.rewritten += 1;
        let Some((attrs, head, arguments)) = call::take_apart(expr) else {
            return;
        };
        let writer = f.w.at(call.ends.0);
        let site = if call.is_in_macro {
            self.sealed(index, &head, &arguments)
        } else {
            let mut operands: Vec<_> = std::iter::once(head).chain(arguments).collect();
            let bound = if site.binds_operands { bindable(call, &operands) } else { Vec::new() };
            let bind = |number: usize| {
                let variable = writer.names.numbered("operand", number).into_token_stream();
                let operand = replace(&mut operands[number], Expr::Verbatim(variable.clone()));
                (variable, self.rewritten(&operand))
            };
            let (variables, values): (Vec<_>, Vec<_>) = bound.into_iter().map(bind).unzip();
            let copies = (0..site.copies()).map(|_| self.operands(index, &operands)).collect();
            let site =
                CallWriter { w: writer.clone(), call, site, caller: Some(f), needs: self.needs }
                    .site(copies);
            if values.is_empty() {
                site
            } else {
                code!(writer=> (match (#(#values,)*) { (#(mut #variables,)*) => #site }))
            }
        };
        *expr = Expr::Verbatim(quote!(#(#attrs)* #site));
    }

    fn rewritten(&mut self, operand: &Expr) -> TokenStream {
        let mut operand = operand.clone();
        self.visit_expr_mut(&mut operand);
        operand.into_token_stream()
    }

    fn operands(&mut self, index: usize, operands: &[Expr]) -> Operands {
        let was_in_dead_copy = replace(&mut self.is_in_dead_copy, true);
        let dead_head = if self.f.survey.calls[index].is_method() {
            self.rewritten(&operands[0])
        } else {
            TokenStream::new()
        };
        self.is_in_dead_copy = was_in_dead_copy;
        let head = self.rewritten(&operands[0]);
        Operands {
            head,
            dead_head,
            arguments: operands[1..].iter().map(|argument| self.rewritten(argument)).collect(),
        }
    }

    /// A user's macro must not see generated code, which it could take apart. So the call becomes a
    /// local macro of its operands, and that is as safe to move or repeat as the call itself.
    fn sealed(&mut self, index: usize, head: &Expr, arguments: &[Expr]) -> TokenStream {
        let (f, call, site) = (self.f, &self.f.survey.calls[index], &self.f.plan.sites[index]);
        let w = f.w.at(call.ends.0);
        let parameters: Vec<_> =
            w.parameters(0..arguments.len() + 1).iter().map(|name| code!(w=> $#name)).collect();
        let operands = Operands {
            head: parameters[0].clone(),
            dead_head: parameters[0].clone(),
            arguments: parameters[1..].to_vec(),
        };
        let values: Vec<_> =
            std::iter::once(head).chain(arguments).map(|operand| self.rewritten(operand)).collect();
        let expansion = CallWriter { w: w.clone(), call, site, caller: Some(f), needs: self.needs }
            .site(vec![operands; site.copies()]);

        let (mut name, span) = (
            w.names.numbered("site", self.needs.fresh_number()),
            Span::call_site().located_at(call.ends.0),
        );
        name.set_span(span);
        self.needs.local_macros.extend(code! {w=>
            #[allow(unused_macros)]
            macro_rules! #name { (#(#parameters:expr),*) => { #expansion }; }
        });
        quote_spanned!(span=> #name!(#((#values)),*))
    }
}

/// The numbers of the operands that can be evaluated ahead of the call. The callee or the receiver is
/// number 0. This prints operands, so asking it of every call in the scan would be quadratic in a nest.
fn bindable(call: &Call, operands: &[Expr]) -> Vec<usize> {
    let is_place = call.receiver().is_none_or(|receiver| !receiver.is_computed);
    let numbers = usize::from(is_place)..operands.len();
    numbers.filter(|&at| must_bind(&operands[at], &operands[at + 1..])).collect()
}

/// A path or a closure stays in the call, to reborrow or to infer, unless a `later` operand could
/// change the value that it takes.
fn must_bind(operand: &Expr, later: &[Expr]) -> bool {
    let is_evaluated = |operand: &&Expr| !matches!(bare(operand), Expr::Path(_) | Expr::Closure(_));
    let mut later = later.iter().filter(is_evaluated);
    match bare(operand) {
        Expr::Path(path) => later.any(|other| mentions(other, &last_name(&path.path))),
        Expr::Closure(closure) => closure.capture.is_some() && later.next().is_some(),
        _ => true,
    }
}
