//! The resolver: from the ways in a plan to the variable `link`, which is a link or `Plain`.

use proc_macro2::TokenStream;
use quote::{quote, ToTokens};

use super::probe;
use super::writer::CallWriter;
use crate::emit::writer::{code, Writer};
use crate::input::syntax::name_of;
use crate::names::{Hidden, Names};
use crate::plan::site::{Form, LinkPlan, Probe, Way};

fn first_open(w: &Writer, ways: &[TokenStream]) -> TokenStream {
    let (first, others) = (ways.first(), ways.iter().skip(1));
    code!(w=> #first #(.or(#others))*)
}

impl CallWriter<'_> {
    /// For a callee that `path` names. Also binds `callee` to a reference to it.
    pub fn link_named(&mut self, plan: &LinkPlan, path: &TokenStream) -> TokenStream {
        let ways: Vec<_> = plan.ways.iter().map(|way| self.named_way(way, path)).collect();
        let (w, rt, Names { callee, way, link, value, returns, .. }) =
            (&self.w, &self.w.rt, &self.w.names);
        let bind = match plan.ways.contains(&Way::Handler) {
            true => {
                code!(w=> let (#way, #callee) = #rt::Value(#path).__tco_copied().__tco_by_handler(); let #callee = &#callee;)
            }
            false => code!(w=> let #callee = &#path;),
        };
        let arity = w.arity(self.call.arity);
        let match_result = (plan.may_exit() && !self.discards_value())
            .then(|| code!(w=> #returns.__tco_expecting(#link).__tco_match_result();));
        // The other forms call the callee anyway, where the compiler checks it for `unsafe`.
        let requirement = (plan.form != Form::Function && plan.has_two_forms()).then(|| {
            let arguments = std::iter::repeat_n(code!(w=> #rt::any()), self.call.arity);
            code!(w=> let _ = #link.callee(#arity)(#(#arguments),*);)
        });
        let infer = w.dead(&code!(w=> #link.__tco_match_bounds(); #match_result #requirement));
        let first_open = first_open(w, &ways);
        code! {w=>
            #bind
            let #way = #first_open;
            let #value = #way.copy(#callee);
            let #link = unsafe { #way.link(#arity, #value, #value) };
            #infer
        }
    }

    fn named_way(&mut self, way: &Way, path: &TokenStream) -> TokenStream {
        let own = (*way == Way::Own).then(|| self.own());
        let (w, rt, Names { callee, .. }) = (&self.w, &self.w.rt, &self.w.names);
        let by_address_if =
            |answer: TokenStream| code!(w=> #answer.choose(#rt::by_address(), #rt::Plain));
        let marker = |probe| probe::marker(w, probe);
        match (way, self.caller.zip(self.call.name())) {
            (Way::Handler, _) => w.names.way.clone().into_token_stream(),
            (Way::Twin(probe), _) => probe::by_twin(w, &probe::finder(w, probe)),
            (Way::AnnotatedAddress(probe), _) => {
                by_address_if(marker(probe).into_iter().chain(code!(w=> .has_twin())).collect())
            }
            (Way::Provided(probe), _) => {
                by_address_if(marker(probe).into_iter().chain(code!(w=> .is_in_trait())).collect())
            }
            (Way::TraitMember(member), Some((caller, name))) => {
                let in_trait = caller.path_in(caller.group[*member].trait_path(), name);
                by_address_if(code!(w=> #rt::compare(&#in_trait, #callee).__tco_same()))
            }
            (Way::Own, _) => code!(w=> #rt::compare(&#own, &#path).__tco_by_loop(#callee)),
            (Way::Address, _) => code!(w=> #rt::by_address()),
            // These need a receiver, or a caller in a group, so they are closed here.
            (Way::Receiver, _) | (Way::TraitMember(_), None) => code!(w=> #rt::Plain),
        }
    }

    /// For a method that only its `receiver` leads to.
    pub fn link_unnamed(&mut self, plan: &LinkPlan, receiver: &TokenStream) -> TokenStream {
        let unnamed_way = |way: &Way| match way {
            Way::Twin(_) => self.link_sibling(),
            Way::Provided(probe) => self.link_provided(probe),
            Way::Receiver => self.link_receiver(receiver),
            Way::Own => self.link_own(),
            // These need a path to the callee, so they are closed here.
            Way::Handler | Way::Address | Way::AnnotatedAddress(_) | Way::TraitMember(_) => {
                let (w, rt) = (&self.w, &self.w.rt);
                code!(w=> #rt::Plain)
            }
        };
        let links: Vec<_> = plan.ways.iter().map(unnamed_way).collect();
        let (link, first_open) = (&self.w.names.link, first_open(&self.w, &links));
        code!(self.w=> let #link = #first_open;)
    }

    pub fn link_own(&mut self) -> TokenStream {
        let arguments = self.own_arguments();
        let (w, rt, returns) = (&self.w, &self.w.rt, &self.w.names.returns);
        let (arguments, output) =
            (w.witness_of(&arguments), w.witness_of(&code!(w=> #returns.any())));
        code!(w=> #rt::link_own(#arguments, #output))
    }

    fn link_sibling(&self) -> TokenStream {
        let (w, rt, value) = (&self.w, &self.w.rt, &self.w.names.value);
        let [find, twin] =
            [Hidden::Find, Hidden::Twin].map(|role| w.names.hidden(role, self.call.name()));
        let link = self.meet_requirement(&code!(w=> #value.link_method(Self::#twin)));
        let (is_method, by_twin) =
            (self.is_method_of_self(), probe::by_twin(w, &code!(w=> Self::#find)));
        let link = code! {w=>
            let #value = #by_twin;
            #is_method.choose(#link, #rt::Plain)
        };
        self.call.name().map(|name| probe::with_fallback(w, name, &link)).unwrap_or_default()
    }

    /// `No` if `Self::name` is an annotated function without `self`. It needs `probe::with_fallback`.
    pub fn is_method_of_self(&self) -> TokenStream {
        let marker = probe::sibling_marker(&self.w, self.call.name());
        code!(self.w=> #marker.receives().is_method())
    }

    fn link_provided(&mut self, probe: &Probe) -> TokenStream {
        let own = self.own_arguments();
        let (w, rt, value) = (&self.w, &self.w.rt, &self.w.names.value);
        let (marker, owned) = (probe::marker(w, probe), w.witness_of(&code!(w=> #own.0)));
        let receiver = code! {w=>
            #value.receives().pick(#rt::Forms {
                shared: #rt::Witness::<&Self>::unknown(),
                unique: #rt::Witness::<&mut Self>::unknown(),
                owned: #owned,
            })
        };
        let link = self.link_hidden_method_if(&code!(w=> #value.is_in_trait()), &receiver);
        code!(w=> { let #value = #marker; #rt::std_or(#value.is_in_trait().negate()); #link })
    }

    /// For `tail!(receiver.method(..))`. The receiver's marker says how the method takes it.
    fn link_receiver(&mut self, receiver: &TokenStream) -> TokenStream {
        let (w, rt) = (self.w.clone(), self.w.rt.clone());
        let (Names { marker, wanted, .. }, name) =
            (&w.names, self.call.name().map(name_of).unwrap_or_default());
        let goal = w.names.hidden(Hidden::ReceiverMarker, self.call.name());
        // A method that is not annotated may come before the one whose hidden methods were found.
        let reaches = self.sampled(
            &code!(w=> #rt::Witness::of(&(#receiver)).__tco_lead(#rt::walk_all((#receiver).__tco_shared()).__tco_start())),
            Some(&goal),
        );
        let refusal = w.refuse_if(
            // The first part is always `Yes`. It depends on the marker, so a missing one gives no second error.
            &code!(w=> #marker.has_twin().or(#rt::Yes).and(#reaches.negate())),
            &format!("`tail!` cannot eliminate this call, which goes to a method `{name}` that is not `#[tco]`"),
            "put `#[tco]` on that method's impl or trait, or remove `tail!`; to pass over an impl for `&mut`, dereference the receiver",
        );
        let find = w.dead(&code! {w=>
            let #marker = (#receiver).#goal();
            #rt::std_or(#marker.is_in_trait().negate());
            #wanted.is(&#marker.receives().pick(#rt::Forms {
                shared: (#receiver).__tco_shared(),
                unique: (#receiver).__tco_unique(),
                owned: (#receiver).__tco_owned(),
            }));
            #refusal
        });
        let link = self.link_hidden_method(&quote!(#wanted));
        code!(w=> { let #wanted = #rt::Witness::unknown(); #find #link })
    }

    /// `Plain` for the answer `No`. The closure is then given a local type that has the hidden method.
    pub fn link_hidden_method_if(
        &self,
        answer: &TokenStream,
        receiver: &TokenStream,
    ) -> TokenStream {
        let (w, rt, stand_in) = (&self.w, &self.w.rt, &self.w.names.stand_in);
        let (twin, parameters) = (
            w.names.hidden(Hidden::ReceiverTwin, self.call.name()),
            w.parameters(1..self.call.arity),
        );
        let link = self.link_hidden_method(
            &code!(w=> #answer.choose(#receiver, #rt::Witness::<#stand_in>::unknown())),
        );
        code! {w=> ({
            struct #stand_in;
            impl #stand_in {
                fn #twin(self, #(#parameters: (),)* _: #rt::Sealed<#rt::Safe>) -> (#rt::Done<()>, #rt::Witness<()>) { #rt::dead() }
            }
            #answer.choose(#link, #rt::Plain)
        })}
    }

    /// The twin is a closure that calls the hidden method on a value of the type that `wanted` stands for.
    /// It assigns to that value while the method's witness is live, which compiles only if the method
    /// did not borrow the closure's own variable.
    fn link_hidden_method(&self, wanted: &TokenStream) -> TokenStream {
        let (w, rt, Names { receiver, inside, value, rest, .. }) =
            (&self.w, &self.w.rt, &self.w.names);
        let (twin, parameters) = (
            w.names.hidden(Hidden::ReceiverTwin, self.call.name()),
            w.parameters(1..self.call.arity),
        );
        let (arity, turbofish) =
            (w.arity(self.call.arity), self.call.turbofish().filter(|_| self.call.is_method()));
        self.meet_requirement(&code! {w=>
            #rt::link_receiver(#arity, #wanted, |mut #receiver, #(#parameters,)* #inside| {
                let (#value, #rest) = #receiver.#twin #turbofish(#(#parameters,)* #inside);
                if false { #receiver = #rt::any(); let _ = &#receiver; }
                let _ = &#rest;
                #value
            })
        })
    }

    /// The link that `make` returns with a function, which is `unsafe` to call if the method is.
    fn meet_requirement(&self, make: &TokenStream) -> TokenStream {
        let (w, Names { link, requirement, .. }) = (&self.w, &self.w.names);
        code!(w=> (match unsafe { #make } { (#link, #requirement) => { if false { #requirement(); } #link } }))
    }
}
