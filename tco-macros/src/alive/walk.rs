//! Follows control flow: what is in scope, and what has been moved on every path.

use std::mem::{replace, take};

use syn::spanned::Spanned;
use syn::{BinOp, Block, Expr, ExprBinary, ExprBlock, Local, Macro, Pat, Stmt, Token};

use super::pattern::{self, Source};
use super::{Slot, Walker};
use crate::syntax::{bare, is_among, is_unknown_macro, last_name};

impl Walker<'_> {
    /// Ends the variables and temporaries that `inside` makes.
    pub fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.state.slots.len();
        let result = inside(self);
        self.state.slots.truncate(depth);
        result
    }

    /// Before edition 2024, the temporaries of the last expression outlive the block.
    pub fn block(&mut self, block: &mut Block) {
        let (depth, count) = (self.state.slots.len(), block.stmts.len());
        let mut variables = depth;
        for (index, mut statement) in take(&mut block.stmts).into_iter().enumerate() {
            let mut after = Vec::new();
            let is_value = matches!(statement, Stmt::Expr(_, None)) && index + 1 == count;
            match &mut statement {
                Stmt::Local(local) => after = self.local(local),
                Stmt::Expr(value, _) if is_value => self.value(value),
                Stmt::Expr(expr, _) => self.scoped(|this| this.value(expr)),
                Stmt::Macro(statement) => self.statement_macro(&statement.mac),
                Stmt::Item(_) => {}
            }
            variables = if is_value { variables } else { self.state.slots.len() };
            block.stmts.extend([statement].into_iter().chain(after));
        }
        self.state.slots.drain(depth..variables);
    }

    fn local(&mut self, local: &mut Local) -> Vec<Stmt> {
        let depth = self.state.slots.len();
        let mut statements = Vec::new();
        if let Some(init) = &mut local.init {
            let extends = pattern::borrows(&local.pat) || extends_temporaries(&init.expr);
            let was_in_let = replace(&mut self.is_in_let, extends);
            let source = self.scrutinee(&mut init.expr);
            self.is_in_let = was_in_let;
            if let Some((_, otherwise)) = &mut init.diverge {
                let matched = self.state.clone();
                self.state.slots.truncate(depth);
                self.value(otherwise);
                self.state = matched;
            }
            match source {
                // Only a `ref` keeps the temporary that holds the whole value.
                Source::Slot(at) if at >= depth && !pattern::borrows(&local.pat) => {
                    self.state.slots.remove(at);
                }
                _ => statements = self.take_apart(source, &local.pat),
            }
            if !extends {
                self.state.slots.truncate(depth);
            }
            if matches!(&local.pat, Pat::Type(typed) if matches!(*typed.ty, syn::Type::Ptr(_))) {
                self.coerced_to_pointer(&init.expr);
            }
        }
        let first = self.state.slots.len();
        statements.extend(self.bind(&local.pat, None));
        if local.init.is_none() {
            self.state.slots[first..].iter_mut().for_each(|slot| slot.left.clear());
        }
        statements
    }

    fn statement_macro(&mut self, mac: &Macro) {
        self.scoped(|this| this.expression_macro(mac));
        if is_unknown_macro(mac) {
            self.push_unknown(Some(last_name(&mac.path)), mac.path.span());
        }
    }

    pub fn mac(&mut self, mac: &Macro) {
        self.state.revive_all_in(&mac.tokens);
        self.pointer_in_macro(mac);
        self.state.has_left |=
            is_among(&last_name(&mac.path), "panic todo unimplemented unreachable");
    }

    /// Walks an expression that branches or jumps, and says whether it was one.
    pub fn control(&mut self, expr: &mut Expr) -> bool {
        match expr {
            Expr::Block(ExprBlock { label: None, block, .. })
            | Expr::Unsafe(syn::ExprUnsafe { block, .. }) => self.block(block),
            Expr::If(branch) => self.scoped(|this| {
                let (witnesses, otherwise) = this.condition(&mut branch.cond);
                this.scoped(|this| this.block(&mut branch.then_branch));
                branch.then_branch.stmts.splice(..0, witnesses);
                let then = replace(&mut this.state, otherwise);
                branch
                    .else_branch
                    .iter_mut()
                    .for_each(|(_, other)| this.scoped(|this| this.value(other)));
                this.state.merge(then);
            }),
            Expr::Match(choice) => {
                let source = self.scrutinee(&mut choice.expr);
                let (start, depth) = (self.state.clone(), self.state.slots.len());
                self.state.has_left = true;
                for arm in &mut choice.arms {
                    let earlier = replace(&mut self.state, start.clone());
                    self.arm(source, arm);
                    self.state.slots.truncate(depth);
                    self.state.merge(earlier);
                }
            }
            Expr::Binary(ExprBinary { left, op: BinOp::And(_) | BinOp::Or(_), right, .. }) => {
                self.scoped(|this| this.value(left));
                let skipped = self.state.clone();
                self.scoped(|this| this.value(right));
                self.state.merge(skipped);
            }
            Expr::Block(_) | Expr::Loop(_) | Expr::While(_) | Expr::ForLoop(_) => {
                self.breakable(expr)
            }
            Expr::Return(syn::ExprReturn { expr: value, .. })
            | Expr::Break(syn::ExprBreak { expr: value, .. }) => {
                value.iter_mut().for_each(|value| self.value(value));
                self.state.has_left = true;
            }
            Expr::Continue(_) => self.state.has_left = true,
            _ => return false,
        }
        true
    }

    fn arm(&mut self, source: Source, arm: &mut syn::Arm) {
        let mut witnesses = Vec::new();
        let (pattern, guard) = match &mut arm.pat {
            Pat::Guard(guarded) => (&*guarded.pat, Some(&mut guarded.guard)),
            pattern => (&*pattern, None),
        };
        // A guard sees the bindings, but nothing is moved until it holds.
        let before = self.state.slots.len();
        let of_bindings = self.bind(pattern, None);
        let bound = self.state.slots.split_off(before);
        self.state.slots.extend(bound.iter().map(|slot| Slot {
            is_trivial: true,
            left: Vec::new(),
            ..slot.clone()
        }));
        let of_guard = guard.map(|guard| self.condition(guard).0);
        self.state.slots.splice(before..before + bound.len(), bound);
        witnesses.extend(self.take_apart(source, pattern));
        witnesses.extend(of_bindings.into_iter().chain(of_guard.into_iter().flatten()));
        self.value(&mut arm.body);
        if !witnesses.is_empty() {
            witnesses.push(Stmt::Expr(replace(&mut arm.body, Expr::PLACEHOLDER), None));
            *arm.body = block_of(witnesses);
        }
    }

    /// Leaves the state in which the condition holds. Returns the statements that go first where it
    /// does, and the state in which it does not.
    fn condition(&mut self, condition: &mut Expr) -> (Vec<Stmt>, super::State) {
        match condition {
            Expr::Let(binding) => {
                let source = self.scrutinee(&mut binding.expr);
                let otherwise = self.state.clone();
                let mut witnesses = self.take_apart(source, &binding.pat);
                witnesses.extend(self.bind(&binding.pat, None));
                (witnesses, otherwise)
            }
            Expr::Binary(ExprBinary { left, op: BinOp::And(and), right, .. }) => {
                let (mut witnesses, mut otherwise) = self.condition(left);
                // The next `let` of a chain may hide these names.
                if !witnesses.is_empty() {
                    witnesses.push(Stmt::Expr(syn::parse_quote!(true), None));
                    let first = Box::new(replace(&mut **left, Expr::PLACEHOLDER));
                    let (op, right) =
                        (BinOp::And(Token![&&](and.span())), Box::new(block_of(witnesses)));
                    **left = Expr::Binary(ExprBinary { attrs: Vec::new(), left: first, op, right });
                }
                let (witnesses, mut later) = self.condition(right);
                later.slots.truncate(otherwise.slots.len());
                otherwise.merge(later);
                (witnesses, otherwise)
            }
            _ => {
                self.scoped(|this| this.value(condition));
                (Vec::new(), self.state.clone())
            }
        }
    }

    /// A loop or a labelled block. It may be left anywhere, so no move inside counts after it.
    fn breakable(&mut self, expr: &mut Expr) {
        let item = match expr {
            Expr::ForLoop(inner) => self.iterator(&mut inner.expr),
            _ => None,
        };
        let mut before = self.state.clone();
        match expr {
            Expr::ForLoop(inner) => before.revive_all_in(&inner.body),
            _ => before.revive_all_in(&*expr),
        }
        if !matches!(expr, Expr::Block(_)) {
            self.state = before.clone();
        }
        self.scoped(|this| {
            let (witnesses, body) = match expr {
                Expr::While(inner) => (this.condition(&mut inner.cond).0, &mut inner.body),
                Expr::ForLoop(inner) => {
                    let mut witnesses =
                        this.take_apart(item.map_or(Source::Elsewhere, Source::Slot), &inner.pat);
                    witnesses.extend(this.bind(&inner.pat, None));
                    (witnesses, &mut inner.body)
                }
                Expr::Loop(syn::ExprLoop { body, .. })
                | Expr::Block(ExprBlock { block: body, .. }) => (Vec::new(), body),
                _ => return,
            };
            this.block(body);
            body.stmts.splice(..0, witnesses);
        });
        self.state.merge(before);
    }
}

fn block_of(stmts: Vec<Stmt>) -> Expr {
    let block = Block { brace_token: syn::token::Brace::default(), stmts };
    Expr::Block(ExprBlock { attrs: Vec::new(), label: None, block })
}

/// Whether `let` may keep a temporary of `init` for as long as its variable.
pub fn extends_temporaries(init: &Expr) -> bool {
    let last = |block: &Block| matches!(block.stmts.last(), Some(Stmt::Expr(last, None)) if extends_temporaries(last));
    match bare(init) {
        Expr::Reference(_) | Expr::RawAddr(_) => true,
        Expr::Macro(inner) => is_among(&last_name(&inner.mac.path), "pin format_args"),
        Expr::Cast(cast) => extends_temporaries(&cast.expr),
        Expr::Tuple(syn::ExprTuple { elems, .. }) | Expr::Array(syn::ExprArray { elems, .. }) => {
            elems.iter().any(extends_temporaries)
        }
        Expr::Call(call) => {
            super::operand::is_constructor(&call.func) && call.args.iter().any(extends_temporaries)
        }
        Expr::Struct(value) => value.fields.iter().any(|field| extends_temporaries(&field.expr)),
        Expr::Block(ExprBlock { block, .. }) | Expr::Unsafe(syn::ExprUnsafe { block, .. }) => {
            last(block)
        }
        Expr::If(branch) => {
            last(&branch.then_branch)
                || branch.else_branch.as_ref().is_some_and(|(_, other)| extends_temporaries(other))
        }
        Expr::Match(choice) => choice.arms.iter().any(|arm| extends_temporaries(&arm.body)),
        _ => false,
    }
}
