//! Every name that generated code makes up.
//!
//! Variables and labels are hygienic, so user code cannot read them. Items are not, and a user's item
//! can clash with a variable or hide it, so all have a prefix.

use proc_macro2::{Ident, Span};
use quote::format_ident;
use syn::ext::IdentExt;
use syn::Lifetime;

/// The attribute by which one expansion tells the next which conditions hold.
pub const CFG_NOTE: &str = "__tco_cfg";

/// The attribute by which `scan` tells `emit` the number of a call or a macro, or that a `return` is the function's own.
pub const TAG: &str = "__tco_tag";

/// The attribute that emits hidden functions only if their entry is still there.
pub const BESIDE: &str = "__tco_beside";

pub fn item(name: &str) -> Ident {
    Ident::new(name, Span::call_site())
}

macro_rules! names {
    ($($(#[$doc:meta])* $name:ident: $Kind:ident = $text:literal,)*) => {
        /// The names that need no number, at one place in the source.
        #[derive(Clone)]
        pub struct Names {
            span: Span,
            $($(#[$doc])* pub $name: $Kind,)*
        }

        impl Names {
            pub fn at(span: Span) -> Self {
                Names { span, $($name: $Kind::new($text, span),)* }
            }
        }

        const UNNUMBERED: &[&str] = &[$($text),*];
    };
}

names! {
    // Around a body.
    /// The function's own arguments as a tuple.
    arguments: Ident = "__tco_arguments",
    /// The arguments of the loop's next round. The compiler shows this name if one borrows a local.
    next_round: Ident = "the_tail_call_that_tco_eliminates",
    /// A witness of that tuple's type.
    shape: Ident = "__tco_shape",
    /// A witness of the return type.
    returns: Ident = "__tco_returns",
    /// The function itself.
    own: Ident = "__tco_own",
    /// The token that leads to the chain's frame.
    inside: Ident = "__tco_inside",
    /// The stack of heap frames.
    frames: Ident = "__tco_frames",
    /// A witness of a fn pointer with the method's declared receiver and result.
    declared: Ident = "__tco_declared",
    /// A closure or a future that holds the body.
    body: Ident = "__tco_body",
    /// An integer whose type shows whether any macro in the body expands to `tail!`.
    has_tail: Ident = "__tco_has_tail",
    /// The module of the function that packs the arguments of a self call.
    pack: Ident = "__tco_self",
    /// The borrow in a receiver whose type is written out.
    lent: Lifetime = "'__tco_lent",
    again: Lifetime = "'__tco_again",
    returning: Lifetime = "'__tco_return",
    /// The block whose value is the call that takes a heap frame's place.
    replacing: Lifetime = "'__tco_replace",
    /// The block out of which a borrow is carried, to show that it is not of a local.
    escaping: Lifetime = "'__tco_escape",
    escaped: Ident = "the_raw_pointer_in_a_call_that_tco_eliminates",

    // At a call site.
    callee: Ident = "__tco_callee",
    /// Where a finder puts a twin.
    found: Ident = "__tco_found",
    marker: Ident = "__tco_callee_marker",
    /// A function that is `unsafe` to call if the callee is.
    requirement: Ident = "__tco_requirement",
    way: Ident = "__tco_way",
    link: Ident = "__tco_link",
    /// A witness of `Yes` or `No`, which makes the code behind it live or dead.
    verdict: Ident = "__tco_verdict",
    /// The verdict on a call that is written in two forms.
    is_eliminated: Ident = "__tco_is_eliminated",
    /// A witness of the receiver's type as it is written.
    written: Ident = "__tco_written",
    /// A witness of the receiver's type as the method takes it.
    wanted: Ident = "__tco_wanted",
    receiver: Ident = "__tco_receiver",
    /// The arguments after the receiver.
    rest: Ident = "__tco_rest",
    walk: Ident = "__tco_walk",
    /// A descriptor.
    call: Ident = "__tco_call",
    value: Ident = "__tco_value",
    /// A local trait that answers for a type with no hidden method.
    fallback: Ident = "__TcoFallback",
    /// A local type with a method of the callee's name.
    stand_in: Ident = "__TcoStandIn",
}

/// Whether a generated variable may have this name.
pub fn is_taken(name: &str) -> bool {
    let numbered = name.rsplit_once('_').filter(|(_, number)| number.parse::<usize>().is_ok());
    UNNUMBERED.contains(&name)
        || numbered
            .is_some_and(|(stem, _)| stem.starts_with("__tco_") || UNNUMBERED.contains(&stem))
}

/// The hidden functions of an annotated function.
#[derive(Clone, Copy, PartialEq)]
pub enum Hidden {
    /// Says by its return type what kind of function this is.
    Marker,
    /// The same with the method's own receiver, so that it resolves as the method does.
    ReceiverMarker,
    /// Gives a site the function's identity and its twin.
    Find,
    Twin,
    /// The twin under a name that an annotated trait has too.
    ReceiverTwin,
    Body,
    /// Returns the body as a frame for the heap.
    Heap,
}

impl Names {
    /// A hidden function: beside `method`, or else in a companion.
    pub fn hidden(&self, role: Hidden, method: Option<&Ident>) -> Ident {
        let stem = match role {
            Hidden::Marker | Hidden::ReceiverMarker => "marker",
            Hidden::Find => "find",
            Hidden::Twin => "twin",
            Hidden::ReceiverTwin => "call",
            Hidden::Body => "body",
            Hidden::Heap => "heap",
        };
        let span = self.span;
        match (role, method.map(Ident::unraw)) {
            (_, None) => format_ident!("__tco_{stem}", span = span),
            // The compiler shows these two names when the attribute is missing or misplaced.
            (Hidden::Marker, Some(name)) => {
                format_ident!("__{name}_needs_tco_on_the_impl_block", span = span)
            }
            (Hidden::ReceiverMarker, Some(name)) => {
                format_ident!("__{name}_needs_tco_on_its_impl_or_trait", span = span)
            }
            (_, Some(name)) => format_ident!("__tco_{stem}_{name}", span = span),
        }
    }

    /// One of several variables of a `kind`, such as `argument`.
    pub fn numbered(&self, kind: &str, number: usize) -> Ident {
        format_ident!("__tco_{kind}_{number}", span = self.span)
    }

    /// The variable that takes a descriptor out of the body; see `next_round`.
    pub fn next_call(&self, exit: usize) -> Ident {
        format_ident!("{}_{exit}", self.next_round, span = self.span)
    }

    pub fn label(&self, kind: &str, number: usize) -> Lifetime {
        Lifetime::new(&format!("'__tco_{kind}_{number}"), self.span)
    }

    /// One of several types or type parameters.
    pub fn numbered_type(&self, kind: &str, number: usize) -> Ident {
        format_ident!("__Tco{kind}{number}", span = self.span)
    }
}
