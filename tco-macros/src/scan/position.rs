//! The walk over a body, which reads as the definition of tail position.

use std::mem::replace;

use syn::visit_mut::{self, VisitMut};
use syn::{
    BinOp, Block, Error, Expr, ExprBinary, ExprBreak, ExprMacro, FnArg, Item, Label, Lifetime,
    Macro, Path, Stmt, StmtMacro, Type,
};

use super::call::{arguments_of, awaited_call, borrowed_in, root_of};
use super::scope::Scope;
use super::{Call, Dispatch, Key, Meaning, Position, Survey, Within};
use crate::input::function::Function;
use crate::input::options::Mode;
use crate::input::precedence;
use crate::syntax::{
    any_token, bare_mut, bare_type, has_punct, holder_of, is_punct, is_standard_macro,
    is_unknown_macro, last_name, macro_arguments, mentions, names_in,
};

const NOT_IN_TAIL: &str = "`tail!` is not in tail position; make it the last thing that the \
    function does, as in `return tail!(..)`, outside any closure or async block";

pub fn survey(function: &Function, body: &mut Block, errors: &mut Vec<Error>) -> Survey {
    let mut scanner = Scanner {
        function,
        errors,
        survey: Survey::default(),
        scope: Scope::default(),
        targets: Vec::new(),
        within: Within::Body,
        depth: 0,
    };
    function.generic_names().iter().for_each(|name| scanner.scope.declare(name, Meaning::Type));
    for input in &function.sig.inputs {
        let FnArg::Typed(typed) = input else { continue };
        let depth = scanner.scope.depth();
        scanner.visit_pat_mut(&mut typed.pat.clone());
        if let Type::Reference(_) = bare_type(&typed.ty) {
            scanner.scope.are_borrowed(depth);
        }
    }
    scanner.block(body, Position::Tail);
    scanner.survey
}

struct Scanner<'a> {
    function: &'a Function,
    errors: &'a mut Vec<Error>,
    survey: Survey,
    scope: Scope,
    /// What a `break` can leave: the label, whether it is a loop, and the position of its value.
    targets: Vec<(Option<Lifetime>, bool, Position)>,
    within: Within,
    depth: usize,
}

impl Scanner<'_> {
    fn scoped(&mut self, inside: impl FnOnce(&mut Self)) {
        let (names, targets, within) = (self.scope.depth(), self.targets.len(), self.within);
        inside(self);
        self.scope.leave(names);
        self.targets.truncate(targets);
        self.within = within;
    }

    fn target(&mut self, label: &Option<Label>, is_loop: bool, position: Position) {
        self.targets.push((label.as_ref().map(|label| label.name.clone()), is_loop, position));
    }

    fn block(&mut self, block: &mut Block, position: Position) {
        self.scoped(|this| {
            let last =
                block.stmts.iter().rposition(|statement| !matches!(statement, Stmt::Item(_)));
            for (index, statement) in block.stmts.iter_mut().enumerate() {
                if let Stmt::Macro(StmtMacro { attrs, mac, semi_token }) = statement {
                    if marked_call(mac).is_some() {
                        let call = ExprMacro { attrs: attrs.clone(), mac: mac.clone() };
                        *statement = Stmt::Expr(Expr::Macro(call), *semi_token);
                    } else if is_unknown_macro(mac) && Some(index) != last {
                        this.scope.declare_unknown();
                    }
                } else if let Stmt::Item(item) = statement {
                    this.scope.declare_item(item);
                }
            }
            for (index, statement) in block.stmts.iter_mut().enumerate() {
                this.statement(
                    statement,
                    if Some(index) == last { position } else { Position::Inner },
                );
            }
        });
    }

    fn statement(&mut self, statement: &mut Stmt, position: Position) {
        match statement {
            Stmt::Expr(expr, None) => self.expr(expr, position),
            Stmt::Expr(expr, _) if position != Position::Inner => {
                self.expr(expr, Position::LastStatement);
            }
            Stmt::Local(local) => {
                local.init.iter_mut().for_each(|init| self.visit_local_init_mut(init));
                self.visit_pat_mut(&mut local.pat);
            }
            Stmt::Macro(StmtMacro { mac, .. }) => {
                self.mac(
                    mac,
                    if position == Position::Inner { Dispatch::Possible } else { Dispatch::Likely },
                );
                if is_unknown_macro(mac) {
                    self.scope.declare_tokens(mac);
                }
            }
            Stmt::Item(Item::Macro(definition)) => self.look_for_tail(&definition.mac),
            _ => self.visit_stmt_mut(statement),
        }
    }

    fn expr(&mut self, expr: &mut Expr, position: Position) {
        match expr {
            Expr::Paren(inner) => self.expr(&mut inner.expr, position),
            Expr::Group(inner) => self.expr(&mut inner.expr, position),
            Expr::Unsafe(inner) => self.block(&mut inner.block, position),
            Expr::Block(inner) => self.scoped(|this| {
                this.target(&inner.label, false, position);
                this.block(&mut inner.block, position);
            }),
            Expr::If(branch) => {
                self.scoped(|this| {
                    this.visit_expr_mut(&mut branch.cond);
                    this.block(&mut branch.then_branch, position);
                });
                branch.else_branch.iter_mut().for_each(|(_, other)| self.expr(other, position));
            }
            Expr::Let(binding) => {
                self.visit_expr_mut(&mut binding.expr);
                self.visit_pat_mut(&mut binding.pat);
            }
            Expr::Match(choice) => {
                self.visit_expr_mut(&mut choice.expr);
                for arm in &mut choice.arms {
                    self.scoped(|this| {
                        this.visit_pat_mut(&mut arm.pat);
                        this.expr(&mut arm.body, position);
                    });
                }
            }
            Expr::Binary(ExprBinary { left, op: BinOp::And(_) | BinOp::Or(_), right, .. }) => {
                self.visit_expr_mut(left);
                self.expr(right, position);
            }
            Expr::Loop(inner) => self.scoped(|this| {
                this.target(&inner.label, true, position);
                this.visit_block_mut(&mut inner.body);
            }),
            Expr::While(inner) => self.scoped(|this| {
                this.target(&inner.label, true, Position::Inner);
                visit_mut::visit_expr_while_mut(this, inner);
            }),
            Expr::ForLoop(inner) => self.scoped(|this| {
                this.visit_expr_mut(&mut inner.expr);
                this.visit_pat_mut(&mut inner.pat);
                this.target(&inner.label, true, Position::Inner);
                this.visit_block_mut(&mut inner.body);
            }),
            Expr::Break(ExprBreak { label, expr: Some(value), .. }) => {
                let is_target = |(name, is_loop, _): &&_| {
                    if label.is_some() { name == label } else { *is_loop }
                };
                let mut targets =
                    self.targets.iter().rev().filter(is_target).map(|target| target.2);
                // Labels from different macros may be spelt alike.
                let position = targets
                    .next()
                    .filter(|&first| label.is_none() || targets.all(|other| other == first));
                self.expr(value, position.unwrap_or(Position::Inner));
            }
            Expr::Return(exit) => {
                self.survey.hides_return |= matches!(self.within, Within::Macro { .. });
                exit.expr.iter_mut().for_each(|value| self.expr(value, Position::Tail));
            }
            Expr::Closure(_) | Expr::Async(_) | Expr::Const(_) => self.scoped(|this| {
                this.within = Within::Closure;
                visit_mut::visit_expr_mut(this, expr);
            }),
            Expr::Macro(ExprMacro { mac, .. }) => match marked_call(mac) {
                Some(call) if !matches!(self.within, Within::Macro { .. }) => {
                    let mark = mac.path.clone();
                    *expr = call;
                    self.call(expr, position, Some(mark));
                }
                _ => self.mac(
                    mac,
                    if position == Position::Inner { Dispatch::No } else { Dispatch::Likely },
                ),
            },
            Expr::Call(_) | Expr::MethodCall(_) | Expr::Await(_) => self.call(expr, position, None),
            _ => {
                self.survey.hides_return |=
                    matches!(expr, Expr::Try(_)) && self.within != Within::Closure;
                visit_mut::visit_expr_mut(self, expr);
            }
        }
    }

    /// In an `async fn`, it is the awaited call that is in tail position.
    fn call(&mut self, expr: &mut Expr, position: Position, mark: Option<Path>) {
        let is_tail = position != Position::Inner && self.within == Within::Body;
        let is_awaited = matches!(expr, Expr::Await(_));
        let may_be_boxed = self.function.options.mode == Mode::Refuse || mark.is_some();
        let is_tail = is_tail && is_awaited == self.function.is_async();
        let is_through =
            is_awaited && (is_tail || mark.is_some()) && awaited_call(expr, may_be_boxed).is_some();
        let expr = if is_through { awaited_call(expr, may_be_boxed) } else { Some(expr) };
        let Some(expr) = expr else { return };
        let depth = self.depth;
        let may_be_own =
            matches!(expr, Expr::MethodCall(call) if call.method == self.function.sig.ident);
        self.depth +=
            usize::from(is_tail || may_be_own && self.function.options.wants_heap_frames());
        visit_mut::visit_expr_mut(self, expr);
        self.depth = depth;

        let Some(mut call) = Call::of(expr) else { return };
        (call.within, call.depth, call.mark) = (self.within, depth, mark);
        if is_tail {
            call.position = position;
            self.survey.returns_own_call |= call.name == self.function.name;
        } else if call.is_marked() {
            self.errors.push(call.error(NOT_IN_TAIL));
        }
        let is_local = |place: &Expr| match holder_of(place) {
            Some(name) => self.scope.is_local(name) || name == "self" && self.function.owns_self(),
            None => matches!(root_of(place), Expr::Call(_) | Expr::MethodCall(_) | Expr::Macro(_)),
        };
        call.lends = arguments_of(expr).into_iter().flatten().filter_map(borrowed_in).any(is_local);
        self.record(call);
        let arguments = arguments_of(expr).filter(|_| self.function.options.wants_heap_frames());
        let paths =
            arguments.into_iter().flatten().filter(|argument| matches!(argument, Expr::Path(_)));
        paths.filter_map(Call::named_in).for_each(|call| self.record(call));
    }

    fn record(&mut self, mut call: Call) {
        call.meaning = match call.prefix().as_deref() {
            Some([]) => match self.scope.meaning(&call.name) {
                // A macro's variable does not hide a function that its caller has named.
                Meaning::Variable if call.name == self.function.name => Meaning::MaybeVariable,
                meaning => meaning,
            },
            Some([first, ..]) => self.scope.meaning_of_prefix(first),
            _ => Meaning::Outer,
        };
        // The same turbofish then names another instance.
        if self.function.generic_names().iter().any(|name| self.scope.is_declared_twice(name)) {
            call.generics.iter_mut().for_each(String::clear);
        }
        self.survey.calls.push(call);
    }

    /// No call in a macro's arguments is in tail position, since the macro may do anything with it.
    fn mac(&mut self, mac: &Macro, dispatch: Dispatch) {
        let is_standard = is_standard_macro(mac);
        let mut arguments = macro_arguments(mac).filter(|_| last_name(&mac.path) != "stringify");
        // They are printed again if they hold a call to a heap frame.
        arguments
            .iter_mut()
            .flatten()
            .for_each(|(argument, _)| precedence::make_visible_in(argument));
        if self.within != Within::Closure {
            let may_return = || has_punct(&mac.tokens, "?!") || mentions(&mac.tokens, "return");
            self.survey.hides_return |= !is_standard || arguments.is_none() && may_return();
            self.look_for_tail(mac);
            let is_given =
                |name: &String| self.scope.meaning(name) == Meaning::Variable || name == "self";
            let has_parameter =
                || names_in(&mac.tokens).iter().any(is_given) || self.function.arity() == 0;
            if is_unknown_macro(mac) && dispatch > self.survey.dispatch && has_parameter() {
                self.survey.dispatch = dispatch;
            }
        }
        self.scoped(|this| {
            if matches!(this.within, Within::Body | Within::Macro { is_standard: true }) {
                this.within = Within::Macro { is_standard };
            }
            arguments.iter_mut().flatten().for_each(|(argument, _)| this.visit_expr_mut(argument));
        });
        self.survey
            .macro_arguments
            .extend(arguments.map(|arguments| (Key::of_macro(mac), arguments)));
    }

    fn look_for_tail(&mut self, mac: &Macro) {
        let is_tail = |rest: &[proc_macro2::TokenTree]| matches!(rest, [name, _, proc_macro2::TokenTree::Group(_), ..] if name.to_string() == "tail" && is_punct(rest.get(1), '!'));
        if any_token(&mac.tokens, &mut { is_tail }) {
            self.survey.dispatch = Dispatch::Certain;
        }
    }
}

/// The call in a `tail!(..)`. A macro of that name with any other input is the user's own.
fn marked_call(mac: &Macro) -> Option<Expr> {
    let mut arguments = (last_name(&mac.path) == "tail").then(|| macro_arguments(mac))??;
    let (mut call, _) = arguments.pop().filter(|_| arguments.is_empty())?;
    precedence::make_visible_in(&mut call);
    let call = replace(bare_mut(&mut call), Expr::PLACEHOLDER);
    matches!(call, Expr::Call(_) | Expr::MethodCall(_) | Expr::Await(_)).then_some(call)
}

impl VisitMut for Scanner<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        self.expr(expr, Position::Inner);
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        self.block(block, Position::Inner);
    }

    fn visit_pat_ident_mut(&mut self, pattern: &mut syn::PatIdent) {
        self.scope.declare(&pattern.ident, Meaning::Variable);
        visit_mut::visit_pat_ident_mut(self, pattern);
    }

    /// Only a macro in a pattern comes here.
    fn visit_macro_mut(&mut self, mac: &mut Macro) {
        self.scope.declare_tokens(mac);
    }

    fn visit_item_mut(&mut self, _: &mut Item) {}

    fn visit_type_mut(&mut self, _: &mut Type) {}
}
