//! The descriptor of a `tail!` whose callee the group does not know. `returns` is the caller's witness.

use proc_macro2::TokenStream;

use super::Operands;
use crate::emit::{arity, dead, lookup, pointer, refuse_if, twin_pointer};
use crate::names::{self, Hidden, code, hygienic};
use crate::plan::Lookup;
use crate::scan::call::root_of;
use crate::scan::{Form, Meaning};
use crate::syntax::{is_capitalised, is_place, mentions, variable_in};

impl Operands<'_> {
    /// `tail!(callee(..))`. In a macro, no attempt has looked for the callee's maker.
    pub fn pointer(&self, returns: &TokenStream, is_in_macro: bool) -> TokenStream {
        let (Operands { rt, call, arguments, .. }, head, span) =
            (self, self.head(), self.call.ident.span());
        let (n, values) =
            (arity(rt, arguments.len()), names::variables("argument", arguments.len()));
        let (pointer, holes) = (pointer(rt, values.len()), values.iter().map(|_| code!(_)));
        let is_function = matches!(call.form, Form::Path(_))
            && !is_capitalised(&call.name)
            && call.name != "self";
        let passed = self.as_written(&values);
        let is_variable = matches!(call.meaning, Meaning::Variable | Meaning::MaybeVariable);
        let from_site = (is_function && !is_variable)
            .then(|| code!(at span=> .or_else(|_, (#(#values,)*)| #head #passed)));
        let may_be_trait = is_function
            && call.prefix().is_none_or(|prefix| {
                prefix.last().is_some_and(|owner| owner != "Self" && is_capitalised(owner))
            });
        let needs_std = may_be_trait.then(|| code!(#rt::Gate::<#rt::Open>::NEW.needs_std();));
        let found =
            (is_in_macro && call.names_free_function() && call.generics.is_none()).then(|| {
                let maker = lookup::hidden(rt, call, Lookup::Import, Hidden::Maker);
                code! {
                    let __tco_signature = __tco_pointer.signature();
                    let __tco_twin = __tco_twin.or(#rt::find_twin(move || {
                        let __tco_candidate = #rt::candidate(#maker, __tco_signature);
                        unsafe { __tco_candidate.of(__tco_written, __tco_written) }
                    }));
                }
            });
        let unify = call
            .has_closure
            .then(|| code!(#rt::parameters(&__tco_written, __tco_pointer.types()).unify();));
        // By a trait's path, a `dyn` value gets a function that only looks into its vtable.
        let not_dyn = (may_be_trait && !arguments.is_empty()).then(|| {
            let problem = format!("`tail!` cannot eliminate a call by path on a `dyn` value; write `tail!(value.{}(..))`", call.name);
            let refusal = refuse_if(rt, self.goes_to_dyn(), span, &problem);
            dead(rt, code!(let __tco_receiver = #rt::Witness::of(&__tco_call.0); #refusal))
        });
        // This has the compiler check that the call may go to an `unsafe fn`.
        let requirement = dead(
            rt,
            code!(at span=> let (#(#values,)*) = __tco_call; let _ = __tco_function(#(#values),*);),
        );
        code! {at span=> {
            #[allow(unused_imports)]
            use #rt::{BoxedCallee as _, PlainCallee as _};
            #needs_std
            let __tco_callee = #head.__tco_callee();
            let __tco_written = #rt::as_written(&__tco_callee);
            let __tco_arity = #rt::Witness::<(#(#holes,)*)>::NEW;
            let __tco_coerced = #rt::coercion(&__tco_written, __tco_arity).__tco_target(__tco_arity).coerce(__tco_written);
            let (__tco_function, __tco_twin) = #rt::with_twin(__tco_callee, __tco_coerced);
            let __tco_pointer = #pointer;
            let __tco_pointer = #returns.exactly(__tco_pointer) #from_site;
            __tco_arity.equals(__tco_pointer.types());
            #found
            #unify
            let __tco_call = #n::arguments(__tco_pointer.types(), #(#arguments),*);
            #not_dyn
            #requirement
            unsafe { __tco_pointer.call(__tco_twin, __tco_call) }
        }}
    }

    /// `tail!(self.m(..))`, which must go to `Self::m`.
    pub fn on_self(&self, returns: &TokenStream) -> TokenStream {
        let (Operands { rt, call, turbofish, .. }, span, name) =
            (self, self.call.ident.span(), hygienic(&self.call.ident));
        let (pointer, values) =
            (pointer(rt, call.arity), names::variables("argument", self.arguments.len()));
        let (method, passed) = (&call.ident, self.as_written(&values));
        let goal = code!(__tco_goal.is(&__tco_pointer.types().any().0););
        let operands = self.on_receiver(goal, &format!("`tail!` cannot eliminate this call, which does not go to `Self::{name}`; write the path of its callee"));
        code! {at span=> {
            let __tco_function = Self::#name #turbofish;
            let __tco_pointer = #pointer;
            let __tco_pointer = #returns.exactly(__tco_pointer);
            #operands
            let __tco_signature = __tco_pointer.signature();
            let __tco_pointer = __tco_pointer.for_method(#rt::Gate::<#rt::Open>::NEW, __tco_signature, |_, (__tco_this, #(#values,)*)| { __tco_this }.#method #turbofish #passed);
            unsafe { __tco_pointer.call(#rt::NO_TWIN, (__tco_this, #(#values,)*)) }
        }}
    }

    /// `tail!(value.m(..))`. The call's twin goes on by the method's maker, by its trait's forwarder,
    /// or by the call as it is written.
    pub fn method(&self, returns: &TokenStream) -> TokenStream {
        let (Operands { rt, call, .. }, span, name) =
            (self, self.call.ident.span(), &self.call.ident);
        let (n, values) =
            (arity(rt, call.arity), names::variables("argument", self.arguments.len()));
        let [marker, maker, address, forwarder] =
            [Hidden::Marker, Hidden::Maker, Hidden::Address, Hidden::Forwarder]
                .map(|role| role.beside(name));
        let twin = twin_pointer(rt, call.arity);
        let (find_marker, passed) = (self.find_marker(), self.as_written(&values));
        let goal = code! {at span=>
            __tco_method.is(&#find_marker);
            __tco_goal.equals(__tco_method.receiver());
            // An inherent method may hide a provided one, and no impl can say. Only a generic or a
            // `dyn` type finds the trait's marker before this one.
            {
                trait WriteThePath_AsIn_tail_Type_method {
                    fn #marker(&self) {}
                }
                impl<T: ?#rt::Sized> WriteThePath_AsIn_tail_Type_method for T {}
                (&*__tco_method.is_provided().keep(__tco_method.owner()).place()).#marker();
            }
        };
        let operands = self.on_receiver(goal, &format!(
            "`tail!` cannot eliminate this call, which goes to a method `{name}` that is not `#[tco]`; put `#[tco]` \
             on its impl block or trait, or write `tail!(Type::{name}(value, ..))`"
        ));
        let (types, absent) = (
            (0..values.len()).map(|at| quote::format_ident!("A{at}")).collect::<Vec<_>>(),
            hygienic(name),
        );
        code! {at span=> {
            let __tco_method = #rt::Witness::NEW;
            #operands
            __tco_method.in_trait().needs_std();
            let __tco_twin = #n::twin(#returns.with(__tco_method), &__tco_this, #(&#values,)* |__tco_this, #(#values,)* __tco_cx| {
                trait __TcoAbsent: #rt::Sized {
                    fn #absent<#(#types,)* R>(self, #(_: #types),*) -> R { #rt::dead() }
                    fn #maker<#(#types,)* R>(self, #(_: #types),*) -> #rt::Call<#rt::Direct<()>, R> { #rt::dead() }
                    fn #address<#(#types),*>(self, #(_: #types),*) -> #rt::MethodAddress { #rt::dead() }
                    fn #forwarder<#(#types,)* C, D>(self, #(_: #types,)* _: C) -> D { #rt::dead() }
                }
                impl __TcoAbsent for #rt::Absent {}
                let (__tco_method, __tco_cx) = __tco_cx.split();
                let (__tco_packs, __tco_in_trait) = (__tco_method.packs(), __tco_method.in_trait());
                if __tco_packs.is_open() {
                    return __tco_cx.pass_on(__tco_packs.pick(__tco_this).#maker(#(#values),*).permit());
                }
                let mut __tco_address = #rt::MethodAddress::NONE;
                if __tco_in_trait.is_open() {
                    if !__tco_method.is_dyn() {
                        __tco_address = __tco_in_trait.pick(__tco_method.view(&__tco_this)).#address(#(&#values),*);
                    }
                    if __tco_method.is_dyn() || __tco_address.is_unhidden() {
                        return __tco_in_trait.pick(__tco_this).#forwarder(#(#rt::lend(#values),)* __tco_cx);
                    }
                }
                __tco_cx.finish(__tco_address.ask(move || { __tco_this }.#name #passed))
            });
            #n::call(#twin, __tco_this, #(#values),*)
        }}
    }

    /// Arguments in the user's own parentheses, where a `#[track_caller]` callee then finds its caller.
    fn as_written(&self, values: &[proc_macro2::Ident]) -> TokenStream {
        quote::quote_spanned!(self.call.parentheses=> (#(#values),*))
    }

    /// Binds `__tco_this` and the arguments, for the receiver type that the dead code `goal` infers.
    fn on_receiver(&self, goal: TokenStream, problem: &str) -> TokenStream {
        let (Operands { rt, call, turbofish, arguments, .. }, head, span) =
            (self, self.head(), self.call.ident.span());
        let (name, n, values) = (
            &call.ident,
            arity(rt, arguments.len()),
            names::variables("argument", arguments.len()),
        );
        let (walk, refusal) = (
            self.walk(&values, false),
            refuse_if(rt, code!(__tco_reaches.negated()), span, problem),
        );
        let infer = dead(
            rt,
            code! {at span=>
                __tco_receiver.is(&#head);
                let (#(#values,)*) = __tco_types.any();
                let _ = (*__tco_receiver.place()).#name #turbofish(#(#values),*);
                { #goal }
                __tco_reaches.equals(#walk);
                #refusal
            },
        );
        // A shared borrow of a variable that holds a `&mut` would end with the variable.
        let is_variable = variable_in(&self.head).is_some();
        let wanted =
            if is_variable { code!(.or(__tco_receiver.shape().is_unique())) } else { code!() };
        let this = code! {at span=>
            #[allow(unused_imports)]
            use #rt::{Borrow as _, Take as _};
            let __tco_borrows = __tco_reaches.and(__tco_goal.shape().is_reference());
            let __tco_unique = __tco_borrows.and(__tco_goal.shape().is_unique() #wanted);
            let __tco_shared = __tco_borrows.and(__tco_unique.negated());
            let __tco_moves = __tco_reaches.and(__tco_borrows.negated());
            #[allow(unreachable_code)]
            let __tco_this = if __tco_unique.is_open() {
                __tco_unique.pass();
                __tco_unique.follow(__tco_goal, #head.__tco_unique(()))
            } else if __tco_shared.is_open() {
                __tco_shared.pass();
                __tco_shared.follow(__tco_goal, #head.__tco_shared())
            } else {
                __tco_moves.pass();
                __tco_moves.move_out(__tco_goal, #head.__tco_taken())
            };
        };
        let others =
            code!(at span=> let (#(#values,)*) = #n::arguments(__tco_types, #(#arguments),*););
        // Arguments may read a receiver that is borrowed in two phases. They cannot change it here either.
        let root = variable_in(root_of(&self.head))
            .filter(|_| is_place(&self.head) && !has_index(&self.head));
        let in_order = match root
            .is_some_and(|root| mentions(code!(#(#arguments)*), &root.to_string()))
        {
            true => {
                code!(at span=> let __tco_unchanged = &#head; #others let _ = #rt::Witness::of(__tco_unchanged); #this)
            }
            false => code!(#this #others),
        };
        code! {at span=>
            let (__tco_receiver, __tco_goal, __tco_types) = (#rt::Witness::NEW, #rt::Witness::NEW, #rt::Witness::NEW);
            let __tco_reaches = #rt::Gate::NEW;
            #infer
            #in_order
        }
    }
}

/// An index runs code, which must run first and once.
fn has_index(place: &syn::Expr) -> bool {
    matches!(crate::syntax::bare(place), syn::Expr::Index(_))
        || crate::syntax::base_of(place).is_some_and(has_index)
}
