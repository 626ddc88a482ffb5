//! Finds every call in a body, with its position and what its name refers to.
//!
//! The same traversal runs twice: once to list the calls, and once to rewrite them by number.

mod call;
mod macros;

use proc_macro2::{Ident, Span};
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Block, Error, Expr, ExprMacro, FnArg, Label, Macro, Pat, Path, Stmt};

pub use self::call::{Call, Callee, Position, AS_VALUE};
use self::macros::is_marker;
use crate::model::Function;
use crate::scope::{Binding, Scope};
use crate::syntax::{bare, last_name, variable};

#[derive(Default)]
pub struct Survey {
    pub calls: Vec<Call>,
    /// Whether `?` or a macro may return from the function.
    pub hides_return: bool,
    pub errors: Vec<Error>,
}

pub fn survey(function: &Function) -> Survey {
    match function.body.clone() {
        Some(mut body) => rewrite(function, &mut body, &mut Unchanged),
        None => Survey::default(),
    }
}

pub trait Rewriter {
    /// Sees the call numbered `index` before the calls inside it are rewritten.
    fn enter(&mut self, _index: usize, _call: &Expr) {}

    /// May replace the call, after the calls inside it.
    fn leave(&mut self, _index: usize, _call: &mut Expr) {}

    /// May replace a `return` expression of the function itself.
    fn leave_return(&mut self, _expr: &mut Expr) {}
}

struct Unchanged;

impl Rewriter for Unchanged {}

pub fn rewrite(function: &Function, body: &mut Block, rewriter: &mut dyn Rewriter) -> Survey {
    let mut scanner = Scanner {
        function,
        rewriter,
        survey: Survey::default(),
        scope: Scope::default(),
        targets: Vec::new(),
        inner: Position::Inner,
        in_unsafe: function.is_unsafe(),
        in_tokens: false,
    };
    for input in &function.sig().inputs {
        if let FnArg::Typed(typed) = input {
            scanner.scope.bind_pattern(&typed.pat);
        }
    }
    if let Some(name) = &function.self_name {
        scanner.scope.bind(name, Binding::Variable);
    }
    scanner.block(body, Position::Tail);
    scanner.survey
}

/// A loop or labelled block, with the position of a value that breaks out of it.
struct BreakTarget {
    label: Option<Ident>,
    is_loop: bool,
    position: Position,
}

struct Scanner<'a> {
    function: &'a Function,
    rewriter: &'a mut dyn Rewriter,
    survey: Survey,
    scope: Scope,
    targets: Vec<BreakTarget>,
    /// The position of an operand here.
    inner: Position,
    in_unsafe: bool,
    in_tokens: bool,
}

impl Scanner<'_> {
    fn scoped(&mut self, visit: impl FnOnce(&mut Self)) {
        let (depth, targets) = (self.scope.depth(), self.targets.len());
        let surroundings = (self.inner, self.in_unsafe, self.in_tokens);
        visit(self);
        self.scope.unwind(depth);
        self.targets.truncate(targets);
        (self.inner, self.in_unsafe, self.in_tokens) = surroundings;
    }

    fn push_target(&mut self, label: Option<&Label>, is_loop: bool, position: Position) {
        let label = label.map(|label| label.name.ident.clone());
        self.targets.push(BreakTarget { label, is_loop, position });
    }

    /// The position of an expression that `return` or `break` would give `position`.
    fn jumped_to(&self, position: Position) -> Position {
        match self.inner {
            Position::Inner => position,
            elsewhere => elsewhere,
        }
    }

    fn block(&mut self, block: &mut Block, position: Position) {
        let last = block.stmts.iter().rposition(|stmt| !matches!(stmt, Stmt::Item(_)));
        self.scoped(|this| {
            this.scope.bind_items(&block.stmts);
            for (index, statement) in block.stmts.iter_mut().enumerate() {
                this.statement(statement, if Some(index) == last { position } else { this.inner });
            }
        });
    }

    fn statement(&mut self, statement: &mut Stmt, position: Position) {
        match statement {
            Stmt::Item(syn::Item::Macro(definition)) => self.definition(&definition.mac),
            Stmt::Item(_) => {}
            Stmt::Local(local) => {
                if let Some(init) = &mut local.init {
                    self.visit_local_init_mut(init);
                }
                self.scope.bind_pattern(&local.pat);
            }
            Stmt::Macro(stmt) if is_marker(&stmt.mac) => {
                let (attrs, mac) = (stmt.attrs.clone(), stmt.mac.clone());
                *statement = Stmt::Expr(Expr::Macro(ExprMacro { attrs, mac }), stmt.semi_token);
                self.statement(statement, position);
            }
            Stmt::Macro(stmt) => {
                self.visit_macro_mut(&mut stmt.mac);
                self.scope.bind_macro(&stmt.mac);
            }
            Stmt::Expr(expr, None) => self.expr(expr, position),
            Stmt::Expr(expr, Some(_)) if position.is_tail() => {
                self.expr(expr, Position::LastStatement);
            }
            Stmt::Expr(expr, Some(_)) => self.visit_expr_mut(expr),
        }
    }

    fn expr(&mut self, expr: &mut Expr, position: Position) {
        match expr {
            Expr::Call(_) | Expr::MethodCall(_) if self.function.is_async() => {
                self.call(expr, self.inner, None);
            }
            Expr::Call(_) | Expr::MethodCall(_) => self.call(expr, position, None),
            Expr::Await(awaited) if position.is_tail() && is_call(&awaited.base) => {
                self.call(expr, position, None);
            }
            Expr::Macro(mac) if is_marker(&mac.mac) => self.marked_call(expr, position),
            Expr::Path(_) => self.mention(expr),
            Expr::Paren(inner) => self.expr(&mut inner.expr, position),
            Expr::Group(inner) => self.expr(&mut inner.expr, position),
            Expr::Binary(binary) if matches!(binary.op, BinOp::And(_) | BinOp::Or(_)) => {
                self.visit_expr_mut(&mut binary.left);
                // Where a statement drops the `bool`, the callee cannot have the caller's type.
                let right = if position == Position::Tail { position } else { self.inner };
                self.expr(&mut binary.right, right);
            }
            Expr::Return(returned) => {
                if let Some(value) = &mut returned.expr {
                    self.expr(value, self.jumped_to(Position::Tail));
                }
                if self.inner == Position::Inner {
                    self.rewriter.leave_return(expr);
                }
            }
            Expr::Break(jump) => {
                let target = self.targets.iter().rev().find(|target| match &jump.label {
                    Some(label) => target.label.as_ref() == Some(&label.ident),
                    None => target.is_loop,
                });
                let position = target.map_or(self.inner, |target| self.jumped_to(target.position));
                if let Some(value) = &mut jump.expr {
                    self.expr(value, position);
                }
            }
            Expr::Try(_) => {
                self.survey.hides_return |= self.inner != Position::InClosure;
                visit_mut::visit_expr_mut(self, expr);
            }
            Expr::Let(binding) => {
                self.visit_expr_mut(&mut binding.expr);
                self.scope.bind_pattern(&binding.pat);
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
            Expr::Unsafe(block) => {
                self.in_unsafe = true;
                self.block(&mut block.block, position);
            }
            Expr::If(branch) => {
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
                self.block(&mut repeat.body, self.inner);
            }
            Expr::While(repeat) => {
                self.push_target(repeat.label.as_ref(), true, self.inner);
                self.visit_expr_mut(&mut repeat.cond);
                self.block(&mut repeat.body, self.inner);
            }
            Expr::ForLoop(repeat) => {
                self.visit_expr_mut(&mut repeat.expr);
                self.scope.bind_pattern(&repeat.pat);
                self.push_target(repeat.label.as_ref(), true, self.inner);
                self.block(&mut repeat.body, self.inner);
            }
            Expr::Closure(closure) => {
                self.inner = Position::InClosure;
                closure.inputs.iter().for_each(|input| self.scope.bind_pattern(input));
                self.visit_expr_mut(&mut closure.body);
            }
            Expr::Async(_) | Expr::Const(_) => {
                self.inner = Position::InClosure;
                visit_mut::visit_expr_mut(self, expr);
            }
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }

    /// `expr` is a call, or a call that is awaited.
    fn call(&mut self, expr: &mut Expr, position: Position, marker: Option<Path>) {
        let call = unawaited(expr);
        let is_self = |expr: &Expr| {
            variable(expr).is_some() && variable(expr) == self.function.self_name.as_ref()
        };
        let (callee, arity, on_self, last) = match &*call {
            Expr::Call(call) => {
                let on_self = call.args.first().is_some_and(is_self);
                (self.callee(&call.func), call.args.len(), on_self, call.paren_token.span.close())
            }
            Expr::MethodCall(call) => {
                let (name, turbofish) = (call.method.clone(), call.turbofish.clone());
                let callee = Callee::Method { name, turbofish };
                (
                    callee,
                    call.args.len() + 1,
                    is_self(&call.receiver),
                    call.paren_token.span.close(),
                )
            }
            _ => return,
        };
        let index = self.survey.calls.len();
        self.survey.calls.push(Call {
            ends: (first_span(call), last),
            in_unsafe: self.in_unsafe,
            is_in_tokens: self.in_tokens,
            callee,
            arity,
            on_self,
            position,
            marker,
        });
        self.rewriter.enter(index, call);
        match call {
            Expr::Call(call) if matches!(bare(&call.func), Expr::Path(_)) => {
                call.args.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
            }
            _ => visit_mut::visit_expr_mut(self, call),
        }
        self.rewriter.leave(index, expr);
    }

    fn mention(&mut self, path: &Expr) {
        let callee = self.callee(path);
        if matches!(callee, Callee::Path(_, Binding::Outer)) {
            self.survey.calls.push(Call {
                callee,
                arity: AS_VALUE,
                is_in_tokens: self.in_tokens,
                on_self: false,
                position: Position::InClosure,
                marker: None,
                in_unsafe: self.in_unsafe,
                ends: (path.span(), path.span()),
            });
        }
    }

    fn callee(&self, func: &Expr) -> Callee {
        let Expr::Path(path) = bare(func) else {
            return Callee::Value;
        };
        let is_one_name = path.qself.is_none()
            && path.path.leading_colon.is_none()
            && path.path.segments.len() == 1;
        let binding = match is_one_name {
            true => self.scope.lookup(&last_name(&path.path)),
            false => Binding::Outer,
        };
        Callee::Path(path.clone(), binding)
    }
}

impl VisitMut for Scanner<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        self.expr(expr, self.inner);
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        self.block(block, self.inner);
    }

    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}

    fn visit_type_mut(&mut self, _: &mut syn::Type) {}

    fn visit_macro_mut(&mut self, mac: &mut Macro) {
        self.invocation(mac);
    }
}

fn is_call(expr: &Expr) -> bool {
    matches!(bare(expr), Expr::Call(_) | Expr::MethodCall(_))
}

/// The call in `call` or `call.await`, without parentheses.
pub fn unawaited(expr: &mut Expr) -> &mut Expr {
    match expr {
        Expr::Await(inner) => unawaited(&mut inner.base),
        Expr::Paren(inner) => unawaited(&mut inner.expr),
        Expr::Group(inner) => unawaited(&mut inner.expr),
        _ => expr,
    }
}

/// Where a call starts. Printing all of it for its span would be quadratic in a method chain.
fn first_span(expr: &Expr) -> Span {
    match expr {
        Expr::Call(call) => first_span(&call.func),
        Expr::MethodCall(call) => first_span(&call.receiver),
        _ => expr.span(),
    }
}
