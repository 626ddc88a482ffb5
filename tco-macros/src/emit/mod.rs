//! Writes each function: its entry, the hidden items beside it, and its body with the call sites.

mod alive;
mod body;
mod check;
mod exits;
pub mod handler;
mod heap;
pub mod in_macro;
mod item;
mod lookup;
mod rewrite;
mod signature;
mod site;
pub mod traits;

use proc_macro2::{Span, TokenStream};
use quote::format_ident;
use syn::{Arm, Block, Error, Expr, ExprMatch, ExprParen, Pat, Token, token};

use crate::input::function::Function;
use crate::names::code;
use crate::plan::Plan;
use crate::scan::Survey;

/// The function that is being written.
#[derive(Clone, Copy)]
struct Writer<'a> {
    /// The path of the runtime.
    rt: &'a TokenStream,
    group: &'a [Function],
    function: &'a Function,
    plan: &'a Plan,
}

impl Writer<'_> {
    /// Whether the body is a frame on the heap, for `deep` or in an `async fn`.
    fn is_on_heap(self) -> bool {
        self.plan.is_deep || self.function.has_async_frames()
    }

    /// A twin may also only start a frame on the heap.
    fn body_is_twin(self) -> bool {
        self.plan.has_twin && !self.is_on_heap()
    }
}

pub fn function(
    group: &[Function],
    at: usize,
    plan: &Plan,
    survey: Survey,
    body: Option<Block>,
    errors: &mut Vec<Error>,
) -> TokenStream {
    let function = &group[at];
    let w = Writer { rt: &function.options.runtime(), group, function, plan };
    let in_trait = traits::hidden_methods(w);
    let item = match body {
        Some(block) => item::function(w, rewrite::body(w, survey, block, errors)),
        None => {
            let Function { attrs, sig, .. } = function;
            code!(#(#attrs)* #sig;)
        }
    };
    code!(#item #in_trait)
}

/// The runtime's module for this many arguments.
fn arity(rt: &TokenStream, count: usize) -> TokenStream {
    let module = format_ident!("n{count}", span = Span::mixed_site());
    code!(#rt::#module)
}

/// The `Pointer` to the function in `__tco_function`, which has this many parameters and any ABI.
fn pointer(rt: &TokenStream, count: usize) -> TokenStream {
    let values = crate::names::variables("argument", count);
    // Without `@`, a constant of such a name would give the parameter its type, and the call would coerce that.
    code! {
        #rt::Pointer::new(__tco_function, __tco_function as *const (), |__tco_entry, (#(#values @ _,)*)| unsafe {
            __tco_entry.get()(#(#values),*)
        })
    }
}

/// The closure `__tco_twin`, which has this many parameters before its `Cx`, as a fn pointer.
fn twin_pointer(rt: &TokenStream, count: usize) -> TokenStream {
    let names = crate::names::variables("parameter", count);
    code!(#rt::as_twin!(__tco_twin #(#names)*))
}

/// A statement that is type-checked, but neither borrow-checked nor run.
pub fn dead(rt: &TokenStream, statements: TokenStream) -> TokenStream {
    code!(#[allow(unreachable_code)] if false { #rt::dead(); #statements })
}

/// `value`, which `look` sees as `__tco_value` on its way. No temporary ends sooner for it.
pub fn passing(value: Expr, look: TokenStream) -> Expr {
    let span = Span::mixed_site();
    let arm = Arm {
        attrs: Vec::new(),
        pat: Pat::Verbatim(code!(__tco_value)),
        fat_arrow_token: Token![=>](span),
        body: Box::new(Expr::Verbatim(code!({ #look __tco_value }))),
        comma: None,
    };
    let parenthesised = |expr| {
        Expr::Paren(ExprParen {
            attrs: Vec::new(),
            paren_token: token::Paren(span),
            expr: Box::new(expr),
        })
    };
    parenthesised(Expr::Match(ExprMatch {
        attrs: Vec::new(),
        match_token: Token![match](span),
        expr: Box::new(parenthesised(value)),
        brace_token: token::Brace(span),
        arms: vec![arm],
    }))
}

/// A statement that gives `problem` as an error at `span` if `gate` is open.
fn refuse_if(rt: &TokenStream, gate: TokenStream, span: Span, problem: &str) -> TokenStream {
    code! {at span=> {
        #[diagnostic::on_unimplemented(message = #problem, label = "here")]
        trait Allowed {}
        impl Allowed for #rt::Gate<#rt::Closed> {}
        impl Allowed for () {}
        let __tco_gate = #gate;
        let _: &dyn Allowed = &__tco_gate;
    }}
}
