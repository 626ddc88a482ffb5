//! Walks a body, carrying the position of each expression down to the calls in it.

use proc_macro2::{Ident, Span, TokenTree};
use quote::quote;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{
    Attribute, BinOp, Block, Error, Expr, ExprMacro, FnArg, Label, Local, Macro, Pat, Path, Stmt,
    Type,
};

use super::call::{Awaited, Call, Callee, Position, Receiver, AS_VALUE};
use super::macros::{self, is_call};
use super::pointers::{self, Origin};
use super::scope::{Binding, Scope};
use super::survey::{tag, MacroUse, Survey};
use super::temporaries::may_make_temporary;
use crate::input::function::Function;
use crate::input::options::NonTail;
use crate::input::syntax::{
    any_token, bare, bare_type, is_transparent_macro, last_name, macro_arguments, name_of, variable,
};

const ONE_CALL: &str =
    "`tail!` takes one call, as in `tail!(handler(vm))` or `tail!(next.step(input))`";

pub fn survey(function: &Function, errors: &mut Vec<Error>) -> Survey {
    let Some(mut body) = function.source.body.clone() else {
        return Survey::default();
    };
    let mut scanner = Scanner::new(Some(function), errors);
    for input in &function.sig().inputs {
        match input {
            FnArg::Typed(typed) => scanner.scope.bind_parameter(&typed.pat),
            FnArg::Receiver(receiver) => {
                scanner.scope.bind(&receiver.self_token.into(), Binding::Variable)
            }
        }
    }
    scanner.parameters = scanner.scope.names().collect();
    scanner.block(&mut body, Position::Tail);
    Survey { body: Some(body), ..scanner.survey }
}

/// The call of a `tail!` in a macro, which knows nothing of the function around it.
pub fn marked_call(written: &Expr) -> syn::Result<(Call, Expr)> {
    let expr = bare(written).clone();
    let call = Scanner::new(None, &mut Vec::new()).describe(&expr, Position::Tail);
    Ok((call.ok_or_else(|| Error::new_spanned(written, ONE_CALL))?, expr))
}

/// A loop or labelled block, with the position of a value that breaks out of it.
struct BreakTarget {
    label: Option<Ident>,
    is_loop: bool,
    position: Position,
}

/// What holds for everything inside an expression.
#[derive(Clone, Copy)]
struct Surroundings {
    /// The position of an operand here.
    operand: Position,
    parent: Option<usize>,
    in_macro: bool,
    in_tokens: bool,
    may_hide_items: bool,
    /// Whether a temporary here is dropped after some local, as in a block's value before edition 2024.
    outlives_locals: bool,
}

struct Scanner<'a> {
    function: Option<&'a Function>,
    parameters: Vec<String>,
    errors: &'a mut Vec<Error>,
    survey: Survey,
    scope: Scope,
    targets: Vec<BreakTarget>,
    here: Surroundings,
}

/// Positions: which expressions hand theirs on.
impl<'a> Scanner<'a> {
    fn new(function: Option<&'a Function>, errors: &'a mut Vec<Error>) -> Self {
        let here = Surroundings {
            operand: Position::Inner,
            parent: None,
            in_macro: false,
            in_tokens: false,
            may_hide_items: false,
            outlives_locals: false,
        };
        let (parameters, survey, scope, targets) = Default::default();
        Scanner { function, errors, here, parameters, survey, scope, targets }
    }

    fn scoped(&mut self, visit: impl FnOnce(&mut Self)) {
        let (depth, targets, here) = (self.scope.depth(), self.targets.len(), self.here);
        visit(self);
        self.scope.unwind(depth);
        self.targets.truncate(targets);
        self.here = here;
    }

    fn push_target(&mut self, label: Option<&Label>, is_loop: bool, position: Position) {
        let label = label.map(|label| label.name.ident.clone());
        self.targets.push(BreakTarget { label, is_loop, position });
    }

    /// The position of an expression that `return` or `break` would give `position`.
    fn jumped_to(&self, position: Position) -> Position {
        match self.here.operand {
            Position::Inner => position,
            elsewhere => elsewhere,
        }
    }

    fn block(&mut self, block: &mut Block, position: Position) {
        let last = block.stmts.iter().rposition(|stmt| !matches!(stmt, Stmt::Item(_)));
        self.scoped(|this| {
            this.scope.bind_items(&block.stmts);
            this.here.may_hide_items |= block.stmts.iter().any(macros::may_define_items);
            let has_locals =
                block.stmts.iter().any(|stmt| matches!(stmt, Stmt::Local(_) | Stmt::Macro(_)));
            let outlives_locals = this.here.outlives_locals || has_locals;
            for (index, statement) in block.stmts.iter_mut().enumerate() {
                this.here.outlives_locals = outlives_locals
                    && Some(index) == last
                    && matches!(statement, Stmt::Expr(_, None));
                this.statement(
                    statement,
                    if Some(index) == last { position } else { this.here.operand },
                );
            }
        });
    }

    fn statement(&mut self, statement: &mut Stmt, position: Position) {
        match statement {
            Stmt::Item(syn::Item::Macro(definition)) => self.macro_definition(&definition.mac),
            Stmt::Item(_) => {}
            Stmt::Local(local) => self.local(local),
            Stmt::Macro(stmt) if macros::is_tail(&stmt.mac) => {
                let (attrs, mac) = (stmt.attrs.clone(), stmt.mac.clone());
                *statement = Stmt::Expr(Expr::Macro(ExprMacro { attrs, mac }), stmt.semi_token);
                self.statement(statement, position);
            }
            Stmt::Macro(stmt) => {
                self.macro_call(&mut stmt.attrs, &stmt.mac, position);
                self.scope.bind_macro(&stmt.mac);
            }
            Stmt::Expr(expr, None) => self.expr(expr, position),
            Stmt::Expr(expr, Some(_)) if position.is_tail() => {
                self.expr(expr, Position::LastStatement)
            }
            Stmt::Expr(expr, Some(_)) => self.visit_expr_mut(expr),
        }
    }

    fn expr(&mut self, expr: &mut Expr, position: Position) {
        match expr {
            Expr::Call(_) | Expr::MethodCall(_) if self.is_async() => {
                self.call(expr, self.here.operand, None)
            }
            Expr::Call(_) | Expr::MethodCall(_) => self.call(expr, position, None),
            Expr::Await(awaited) if position.is_tail() && is_call(&awaited.base) => {
                self.call(expr, position, None)
            }
            Expr::Macro(mac) if macros::is_tail(&mac.mac) => self.tail_macro(expr, position),
            Expr::Macro(mac) => self.macro_call(&mut mac.attrs, &mac.mac, position),
            Expr::Path(_) => self.mention(expr),
            Expr::Paren(inner) => self.expr(&mut inner.expr, position),
            Expr::Group(inner) => self.expr(&mut inner.expr, position),
            Expr::Binary(binary) if matches!(binary.op, BinOp::And(_) | BinOp::Or(_)) => {
                self.visit_expr_mut(&mut binary.left);
                // Where a statement drops the `bool`, the callee cannot have the caller's type.
                let right = if position == Position::Tail { position } else { self.here.operand };
                self.expr(&mut binary.right, right);
            }
            Expr::Return(returned) => {
                if let Some(value) = &mut returned.expr {
                    self.expr(value, self.jumped_to(Position::Tail));
                }
                if self.here.operand == Position::Inner {
                    tag(&mut returned.attrs, 0);
                }
            }
            Expr::Break(jump) => {
                let target = self.targets.iter().rev().find(|target| match &jump.label {
                    Some(label) => target.label.as_ref() == Some(&label.ident),
                    None => target.is_loop,
                });
                let position =
                    target.map_or(self.here.operand, |target| self.jumped_to(target.position));
                if let Some(value) = &mut jump.expr {
                    self.expr(value, position);
                }
            }
            Expr::Try(_) => {
                self.survey.hides_return |= self.here.operand != Position::InClosure;
                visit_mut::visit_expr_mut(self, expr);
            }
            Expr::Let(binding) => {
                self.visit_expr_mut(&mut binding.expr);
                self.scope.bind_pattern(&binding.pat);
            }
            Expr::Assign(assignment) => {
                if let Some(name) = variable(&assignment.left) {
                    self.scope.set_origin(name, self.origin(&assignment.right), self.scope.depth());
                }
                visit_mut::visit_expr_assign_mut(self, assignment);
            }
            _ => self.scoped(|this| this.scoping_expr(expr, position)),
        }
    }

    fn scoping_expr(&mut self, expr: &mut Expr, position: Position) {
        match expr {
            Expr::Block(block) => {
                self.push_target(block.label.as_ref(), false, position);
                self.block(&mut block.block, position);
            }
            Expr::Unsafe(block) => self.block(&mut block.block, position),
            Expr::If(branch) => {
                self.here.outlives_locals = false;
                self.scoped(|this| {
                    this.visit_expr_mut(&mut branch.cond);
                    this.block(&mut branch.then_branch, position);
                });
                if let Some((_, otherwise)) = &mut branch.else_branch {
                    self.expr(otherwise, position);
                }
            }
            Expr::Match(choice) => {
                self.visit_expr_mut(&mut choice.expr);
                self.here.outlives_locals = false;
                for arm in &mut choice.arms {
                    self.scoped(|this| {
                        this.scope.bind_pattern(&arm.pat);
                        if let Pat::Guard(guarded) = &mut arm.pat {
                            this.visit_expr_mut(&mut guarded.guard);
                        }
                        this.expr(&mut arm.body, position);
                    });
                }
            }
            Expr::Loop(repeat) => {
                self.push_target(repeat.label.as_ref(), true, position);
                self.visit_block_mut(&mut repeat.body);
            }
            Expr::While(repeat) => {
                self.push_target(repeat.label.as_ref(), true, self.here.operand);
                self.visit_expr_mut(&mut repeat.cond);
                self.visit_block_mut(&mut repeat.body);
            }
            Expr::ForLoop(repeat) => {
                self.visit_expr_mut(&mut repeat.expr);
                self.scope.bind_pattern(&repeat.pat);
                self.push_target(repeat.label.as_ref(), true, self.here.operand);
                self.visit_block_mut(&mut repeat.body);
            }
            Expr::Closure(closure) => {
                self.here.operand = Position::InClosure;
                closure.inputs.iter().for_each(|input| self.scope.bind_pattern(input));
                self.visit_expr_mut(&mut closure.body);
            }
            Expr::Async(_) | Expr::Const(_) => {
                self.here.operand = Position::InClosure;
                visit_mut::visit_expr_mut(self, expr);
            }
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }

    fn local(&mut self, local: &mut Local) {
        let origin = local.init.as_ref().and_then(|init| self.origin(&init.expr));
        let depth = self.scope.depth();
        if let Some(init) = &mut local.init {
            self.visit_local_init_mut(init);
        }
        self.scope.bind_pattern(&local.pat);
        let (pattern, is_raw) = match &local.pat {
            Pat::Type(typed) => (&*typed.pat, matches!(bare_type(&typed.ty), Type::Ptr(_))),
            pattern => (pattern, false),
        };
        if let (Pat::Ident(name), Some(origin)) = (pattern, origin) {
            self.scope.set_origin(
                &name.ident,
                Some(Origin { is_raw: is_raw || origin.is_raw, ..origin }),
                depth,
            );
        }
    }

    fn origin(&self, value: &Expr) -> Option<Origin> {
        pointers::origin(value, &|name| self.scope.origin(name))
    }

    fn is_async(&self) -> bool {
        self.function.is_some_and(Function::is_async)
    }
}

/// Calls.
impl Scanner<'_> {
    /// `expr` is a call, or a call that is awaited.
    fn call(&mut self, expr: &mut Expr, position: Position, tail_macro: Option<Path>) {
        let awaited = self.take_await(expr, tail_macro.is_some());
        let Some(call) = self.describe(expr, position) else {
            return;
        };
        let index = self.survey.calls.len();
        self.survey.calls.push(Call { tail_macro, awaited, ..call });
        let outer = self.here.parent.replace(index);
        match expr {
            Expr::Call(call) => {
                match variable(&call.func) {
                    Some(name) => self.scope.mention(name),
                    None if matches!(bare(&call.func), Expr::Path(_)) => {}
                    None => self.visit_expr_mut(&mut call.func),
                }
                call.args.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
                tag(&mut call.attrs, index);
            }
            Expr::MethodCall(call) => {
                visit_mut::visit_expr_method_call_mut(self, call);
                tag(&mut call.attrs, index);
            }
            _ => {}
        }
        self.here.parent = outer;
        // An argument that mentions a guard has taken it.
        if position.is_tail() {
            self.survey.calls[index].guards = self.scope.guards();
        }
    }

    /// Replaces `call.await` or `Box::pin(call).await` with the call.
    fn take_await(&self, expr: &mut Expr, is_marked: bool) -> Option<Awaited> {
        let Expr::Await(awaited) = expr else {
            return None;
        };
        let (keyword, mut call, mut boxed) = (awaited.await_token.span, bare(&awaited.base), None);
        // Under `mixed`, the box is how a call is kept ordinary.
        let function = self
            .function
            .filter(|function| is_marked || function.options.non_tail != NonTail::Mixed);
        if let (Some((pin, inner)), Some(function)) = (box_pin(call), function) {
            let name =
                self.describe(inner, Position::Tail).and_then(|call| call.name().map(name_of));
            if name.as_ref() == Some(&function.name) {
                (call, boxed) = (inner, Some(pin.clone()));
            }
        }
        *expr = call.clone();
        Some(Awaited { keyword, boxed })
    }

    fn describe(&self, expr: &Expr, position: Position) -> Option<Call> {
        let (callee, first, arguments, parentheses) = match expr {
            Expr::Call(call) => {
                (self.callee(&call.func), call.args.first(), &call.args, call.paren_token)
            }
            Expr::MethodCall(call) => {
                let (name, turbofish, receiver) =
                    (call.method.clone(), call.turbofish.clone(), Receiver::of(call));
                (
                    Callee::Method { name, turbofish, receiver },
                    Some(&*call.receiver),
                    &call.args,
                    call.paren_token,
                )
            }
            _ => return None,
        };
        let (arguments, receivers): (Vec<_>, _) =
            (arguments.iter().collect(), usize::from(matches!(expr, Expr::MethodCall(_))));
        let ends = (first_span(expr), parentheses.span.close());
        Some(Call {
            on_self: first.and_then(variable).is_some_and(|name| name == "self"),
            lends: arguments.iter().any(|argument| matches!(bare(argument), Expr::Reference(_))),
            has_late_temporaries: position.is_tail()
                && self.here.outlives_locals
                && arguments.iter().any(|argument| may_make_temporary(argument)),
            pointers: match position.is_tail() {
                true => {
                    pointers::in_arguments(&arguments, receivers, &|name| self.scope.origin(name))
                }
                false => Vec::new(),
            },
            ..self.new_call(callee, arguments.len() + receivers, position, ends)
        })
    }

    fn new_call(
        &self,
        callee: Callee,
        arity: usize,
        position: Position,
        ends: (Span, Span),
    ) -> Call {
        Call {
            parent: self.here.parent,
            is_in_macro: self.here.in_macro,
            is_in_tokens: self.here.in_tokens,
            may_be_hidden: self.here.may_hide_items,
            ..Call::new(callee, arity, position, ends)
        }
    }

    fn mention(&mut self, path: &Expr) {
        variable(path).into_iter().for_each(|name| self.scope.mention(name));
        let callee = self.callee(path);
        if matches!(callee, Callee::Path(_, Binding::Outer)) {
            let call =
                self.new_call(callee, AS_VALUE, Position::InClosure, (path.span(), path.span()));
            self.survey.calls.push(call);
        }
    }

    fn callee(&self, func: &Expr) -> Callee {
        let Expr::Path(path) = bare(func) else {
            return Callee::Value;
        };
        let is_one_name = path.qself.is_none()
            && path.path.leading_colon.is_none()
            && path.path.segments.len() == 1;
        let binding = match (is_one_name, self.function) {
            (false, _) => Binding::Outer,
            (true, None) if path.path.is_ident("self") => Binding::Variable,
            (true, None) => Binding::MaybeVariable,
            (true, Some(_)) => self.scope.lookup(&last_name(&path.path)),
        };
        Callee::Path(path.clone(), binding)
    }
}

/// Macros.
impl Scanner<'_> {
    fn tail_macro(&mut self, expr: &mut Expr, position: Position) {
        let Expr::Macro(ExprMacro { mac, .. }) = expr else {
            return;
        };
        if position == Position::InMacro {
            // It is expanded where the outer macro puts it.
            return;
        }
        let call = match macro_arguments(mac).as_deref() {
            Some([(call, _)]) => Some(bare(call).clone()),
            _ => None,
        };
        let is_one_call = |call: &Expr| match call {
            Expr::Await(awaited) => is_call(&awaited.base),
            _ => is_call(call),
        };
        let problem = match call.filter(is_one_call) {
            Some(call) if position.is_tail() => {
                let path = mac.path.clone();
                *expr = call;
                return self.call(expr, position, Some(path));
            }
            Some(_) if position == Position::InClosure => {
                "`tail!` is in a closure or an async block, which is another function; remove `tail!`"
            }
            Some(_) => {
                "`tail!` is not in tail position, because the function goes on after this call; \
                 return the call's result as it is, or remove `tail!`"
            }
            None => ONE_CALL,
        };
        self.errors.push(Error::new_spanned(&mac, problem));
        (self.survey.hides_return, self.survey.has_misplaced_tail) = (true, true);
        let tokens = &mac.tokens;
        mac.tokens = quote!(@ordinary #tokens);
    }

    fn macro_call(&mut self, attrs: &mut Vec<Attribute>, mac: &Macro, position: Position) {
        let name = last_name(&mac.path);
        if name == "stringify" {
            return;
        }
        let (arguments, is_transparent) = (macro_arguments(mac), is_transparent_macro(&name));
        if self.here.operand != Position::InClosure {
            self.survey.hides_return |=
                !is_transparent || macros::may_return(&mac.tokens, arguments.is_some());
            if !is_transparent {
                let found = macros::use_of(mac, position.is_tail(), &self.parameters);
                self.survey.macro_use = self.survey.macro_use.max(found);
            }
        }
        self.scoped(|this| {
            this.here.in_macro = true;
            if this.here.operand == Position::Inner && !(is_transparent && arguments.is_some()) {
                this.here.operand = Position::InMacro;
            }
            let Some(mut arguments) = arguments else {
                return this.tokens(mac.tokens.clone());
            };
            arguments.iter_mut().for_each(|(expr, _)| this.visit_expr_mut(expr));
            tag(attrs, this.survey.macros.len());
            this.survey.macros.push(arguments);
        });
    }

    fn macro_definition(&mut self, rules: &Macro) {
        if macros::mentions_tail(&rules.tokens) {
            (self.survey.macro_use, self.survey.hides_return) = (MacroUse::Dispatch, true);
        }
        self.scoped(|this| {
            this.here.operand = this.jumped_to(Position::InMacro);
            this.tokens(macros::without_dollars(rules.tokens.clone()));
        });
    }

    /// Lists the calls in tokens that are not expressions.
    fn tokens(&mut self, tokens: proc_macro2::TokenStream) {
        self.here.in_tokens = true;
        any_token(&tokens, &mut |rest| {
            if let TokenTree::Ident(name) = &rest[0] {
                self.scope.mention(name);
            }
            false
        });
        macros::calls_in(tokens).iter_mut().for_each(|call| self.visit_expr_mut(call));
    }
}

impl VisitMut for Scanner<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        self.expr(expr, self.here.operand);
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        self.block(block, self.here.operand);
    }

    fn visit_attribute_mut(&mut self, _: &mut Attribute) {}

    fn visit_type_mut(&mut self, _: &mut Type) {}

    fn visit_generic_argument_mut(&mut self, _: &mut syn::GenericArgument) {}
}

/// The path and the argument of `Box::pin(argument)`.
fn box_pin(expr: &Expr) -> Option<(&Expr, &Expr)> {
    let Expr::Call(call) = expr else {
        return None;
    };
    let Expr::Path(path) = bare(&call.func) else {
        return None;
    };
    let names = path.path.segments.iter().rev().take(2).map(|segment| name_of(&segment.ident));
    (names.eq(["pin", "Box"]) && call.args.len() == 1).then(|| (&*call.func, bare(&call.args[0])))
}

/// Where a call starts. Printing all of it for its span would be quadratic in a method chain.
fn first_span(expr: &Expr) -> Span {
    match expr {
        Expr::Call(call) => first_span(&call.func),
        Expr::MethodCall(call) => first_span(&call.receiver),
        _ => expr.span(),
    }
}
