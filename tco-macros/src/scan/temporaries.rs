//! Whether an expression may leave a temporary behind, to be dropped at the end of its statement.

use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Expr, Item, UnOp};

use crate::input::syntax::bare;

pub fn may_make_temporary(expr: &Expr) -> bool {
    let mut finder = Finder(false);
    finder.visit_expr_mut(&mut expr.clone());
    finder.0
}

struct Finder(bool);

impl VisitMut for Finder {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        // A temporary is a value that is used where a place is wanted.
        let wanted_as_places = match &*expr {
            Expr::MethodCall(call) => vec![&call.receiver],
            Expr::Call(call) => vec![&call.func],
            Expr::Field(field) => vec![&field.base],
            Expr::Index(index) => vec![&index.expr],
            Expr::Reference(reference) => vec![&reference.expr],
            Expr::Match(choice) => vec![&choice.expr],
            Expr::Let(binding) => vec![&binding.expr],
            Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => vec![&unary.expr],
            Expr::Binary(binary) if is_comparison(binary.op) => vec![&binary.left, &binary.right],
            _ => Vec::new(),
        };
        let is_value = |expr: &Expr| {
            !matches!(
                bare(expr),
                Expr::Path(_) | Expr::Lit(_) | Expr::Field(_) | Expr::Index(_) | Expr::Unary(_)
            )
        };
        self.0 |= matches!(expr, Expr::Macro(_))
            || wanted_as_places.into_iter().any(|place| is_value(place));
        if !self.0 && !matches!(expr, Expr::Closure(_)) {
            visit_mut::visit_expr_mut(self, expr);
        }
    }

    fn visit_item_mut(&mut self, _: &mut Item) {}
}

fn is_comparison(operator: BinOp) -> bool {
    matches!(
        operator,
        BinOp::Eq(_) | BinOp::Ne(_) | BinOp::Lt(_) | BinOp::Le(_) | BinOp::Gt(_) | BinOp::Ge(_)
    )
}
