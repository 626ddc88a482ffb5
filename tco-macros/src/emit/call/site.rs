//! Puts a call together: its checks, its calls to heap frames, and its jump.

use proc_macro2::TokenStream;

use super::writer::{CallWriter, Operands};
use crate::emit::writer::code;
use crate::plan::site::{Form, Jump, Otherwise};

impl CallWriter<'_> {
    /// An expression for the call, from as many `copies` of its operands as the plan asks for.
    pub fn site(mut self, mut copies: Vec<Operands>) -> TokenStream {
        let (w, site, mut operands) = (self.w.clone(), self.site, copies.remove(0));
        // The user's import of `tail!` still counts as used.
        let mut checks: TokenStream =
            self.call.tail_macro.iter().map(|path| code!(w=> #path!(@ordinary);)).collect();
        let Some(caller) = self.caller else {
            let jump = self.jump(operands, &mut copies);
            return code!(w=> ({ #jump }));
        };
        for check in &site.checks {
            checks.extend(self.check(caller, check, &mut operands));
        }
        let returns = &w.names.returns;
        let mut value = match (site.heap.first().filter(|call| call.is_certain), &site.jump) {
            (Some(member), _) => self.heap_call(caller, member, operands),
            (_, Jump::Loop) => self.self_loop(caller, operands),
            (_, Jump::ConstLoop) => self.const_loop(caller, copies.remove(0), &operands),
            // The block still has the call's type and does not diverge, so that no lint changes.
            (_, Jump::Link(link)) if link.otherwise == Otherwise::Impossible => {
                let jump = self.jump(operands, &mut copies);
                code!(w=> ({ if true { #jump } #returns.any() }))
            }
            _ => self.jump(operands, &mut copies),
        };
        for (member, operands) in site.heap.iter().zip(&copies) {
            value = self.heap_call_if_reached(caller, member, operands, &value);
        }
        if checks.is_empty() {
            value
        } else {
            code!(w=> ({ #checks #value }))
        }
    }

    fn jump(&mut self, operands: Operands, copies: &mut Vec<Operands>) -> TokenStream {
        match &self.site.jump {
            Jump::Link(link) if link.form == Form::Function => self.function_form(link, operands),
            Jump::Link(link) if link.otherwise == Otherwise::Impossible => {
                self.required_method_form(link, operands)
            }
            Jump::Link(link) => self.method_form(link, copies.remove(0), &operands),
            _ => self.ordinary(self.written(&operands)),
        }
    }
}
