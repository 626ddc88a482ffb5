//! An attempt eliminates a call if the compiler finds that it can be, and otherwise does nothing.
//!
//! A *phantom* call in dead code infers the types of the arguments. A copy of them is then evaluated
//! behind a gate, which a question about the callee opens or closes.

use proc_macro2::TokenStream;
use syn::{GenericArgument, PathArguments, Type};

use super::{Carries, SiteWriter};
use crate::emit::{alive, arity, body, dead, lookup, pointer, refuse_if, traits};
use crate::input::function::{Function, Home, Receives};
use crate::names::{self, Hidden, code, hygienic};
use crate::plan::{Annotated, Attempt, Doubt, Lookup, Site};
use crate::scan::{Form, Position};
use crate::syntax::{bare_type, has_punct, is_place, last_name};

/// How an attempt gets the call's operands.
pub struct Packing {
    /// Binds `__tco_types`, `__tco_result` and, for a path, `__tco_callee`. All are witnesses.
    pub infer: TokenStream,
    /// Binds `__tco_call` to the operands as a tuple.
    pub evaluate: TokenStream,
    /// A gate that is open if the receiver leads to the method.
    pub reaches: TokenStream,
}

impl SiteWriter<'_> {
    pub fn attempt(&mut self, attempt: Attempt, site: &Site) -> TokenStream {
        let (rt, function, span) = (self.w.rt, self.w.function, self.call.ident.span());
        let Packing { infer, evaluate, reaches } = self.packing(function, &code!(Self));
        let mut is_open = if function.is_const() {
            code!(__tco_gate.is_open_in_const())
        } else {
            code!(__tco_gate.is_open())
        };
        let (ask, leave) = match attempt {
            Attempt::Maker(lookup) => (self.ask_for_maker(lookup), self.leave(Carries::Made)),
            Attempt::Address(annotated) => {
                (self.ask_for_address(annotated), self.leave(Carries::Call))
            }
            _ => {
                if function.may_be_in_trait() && !self.w.plan.has_twin && !self.w.is_on_heap() {
                    let method = if self.call.is_method() {
                        code!(#rt::Witness::of(&__tco_own))
                    } else {
                        code!(__tco_callee)
                    };
                    is_open.extend(code!(&& #rt::is_this_method(#method, || ())));
                }
                (
                    self.ask_for_loop(reaches),
                    body::again(self.w, code!(at span=> __tco_gate.cast(__tco_call))),
                )
            }
        };
        let (witnesses, tests) = (self.witnesses(), self.tests(Some(code!(__tco_gate))));
        let problem = site.refusals.iter().find(|(doubt, _)| *doubt == Doubt::NoAttemptFits);
        // Coverage counts the call's tokens where it is ordinary. These count its lines here.
        let counted = self.call.delimiters.map(|span| syn::LitInt::new("0", span));
        let otherwise = problem.map(|(_, problem)| {
            dead(rt, refuse_if(rt, code!(__tco_gate.negated()), span, problem))
        });
        code! {at span=>
            #[allow(unreachable_code)]
            {
                #infer
                let __tco_gate = #rt::Gate::NEW;
                if #is_open {
                    __tco_gate.pass();
                    #(let __tco_counted = #counted;)*
                    #witnesses
                    #evaluate
                    #ask
                    #tests
                    #leave
                }
                #otherwise
            };
        }
    }

    /// A receiver other than `self` is followed to a method like `goal`, whose `Self` is `owner`.
    pub fn packing(&self, goal: &Function, owner: &TokenStream) -> Packing {
        let (rt, call, span) = (self.w.rt, self.call, self.call.ident.span());
        let (head, passed, turbofish, name) =
            (self.operands.head(), self.operands.passed(), &self.operands.turbofish, &call.ident);
        let is_on_self =
            matches!(call.form, Form::OnSelf) && goal.receives() == self.w.function.receives();
        let count = self.operands.arguments.len();
        let (phantoms, n) =
            (names::variables("phantom", count), arity(rt, count + usize::from(is_on_self)));
        let all = code!((#(#phantoms,)*));
        let (mut declare, mut follow, mut reaches) =
            (TokenStream::new(), TokenStream::new(), code!(#rt::Gate::<#rt::Open>::NEW));
        let mut evaluate = code!(at span=> let __tco_call = #n::arguments(__tco_types, #passed););
        let (setup, phantom) = if is_on_self {
            (
                code!(let (mut __tco_this, #(#phantoms,)*) = __tco_types.any(); __tco_this = #head;),
                code!(__tco_this.#name #turbofish #all),
            )
        } else if call.is_method() {
            let receiver = super::walk::receiver_type(goal, owner);
            declare = code!(let (__tco_receiver, __tco_reaches, __tco_goal) = (#rt::Witness::NEW, #rt::Gate::NEW, #rt::Witness::<#receiver>::NEW););
            let walk = self.operands.walk(&phantoms, goal.owns_self());
            (follow, reaches) = (code!(__tco_reaches.equals(#walk);), code!(__tco_reaches));
            evaluate = self.evaluate_on(goal.receives());
            let witnesses = alive::declare(rt, &self.alive.in_receiver);
            (
                code!(#witnesses __tco_receiver.is(&#head); let #all = __tco_types.any();),
                code!((*__tco_receiver.place()).#name #turbofish #all),
            )
        } else {
            declare = code!(let __tco_callee = #rt::Witness::NEW;);
            // The phantom gives a closure no signature if its parameter is generic.
            let unify = call
                .has_closure
                .then(|| code!(#rt::parameters(__tco_function, __tco_types).unify();));
            (
                code!(let __tco_function = &#head; __tco_callee.is(__tco_function); #unify let #all = __tco_types.any();),
                code!((*__tco_function) #all),
            )
        };
        let phantom = if self.w.function.is_async() { code!(#phantom.await) } else { phantom };

        // A result that may be coerced must not infer the callee's generics before the arguments do.
        let is_used = call.position == Position::Tail && !self.w.function.returns_impl_trait();
        let expect = |value| is_used.then(|| code!(__tco_returns.takes(#value);));
        let (early, late) = match may_be_coerced_to(&self.w.function.output()) {
            true => (None, expect(code!(__tco_result.any())).map(|it| dead(rt, it))),
            false => (expect(code!(__tco_value)), None),
        };
        let infer = dead(
            rt,
            code! {at span=>
                #setup
                match #phantom { __tco_value => { __tco_result.is(&__tco_value); #follow #early } }
            },
        );
        Packing {
            infer: code!(let (__tco_types, __tco_result) = (#rt::Witness::NEW, #rt::Witness::NEW); #declare #infer),
            evaluate: code!(#evaluate #late),
            reaches,
        }
    }

    fn evaluate_on(&self, receives: Option<Receives>) -> TokenStream {
        let (rt, span, head, arguments) =
            (self.w.rt, self.call.ident.span(), self.operands.head(), &self.operands.arguments);
        let (n, rest) = (arity(rt, arguments.len()), names::variables("argument", arguments.len()));
        let others = code!(at span=> (#(#rest,)*) = #n::arguments(__tco_types, #(#arguments),*));
        let (borrow, take, then) = match receives {
            Some(Receives::Shared) => (code!(.__tco_shared()), code!(follow), code!(#others;)),
            Some(Receives::Unique) => {
                (code!(.__tco_unique(#others)), code!(follow), TokenStream::new())
            }
            _ => (code!(.__tco_taken()), code!(move_out), code!(#others;)),
        };
        // The call may be what infers the receiver's type. A closure has another in each copy.
        let can_tie = !is_place(&self.operands.head) && !has_punct(&head, "|!");
        let again = if receives == Some(Receives::Unique) {
            code!(.__tco_unique(()))
        } else {
            borrow.clone()
        };
        let tie = can_tie.then(|| {
            dead(rt, code!(#rt::Witness::of(&__tco_this).is(&(*__tco_receiver.place()) #again);))
        });
        code! {at span=>
            #[allow(unused_imports)]
            use #rt::{Borrow as _, Take as _};
            let (#(#rest,)*);
            let __tco_this = #head #borrow;
            #tie
            let __tco_this = __tco_reaches.#take(__tco_goal, __tco_this);
            #then
            let __tco_call = (__tco_this, #(#rest,)*);
        }
    }

    fn ask_for_loop(&self, reaches: TokenStream) -> TokenStream {
        let (rt, function) = (self.w.rt, self.w.function);
        let same = |a: TokenStream, b: TokenStream| code!(.and(#rt::compare(&#a, &#b).same()));
        let (name, turbofish) = (hygienic(&self.call.ident), function.turbofish());
        let callee = match function.home {
            _ if !self.call.is_method() => {
                Some(same(code!(*__tco_callee.place()), code!(__tco_own)))
            }
            Home::TraitImpl(..) | Home::Trait(_) => {
                Some(same(code!(Self::#name #turbofish), code!(__tco_own)))
            }
            _ => None,
        };
        let (mut written, mut own) = (code!(__tco_call), code!(__tco_parameters.any()));
        if !function.returns_impl_trait() && !function.never_returns() {
            (written, own) =
                (code!((#written, __tco_result.any())), code!((#own, __tco_returns.any())));
        }
        let signature = same(written, own);
        let is_sure = self.is_sure_of_self();
        dead(rt, code!(__tco_gate.equals(#reaches #signature #callee #is_sure);))
    }

    /// Closes a gate if `Self` is a pointer, whose target's own method would come before the trait's.
    pub fn is_sure_of_self(&self) -> Option<TokenStream> {
        let (rt, function) = (self.w.rt, self.w.function);
        let is_in_impl = matches!(function.home, Home::TraitImpl(..)) || function.may_be_in_trait();
        (is_in_impl && self.call.is_method() && function.owns_self() && !function.is_const())
            .then(|| code!(.and(#rt::Witness::<Self>::NEW.shape().is_pointer().negated())))
    }

    fn ask_for_maker(&self, lookup: Lookup) -> TokenStream {
        let (rt, span) = (self.w.rt, self.call.ident.span());
        let maker = match lookup {
            Lookup::Member => lookup::of_member(
                self.call,
                &self.operands.turbofish,
                self.call.names_free_function(),
                Hidden::Maker,
            ),
            _ => lookup::hidden(rt, self.call, lookup, Hidden::Maker),
        };
        let callee = if self.call.is_method() {
            code!(#rt::Witness::<#rt::InherentMethod>::NEW)
        } else {
            code!(__tco_callee.named())
        };
        let values = names::variables("argument", self.call.arity);
        code! {at span=>
            let (#(#values,)*) = __tco_call;
            let __tco_maker = #rt::has_maker(__tco_gate, #maker, #callee, __tco_types, __tco_returns).maker();
            let __tco_call = __tco_maker(#(#values),*).permit();
        }
    }

    /// The ordinary call beside it has the compiler check that it may call an `unsafe fn`.
    fn ask_for_address(&self, annotated: Annotated) -> TokenStream {
        let (rt, span, name) = (self.w.rt, self.call.ident.span(), hygienic(&self.call.ident));
        let (pointer, turbofish) = (pointer(rt, self.call.arity), &self.operands.turbofish);
        let path = if self.call.is_method() {
            code!(Self::#name #turbofish)
        } else {
            self.operands.head()
        };
        let found = match annotated {
            Annotated::Member => code!((#rt::Gate::<#rt::Open>::NEW, #path)),
            Annotated::Generic(lookup) => {
                let is_annotated = lookup::hidden(rt, self.call, lookup, Hidden::IsGeneric);
                code!((#is_annotated, #path))
            }
            Annotated::Provided => {
                traits::provided_method(self.w, &name, self.call.arity).unwrap_or_default()
            }
        };
        let is_written = !self.call.is_method() && annotated != Annotated::Provided;
        let tie = is_written.then(|| code!(__tco_callee.is(&__tco_function);));
        let ask = dead(
            rt,
            code! {
                #tie
                let __tco_signature = (__tco_types.any(), __tco_returns.any());
                __tco_gate.equals(__tco_is_annotated.and(#rt::compare(&__tco_pointer.signature().any(), &__tco_signature).same()));
            },
        );
        let (values, method) =
            (names::variables("argument", self.operands.arguments.len()), &self.call.ident);
        let for_method = self.call.is_method().then(|| code! {at span=>
            let __tco_pointer = __tco_pointer.for_method(__tco_gate, __tco_types.paired(__tco_result), |_, (__tco_this, #(#values,)*)| {
                { __tco_this }.#method #turbofish(#(#values),*)
            });
        });
        let is_sure = self.is_sure_of_self();
        code! {at span=>
            let (__tco_is_annotated, __tco_function) = #found;
            let __tco_is_annotated = __tco_is_annotated #is_sure;
            let __tco_pointer = #pointer;
            #ask
            #for_method
            __tco_gate.needs_std();
            let __tco_call = unsafe { __tco_gate.if_open(__tco_returns, __tco_pointer.call(#rt::NO_TWIN, __tco_gate.cast(__tco_call))) };
        }
    }
}

/// Whether a type is a reference, or plainly a pointer to something unsized.
fn may_be_coerced_to(ty: &Type) -> bool {
    let Type::Path(syn::TypePath { path, .. }) = ty else {
        return matches!(ty, Type::Reference(_));
    };
    let Some(PathArguments::AngleBracketed(list)) =
        path.segments.last().map(|last| &last.arguments)
    else {
        return false;
    };
    let Some(GenericArgument::Type(inner)) = list.args.last() else { return false };
    matches!(bare_type(inner), Type::TraitObject(_) | Type::Slice(_))
        || last_name(path) == "Pin" && may_be_coerced_to(inner)
}
