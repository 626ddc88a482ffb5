//! What is to happen at one call.

use proc_macro2::Ident;
use syn::Path;

use crate::input::function::Receives;
use crate::input::syntax::same_tokens;

/// A way to ask the compiler for a callee's hidden items.
#[derive(Clone)]
pub enum Probe {
    /// Imports the path, which brings the companion of a free function with it.
    Import(Path),
    /// Looks in the module for a name that an import could fail on.
    Lookup(Ident),
    /// Looks beside a method of `Self`.
    Sibling(Ident),
}

impl PartialEq for Probe {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Probe::Import(a), Probe::Import(b)) => same_tokens(a, b),
            (Probe::Lookup(a), Probe::Lookup(b)) | (Probe::Sibling(a), Probe::Sibling(b)) => a == b,
            _ => false,
        }
    }
}

/// A way to the callee, which the compiler may find to be open.
#[derive(PartialEq)]
pub enum Way {
    /// The twin in a `Handler`.
    Handler,
    /// The twin of an annotated function.
    Twin(Probe),
    /// The address of an annotated function, for a call with a turbofish.
    AnnotatedAddress(Probe),
    /// The address of this member of a trait impl, if no inherent method has its name.
    TraitMember(usize),
    /// A method of an annotated trait that the caller's impl does not define.
    Provided(Probe),
    /// The caller's own loop.
    Own,
    /// The address of any function.
    Address,
    /// The hidden methods that the receiver has, which work on `dyn` too.
    Receiver,
}

/// How the eliminated call is written.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// As a function is called. For `self.m(..)` to a method in sight, that is `Self::m(self, ..)`.
    Function,
    /// Through the receiver, to `Self::m`.
    MethodOfSelf,
    /// Through the receiver, to a method that `Self` may not have.
    MethodOfReceiver,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Otherwise {
    /// The call is ordinary.
    Ordinary,
    /// There is no other case: one of the ways is always open.
    Unreachable,
    /// The call is refused.
    Refused,
}

/// A call that is eliminated by the first of its ways that is open.
pub struct LinkPlan {
    pub form: Form,
    pub ways: Vec<Way>,
    pub otherwise: Otherwise,
    /// Whether the arguments' temporaries would end at another point if the call were ordinary.
    pub moves_temporaries: bool,
    /// If there are any, one of these callees must continue a chain.
    pub only_if: Vec<Probe>,
    /// How the method takes its receiver, if that is known.
    pub receives: Option<Receives>,
    /// For `tail!(Name::m(..))`: the type or trait, since the receiver may be `dyn`.
    pub owner: Option<Owner>,
}

/// What stands before the method in `tail!(Name::m(..))`.
pub struct Owner {
    pub path: Path,
    /// If so, a call on a `dyn` value is refused: the hidden method is called as a method, which
    /// cannot choose among a trait's instances.
    pub picks_instance: bool,
    /// Whether it may be a trait that is not in scope.
    pub needs_import: bool,
}

impl LinkPlan {
    /// Whether the ordinary call must stand apart from the eliminated one, as it is written. Only a
    /// real method call borrows its receiver as one does, and a temporary has only one scope.
    pub fn has_two_forms(&self) -> bool {
        self.otherwise != Otherwise::Unreachable
            && (self.form != Form::Function || self.moves_temporaries)
    }

    pub fn may_loop(&self) -> bool {
        self.ways.contains(&Way::Own)
    }

    /// Whether the call may leave the body with a descriptor.
    pub fn may_exit(&self) -> bool {
        self.ways.iter().any(|way| *way != Way::Own)
    }
}

#[derive(Default)]
pub enum Jump {
    /// The call is ordinary.
    #[default]
    None,
    /// A self call, as its syntax shows.
    Loop,
    /// A `const fn` calls a method of its own name, on a value that may prove to be a `Self`.
    ConstLoop,
    Link(LinkPlan),
}

/// What the compiler is asked, in order to refuse a call if the answer is yes.
pub enum Question {
    AnyContinuesChain(Vec<Probe>),
    IsTraitMethod(Probe),
    PathIsOwn,
    PathIsNotOwn,
    /// Whether the method call resolves to this member.
    Reaches(usize),
    /// Whether `Self::name` is the method of the caller's trait.
    NotShadowed(Ident),
}

pub struct Refusal {
    pub problem: String,
    pub advice: String,
}

/// A call that goes to the heap frame of a member.
pub struct HeapCall {
    pub target: usize,
    /// Whether the callee takes the caller's place.
    pub is_tail: bool,
    /// If not, the compiler must first find that the method call resolves to the member.
    pub is_certain: bool,
}

/// How to retrace the resolution of a method call.
#[derive(Default)]
pub struct Sampling {
    /// The most types that can lie between the receiver's and the method's.
    pub steps: usize,
    /// The arguments whose types only the caller's own parameters can supply.
    pub generic_arguments: Vec<usize>,
}

/// What becomes of a guard, or of a raw pointer to a local, that the call would outlive.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum OnHazard {
    /// The call becomes a local macro, which cannot name the body's variables.
    Ignore,
    /// `tail!` accepts the early drop, so only a pointer that certainly dangles is refused.
    #[default]
    Refuse,
    RefuseOrWarn,
}

#[derive(Default)]
pub struct Site {
    pub refusals: Vec<(Question, Refusal)>,
    /// Tried before the jump.
    pub heap: Vec<HeapCall>,
    pub jump: Jump,
    pub sampling: Sampling,
    pub on_hazard: OnHazard,
    /// Whether the operands are evaluated before anything is decided; see `plan::nesting`.
    pub binds_operands: bool,
}

impl Site {
    pub fn is_untouched(&self) -> bool {
        self.refusals.is_empty() && self.heap.is_empty() && matches!(self.jump, Jump::None)
    }

    /// How many times the operands are written.
    pub fn copies(&self) -> usize {
        let has_two_forms = match &self.jump {
            Jump::None | Jump::Loop => false,
            Jump::ConstLoop => true,
            Jump::Link(link) => link.has_two_forms(),
        };
        1 + usize::from(has_two_forms) + self.heap.iter().filter(|call| !call.is_certain).count()
    }

    pub fn may_loop(&self) -> bool {
        match &self.jump {
            Jump::None => false,
            Jump::Loop | Jump::ConstLoop => true,
            Jump::Link(link) => link.may_loop(),
        }
    }

    pub fn may_exit(&self) -> bool {
        matches!(&self.jump, Jump::Link(link) if link.may_exit())
    }
}
