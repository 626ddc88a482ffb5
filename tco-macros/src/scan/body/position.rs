//! Decides what is in tail position: which expressions hand their position on to a part.

use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, BinOp, Block, Expr, ExprMacro, Label, Lifetime, Local, Pat, Stmt, Type};

use crate::input::syntax::{bare_type, name_of, variable};
use crate::scan::call::Position;
use crate::scan::pointers::Origin;
use crate::scan::survey::tag;
use crate::scan::tokens::{self, is_call};

use super::scanner::{BreakTarget, Scanner};

impl Scanner<'_> {
    fn push_target(&mut self, label: Option<&Label>, is_loop: bool, position: Position) {
        let label = label.map(|label| name_of(&label.name.ident));
        self.targets.push(BreakTarget { label, is_loop, position });
    }

    /// Hygiene may tell apart labels that are spelt alike. So one that is not in tail position counts first.
    fn break_target(&self, label: Option<&Lifetime>) -> Option<&BreakTarget> {
        let mut targets = self.targets.iter().rev();
        let Some(name) = label.map(|label| name_of(&label.ident)) else {
            return targets.find(|target| target.is_loop);
        };
        let named = targets.filter(|target| target.label.as_ref() == Some(&name));
        named.min_by_key(|target| target.position.is_tail())
    }

    /// The position of an expression that `return` or `break` would give `position`.
    pub(super) fn jumped_to(&self, position: Position) -> Position {
        match self.here.operand {
            Position::Inner => position,
            elsewhere => elsewhere,
        }
    }

    pub(super) fn block(&mut self, block: &mut Block, position: Position) {
        let last = block.stmts.iter().rposition(|stmt| !matches!(stmt, Stmt::Item(_)));
        self.scoped(|this| {
            this.scope.bind_items(&block.stmts);
            this.here.may_hide_items |= block.stmts.iter().any(tokens::may_define_items);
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
            Stmt::Macro(stmt) if tokens::is_tail(&stmt.mac) => {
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

    pub(super) fn expr(&mut self, expr: &mut Expr, position: Position) {
        match expr {
            Expr::Call(_) | Expr::MethodCall(_) if self.is_async() => {
                self.call(expr, self.here.operand, None)
            }
            Expr::Call(_) | Expr::MethodCall(_) => self.call(expr, position, None),
            Expr::Await(awaited) if position.is_tail() && is_call(&awaited.base) => {
                self.call(expr, position, None)
            }
            Expr::Macro(mac) if tokens::is_tail(&mac.mac) => self.tail_macro(expr, position),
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
                    // The tag alone says that this leaves the function; its number means nothing.
                    tag(&mut returned.attrs, 0);
                }
            }
            Expr::Break(jump) => {
                let target = self.break_target(jump.label.as_ref());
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
            Expr::ForLoop(repeat) => {
                self.visit_expr_mut(&mut repeat.expr);
                self.scope.bind_pattern(&repeat.pat);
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
