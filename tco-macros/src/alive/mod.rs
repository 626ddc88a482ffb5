//! What may still be alive at an eliminated call, as far as syntax shows.
//!
//! Syntax cannot tell which of those values have a destructor. So dead code takes a *witness* of each
//! type where the value is made, and the site has the compiler test it.

mod operand;
mod pattern;
mod pointer;
mod walk;

use std::collections::{HashMap, HashSet};

use proc_macro2::{Ident, Span, TokenStream};
use syn::{Block, Expr, FnArg, Stmt, Type};

pub use self::pattern::moves_whole;
use crate::input::function::Function;
use crate::names::{self, code};
use crate::scan::Key;
use crate::syntax::{bare_type, is_primitive, name_of, variables_in};

/// What a site wants to know.
#[derive(Clone, Copy)]
pub struct Demand {
    /// If it may, only an argument that plainly points to a local is of interest.
    pub may_drop_early: bool,
    pub receiver: Receiver,
}

/// What the call does with its receiver, as far as its site knows.
#[derive(Clone, Copy)]
pub enum Receiver {
    Moved,
    /// The borrow checker refuses the call if it borrows a local one.
    KeptBorrowed,
    Unknown,
}

/// Something that the call would end, if its type passes the `test`.
#[derive(Clone)]
pub struct Held {
    pub test: Test,
    pub witness: usize,
    /// An expression of the type, where the value cannot be looked at in place.
    pub copy: Option<TokenStream>,
    /// The fields that lead to the part whose `as_ptr` was called. It counts if that holds its own data.
    pub storage: Option<TokenStream>,
    /// The witness of the value in which a pattern has left this part.
    pub part_of: Option<usize>,
    /// Whether it counts only if that value is a `Box`.
    pub is_in_box: bool,
    /// The variable, or the macro. A temporary has no name.
    pub name: Option<String>,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Test {
    NeedsDrop,
    /// The same, unless it is a `Box` that `*` has emptied.
    NeedsDropUnlessEmptied,
    /// The same, if a method can have copied its `self` out through it. Any other has moved it.
    NeedsDropIfDereferenced,
    /// A pattern has moved all its fields, which it can only have done if there is no impl of `Drop`.
    ImplementsDrop,
    /// What a macro may have declared, or another value whose type cannot be had.
    Unknown,
    /// A pointer goes to the variable itself.
    PointedAt,
    /// A pointer goes to a part of it, unless it is a reference.
    PointedInto,
}

#[derive(Default)]
pub struct AtSite {
    pub held: Vec<Held>,
    /// The witnesses that each copy of the receiver, and of the arguments, must declare. A closure
    /// has another type in each.
    pub in_receiver: Vec<usize>,
    pub in_arguments: Vec<usize>,
}

#[derive(Default)]
pub struct Findings {
    pub sites: HashMap<Key, AtSite>,
    /// The witnesses that the function declares.
    pub witnesses: Vec<usize>,
    /// Statements that go after the parameters are bound.
    pub of_parameters: Vec<Stmt>,
}

/// The first walk learns which witnesses the sites need, and the second puts those into `body`.
pub fn find(function: &Function, body: &mut Block, demands: &HashMap<Key, Demand>) -> Findings {
    let mut needed = HashSet::new();
    let mut walk = |needed: &HashSet<usize>| {
        let rt = function.options.runtime();
        let state = State::default();
        let mut walker = Walker {
            rt,
            demands,
            needed,
            count: 0,
            is_in_macro: false,
            is_in_let: false,
            state,
            findings: Findings::default(),
        };
        walker.findings.of_parameters = walker.parameters(function);
        walker.block(body);
        walker.findings
    };
    let findings = walk(&needed);
    for held in findings.sites.values().flat_map(|site| &site.held) {
        let has_witness =
            held.copy.is_none() && !matches!(held.test, Test::Unknown | Test::PointedAt);
        needed.extend(has_witness.then_some(held.witness).into_iter().chain(held.part_of));
    }
    if needed.is_empty() { findings } else { walk(&needed) }
}

/// A variable, or with no name a temporary.
#[derive(Clone)]
struct Slot {
    name: Option<String>,
    whole: Held,
    /// Whether its declaration shows that it has no destructor.
    is_trivial: bool,
    is_reference: bool,
    /// What it may still hold.
    left: Vec<Held>,
    pointers: Vec<Held>,
}

#[derive(Clone, Default)]
struct State {
    slots: Vec<Slot>,
    /// Whether control cannot get here.
    has_left: bool,
}

impl State {
    /// What holds where control comes from here or from `other`.
    fn merge(&mut self, other: State) {
        if self.has_left {
            *self = other;
        } else if !other.has_left {
            for (slot, other) in self.slots.iter_mut().zip(other.slots) {
                for (own, more) in
                    [(&mut slot.left, other.left), (&mut slot.pointers, other.pointers)]
                {
                    for held in more {
                        let is_new =
                            |known: &Held| (known.witness, known.test) != (held.witness, held.test);
                        own.extend(own.iter().all(is_new).then_some(held));
                    }
                }
            }
        }
    }

    fn position_of(&self, name: &Ident) -> Option<usize> {
        let name = Some(name_of(name));
        self.slots.iter().rposition(|slot| slot.name == name)
    }

    fn find(&mut self, name: &Ident) -> Option<&mut Slot> {
        self.position_of(name).map(|at| &mut self.slots[at])
    }

    /// Code can name a variable that has been moved only to give it a new value.
    fn revive(&mut self, name: &str) {
        if let Some(slot) = self.slots.iter_mut().rfind(|slot| slot.name.as_deref() == Some(name)) {
            slot.left = Vec::from_iter((!slot.is_trivial).then(|| slot.whole.clone()));
        }
    }

    fn revive_all_in(&mut self, tokens: impl quote::ToTokens) {
        if self.slots.iter().any(|slot| !slot.is_trivial) {
            variables_in(tokens).iter().for_each(|name| self.revive(name));
        }
    }
}

struct Walker<'a> {
    rt: TokenStream,
    demands: &'a HashMap<Key, Demand>,
    needed: &'a HashSet<usize>,
    count: usize,
    /// Nothing can be put among a macro's arguments.
    is_in_macro: bool,
    /// Whether this is a `let` that may extend the life of temporaries.
    is_in_let: bool,
    state: State,
    findings: Findings,
}

impl Walker<'_> {
    /// A new witness, and its variable if a site needs it.
    fn witness(&mut self) -> (usize, Option<Ident>) {
        self.count += 1;
        let is_needed = self.needed.contains(&self.count);
        self.findings.witnesses.extend(is_needed.then_some(self.count));
        (self.count, is_needed.then(|| names::variable("type", self.count)))
    }

    fn dead(&self, statements: TokenStream) -> Stmt {
        Stmt::Expr(Expr::Verbatim(crate::emit::dead(&self.rt, statements)), None)
    }

    fn push(&mut self, name: Option<String>, span: Span, ty: Option<&Type>) -> Option<Ident> {
        let (witness, variable) = self.witness();
        let whole = Held {
            test: Test::NeedsDrop,
            witness,
            copy: None,
            storage: None,
            part_of: None,
            is_in_box: false,
            name: name.clone(),
            span,
        };
        let is_trivial = ty.is_some_and(is_trivial);
        let is_reference = ty.is_some_and(|ty| matches!(bare_type(ty), Type::Reference(_)));
        let left = Vec::from_iter((!is_trivial).then(|| whole.clone()));
        self.state.slots.push(Slot {
            name,
            whole,
            is_trivial,
            is_reference,
            left,
            pointers: Vec::new(),
        });
        variable
    }

    fn push_unknown(&mut self, name: Option<String>, span: Span) {
        self.push(None, span, None);
        for held in self.state.slots.last_mut().into_iter().flat_map(|slot| &mut slot.left) {
            (held.test, held.name) = (Test::Unknown, name.clone());
        }
    }

    fn declare(&mut self, name: &Ident, ty: Option<&Type>) -> Option<Stmt> {
        let witness = self.push(Some(name_of(name)), name.span(), ty)?;
        Some(self.dead(code!(#witness.is(&#name);)))
    }

    fn parameters(&mut self, function: &Function) -> Vec<Stmt> {
        let mut statements = Vec::new();
        for (at, input) in function.sig.inputs.iter().enumerate() {
            match input {
                FnArg::Receiver(receiver) => {
                    statements.extend(
                        self.declare(
                            &receiver.self_token.into(),
                            function.receiver_type().as_ref(),
                        ),
                    );
                }
                FnArg::Typed(typed) if pattern::moves_whole(&typed.pat) => {
                    statements.extend(self.bind(&typed.pat, Some(&typed.ty)));
                }
                FnArg::Typed(typed) => {
                    let (whole, slot) = (names::variable("whole", at), self.state.slots.len());
                    let witness =
                        self.push(None, syn::spanned::Spanned::span(&typed.pat), Some(&typed.ty));
                    statements
                        .extend(witness.map(|witness| self.dead(code!(#witness.is(&#whole);))));
                    statements.extend(self.take_apart(pattern::Source::Slot(slot), &typed.pat));
                    statements.extend(self.bind(&typed.pat, None));
                }
            }
        }
        statements
    }
}

/// Whether a type is built in, and has no destructor.
fn is_trivial(ty: &Type) -> bool {
    match bare_type(ty) {
        Type::Reference(_) | Type::Ptr(_) | Type::FnPtr(_) | Type::Never(_) => true,
        Type::Tuple(tuple) => tuple.elems.iter().all(is_trivial),
        Type::Array(array) => is_trivial(&array.elem),
        Type::Path(ty) => ty.path.get_ident().is_some_and(|name| is_primitive(&name_of(name))),
        _ => false,
    }
}
