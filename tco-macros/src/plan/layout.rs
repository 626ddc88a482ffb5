//! Where a function's body goes, how its entry checks the stack, and what stands beside it.

use syn::{Type, TypeParam};

use super::site::{Question, Site};
use crate::input::function::{Function, Home, Receives};
use crate::input::options::{Mode, Stack};
use crate::input::syntax::{last_name, mentions, name_of, PRIMITIVE_TYPES};
use crate::scan::{MacroUse, Survey};

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// In the function, and untouched.
    AsWritten,
    /// In the function. A descriptor starts a chain of its own.
    Rewritten,
    /// In a hidden function beside it.
    Twin,
    /// In a closure that serves as the twin, where nothing can stand beside the function.
    ClosureTwin,
    /// In an async block that is a frame on the heap.
    Heap,
}

impl Place {
    fn is_hidden_function(self) -> bool {
        matches!(self, Place::Twin | Place::Heap)
    }
}

/// How a body that stays in its function gets to a new segment of stack.
#[derive(Clone, Copy, PartialEq)]
pub enum StackCheck {
    None,
    /// The body is a closure, which is called in place or on the segment.
    Closure,
    /// The body is a future that checks when it is polled. A box lets it hold another of its kind.
    Future {
        is_boxed: bool,
    },
    /// The function calls itself on the segment. Unlike a closure, that keeps the caller's location,
    /// the section, and the inference of an `impl Trait`.
    CallAgain {
        may_find_namesake: bool,
    },
    /// The same through an inner function, where the function's own name may not be in scope.
    InnerFunction,
}

/// Which limits stop a function from growing the stack.
#[derive(Clone, Copy, PartialEq)]
pub enum Limit {
    /// No limit applies, since a destructor must not unwind.
    None,
    /// Only that of `with_stack`.
    Explicit,
    Any,
}

/// What must also hold for a call of a method's own name to be a self call.
#[derive(Clone, Copy, PartialEq)]
pub enum OwnTest {
    None,
    /// In a trait impl: no inherent method has the name. Known at compile time.
    NotShadowed,
    /// The same for a method that is annotated alone. Known to the optimiser, though not for certain.
    InThisImpl,
    /// In an inherent impl: no variant of the enum has the name. If one does, the method panics.
    NotVariant,
}

/// How the receiver of a loop's next round becomes `self`.
#[derive(Clone, Copy, PartialEq)]
pub enum NextSelf {
    /// It must live as long as the first.
    Assigned,
    /// It may have another lifetime, which a dead call to the method shows to be valid.
    Relabelled,
    /// The same where that call may go to a namesake, so the declared receiver is checked too.
    RelabelledAsDeclared,
}

/// What the hidden items say of a function.
#[derive(Clone, Copy)]
pub struct HiddenItems {
    /// Whether other functions can eliminate their calls to it.
    pub has_twin: bool,
    /// Whether it may tail-call an annotated function other than itself.
    pub continues_chain: bool,
    /// Whether the finder is emitted only after the function's other attributes, because one of those
    /// may remove the entry and leave its name to another function.
    pub finder_waits: bool,
}

pub struct Layout {
    pub place: Place,
    pub stack_check: StackCheck,
    /// Whether the body returns an async block, which needs a check of its own when it is polled.
    pub checks_returned_future: bool,
    pub limit: Limit,
    pub own_test: OwnTest,
    pub hidden: Option<HiddenItems>,
    /// An enum named `char` would hide the primitive type.
    pub companion_is_module: bool,
    pub has_loop: bool,
    /// Whether just one site may go to another function. A `tail!` in a macro does not count, because
    /// it always checks the headroom.
    pub is_relay: bool,
    /// Whether generated code assigns to `self`, in place of binding it anew.
    pub assigns_self: bool,
    /// For a method with a loop.
    pub next_self: Option<NextSelf>,
    /// A `const fn` cannot take a tuple apart if its fields might need dropping. It assigns each
    /// parameter instead, which is the same unless one is `&mut` and so may be borrowed in two phases.
    pub keeps_arguments_apart: bool,
    /// Whether a twin runs the body as an async block, which it polls once. That catches a hidden
    /// `return`, and drops an owned `self` before the next call.
    pub is_polled: bool,
    /// Whether a macro in the body may expand to `tail!`.
    pub accepts_tail_in_macro: bool,
}

impl Layout {
    pub fn new(
        function: &Function,
        survey: &Survey,
        sites: &[Site],
        is_on_heap: bool,
        has_late_errors: bool,
    ) -> Self {
        let (exits, has_loop) =
            (sites.iter().any(Site::may_exit), sites.iter().any(Site::may_loop));
        let twin_is_closure =
            function.trait_path().is_some() || function.may_be_in_trait_impl() && !exits;
        let can_move = function.makes_descriptors() && !must_stay(function, twin_is_closure);
        // Giving a function hidden items changes what may stand beside it, and what its callers may lend.
        let has_items_anyway = match function.home {
            Home::Module => !function.is_public() || has_loop,
            _ => function.trait_path().is_none() && !function.may_be_in_trait_impl(),
        };
        let accepts_tail_in_macro = can_move
            && !is_on_heap
            && match survey.macro_use {
                MacroUse::None => false,
                MacroUse::Unlikely => exits,
                MacroUse::Possible => exits || has_items_anyway,
                MacroUse::Dispatch => true,
            };
        let goes_to_twin = can_move && (exits || accepts_tail_in_macro);
        let is_touched = has_late_errors
            || survey.has_misplaced_tail
            || survey
                .calls
                .iter()
                .zip(sites)
                .any(|(call, site)| call.is_marked() || !site.is_untouched());
        let place = match goes_to_twin {
            _ if is_on_heap => Place::Heap,
            true if twin_is_closure => Place::ClosureTwin,
            true => Place::Twin,
            false if is_touched => Place::Rewritten,
            false => Place::AsWritten,
        };
        let mut questions = sites.iter().flat_map(|site| &site.refusals);
        let continues_chain = goes_to_twin && exits
            || questions.any(|(question, _)| matches!(question, Question::AnyContinuesChain(_)));
        let has_own_items = place.is_hidden_function();
        let takes_self_by_value = function.receives() == Some(Receives::Owned);
        let own_test = match function.home {
            Home::TraitImpl(..) => OwnTest::NotShadowed,
            // Hidden methods would not compile in a trait impl.
            _ if function.may_be_in_trait_impl() && !has_own_items => OwnTest::InThisImpl,
            Home::Inherent(_) | Home::UnseenImpl if !function.is_const() => OwnTest::NotVariant,
            _ => OwnTest::None,
        };
        Layout {
            place,
            has_loop,
            is_relay: sites.iter().filter(|site| site.may_exit()).count() == 1,
            assigns_self: has_loop || exits || has_own_items || goes_to_twin,
            keeps_arguments_apart: function.is_const() && !takes_unique_reference(function),
            accepts_tail_in_macro,
            stack_check: stack_check(function, survey),
            checks_returned_future: function.returns_pinned_block(),
            limit: match function.options.mode {
                _ if function.may_be_destructor() => Limit::None,
                Mode::Deep => Limit::Explicit,
                _ => Limit::Any,
            },
            hidden: hidden_items(function, continues_chain, has_own_items, has_loop),
            companion_is_module: function.is_free() && PRIMITIVE_TYPES.contains(&&*function.name),
            is_polled: matches!(place, Place::Twin | Place::ClosureTwin)
                && (survey.hides_return || takes_self_by_value),
            next_self: function
                .receives()
                .filter(|_| has_loop)
                .map(|_| next_self(function, own_test)),
            own_test,
        }
    }

    /// Whether the entry starts a chain at the twin, and does not hold the body itself.
    pub fn starts_chain(&self) -> bool {
        !matches!(self.place, Place::AsWritten | Place::Rewritten)
    }

    /// Whether the body is in a hidden function.
    pub fn body_moves(&self) -> bool {
        self.place.is_hidden_function()
    }

    /// Whether the body's own `return` has to give a `Done`.
    pub fn returns_done(&self) -> bool {
        matches!(self.place, Place::Twin | Place::ClosureTwin) && !self.is_polled
    }
}

fn next_self(function: &Function, own_test: OwnTest) -> NextSelf {
    if own_test != OwnTest::InThisImpl {
        NextSelf::Relabelled
    } else if function.has_free_receiver_lifetime() && !function.returns_impl_trait {
        NextSelf::RelabelledAsDeclared
    } else {
        NextSelf::Assigned
    }
}

fn takes_unique_reference(function: &Function) -> bool {
    let is_unique =
        |ty: &Type| matches!(ty, Type::Reference(reference) if reference.mutability.is_some());
    function.receives() == Some(Receives::Unique)
        || function.parameter_types().flatten().any(is_unique)
}

/// A destructor's entry cannot name itself, and a closure has neither a caller's location nor a section.
fn must_stay(function: &Function, twin_is_closure: bool) -> bool {
    function.may_be_destructor()
        || twin_is_closure && (seems_tracked(function) || function.has_attribute("link_section"))
}

/// Whether the trait, which the attribute cannot see, is likely to declare `#[track_caller]`.
fn seems_tracked(function: &Function) -> bool {
    let is_index = function.trait_path().is_none_or(|path| last_name(path).starts_with("Index"))
        && matches!(function.name.as_str(), "index" | "index_mut");
    is_index || ["Location", "caller"].iter().all(|word| mentions(&function.source.body, word))
}

fn hidden_items(
    function: &Function,
    continues_chain: bool,
    has_own_items: bool,
    has_loop: bool,
) -> Option<HiddenItems> {
    let obstacle =
        if continues_chain { function.twin_obstacle() } else { function.forwarding_obstacle() };
    let has_twin = obstacle.is_none();
    let is_needed = match function.home {
        _ if function.options.local || function.only_grows() => false,
        // A re-export would carry the companion into a module of its name, as in `use parse::parse`.
        // That is not worth it for a function that cannot make a chain any longer. With a loop it
        // is there even if it has nothing to say, because it fails in an impl.
        Home::Module => {
            has_loop || continues_chain || has_own_items || has_twin && !function.is_public()
        }
        Home::UnseenImpl | Home::Inherent(_) => {
            continues_chain || has_own_items || has_twin && !function.may_be_in_trait_impl()
        }
        Home::Trait(_) => function.forwarding_obstacle().is_none(),
        Home::TraitImpl(..) => false,
    };
    let finder_waits = has_twin && function.may_be_removed();
    is_needed.then_some(HiddenItems { has_twin, continues_chain, finder_waits })
}

fn stack_check(function: &Function, survey: &Survey) -> StackCheck {
    let options = &function.options;
    let is_boxed = function.is_async() && matches!(options.mode, Mode::Grow | Mode::Deep);
    if options.local || function.is_const() || options.stack != Stack::Grows && !is_boxed {
        return StackCheck::None;
    }
    if function.is_async() {
        return StackCheck::Future { is_boxed };
    }
    // From a closure, such a call could not pass on the lifetimes that the result captures.
    let returns_own_call = function.returns_impl_trait
        && survey.calls.iter().any(|call| {
            call.position.is_tail()
                && call.name().is_some_and(|name| name_of(name) == function.name)
        });
    let returns_closure = function.returns_impl_trait
        && ["Fn", "FnMut", "FnOnce"].iter().any(|name| mentions(&function.sig().output, name));
    let may_be_tracked = match function.home {
        Home::TraitImpl(..) => {
            seems_tracked(function) || !options.may_be_wrapped && !may_omit_bounds(function, survey)
        }
        _ => function.may_be_in_trait_impl() && seems_tracked(function),
    };
    let needs_own_frame =
        ["track_caller", "link_section"].iter().any(|name| function.has_attribute(name));
    if function.may_be_destructor()
        || !(needs_own_frame || may_be_tracked || returns_closure || returns_own_call)
    {
        StackCheck::Closure
    } else if function.is_alone && function.is_free() && !returns_own_call {
        StackCheck::InnerFunction
    } else {
        let may_find_namesake = match function.home {
            Home::Module => function.is_alone,
            Home::UnseenImpl | Home::Inherent(_) => true,
            Home::TraitImpl(..) | Home::Trait(_) => false,
        };
        StackCheck::CallAgain { may_find_namesake }
    }
}

/// An impl may leave out the bounds of its trait's method, and could then not call that method. A
/// macro in the body tips the balance, since it may panic at the caller's location.
fn may_omit_bounds(function: &Function, survey: &Survey) -> bool {
    let generics = &function.sig().generics;
    let is_unbounded = |param: &TypeParam| {
        param.bounds.is_empty() && !mentions(&generics.where_clause, &param.ident.to_string())
    };
    generics.type_params().any(is_unbounded) && survey.macros.is_empty()
}
