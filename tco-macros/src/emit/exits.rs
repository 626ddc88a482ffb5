//! How a tail call to another function leaves the body.
//!
//! It breaks out of a block that holds the parameters, which drops them and the locals. Each call has
//! a type of its own, so each has an *exit* of its own.

use proc_macro2::{Ident, TokenStream};
use syn::token::Brace;

use super::Writer;
use super::item::{async_move, in_braces};
use crate::names::{self, code};

/// Blocks for so many calls can nest without exhausting the compiler's own stack.
const MOST_BLOCKS: usize = 64;

/// What an exit carries.
#[derive(Clone, Copy, PartialEq)]
pub enum Carries {
    /// A call that a maker has packed.
    Made,
    /// Any other call.
    Call,
    /// The body of a heap frame.
    Frame,
}

pub struct Exits {
    /// Whether the body runs as an async block, out of which only a variable can carry a call.
    pub is_polled: bool,
    is_in_macro: bool,
    exits: Vec<Carries>,
}

impl Exits {
    pub fn new(is_polled: bool) -> Self {
        Exits { is_polled, is_in_macro: false, exits: Vec::new() }
    }

    /// Places the tests of headroom, so that a turn round an interpreter has only one. A dispatcher
    /// calls by address or has many exits, and an instruction has one, which goes back to it.
    pub fn rank(&self) -> u8 {
        match self.exits.iter().filter(|&&exit| exit == Carries::Made).count() {
            0 => 0,
            1 => 2,
            _ => 1,
        }
    }

    /// Whether this exit's call waits in an `Option`, since it shares its block or leaves an async one.
    fn waits(&self, number: usize) -> bool {
        self.is_polled || number >= MOST_BLOCKS || self.is_in_macro && number == 0
    }

    fn block_of(&self, number: usize) -> usize {
        if number < MOST_BLOCKS { number } else { MOST_BLOCKS + number % MOST_BLOCKS }
    }

    /// A statement that leaves with `call`.
    pub fn leave(&mut self, carries: Carries, call: TokenStream, rt: &TokenStream) -> TokenStream {
        let number = self.exits.len();
        self.exits.push(carries);
        let (label, variable) =
            (names::label(self.block_of(number)), names::variable("call", number));
        if self.waits(number) {
            code!(*#variable = #rt::Some(#call); break #label;)
        } else {
            // A destructor that panics on the way would leak the value of a `break`.
            code!(#variable = #call; break #label;)
        }
    }

    /// The one exit that every `tail!` in a macro takes. It must be the first.
    pub fn for_macros(&mut self) -> (Ident, syn::Lifetime) {
        self.is_in_macro = true;
        self.exits.push(Carries::Call);
        (names::variable("call", 0), names::label(0))
    }

    /// Puts the blocks around `inner`, and after each the statement that makes its call.
    pub fn surround(&self, w: Writer, braces: Brace, mut inner: TokenStream) -> TokenStream {
        let (rt, rank) = (w.rt, self.rank());
        let waiting: Vec<_> = (0..self.exits.len()).filter(|&number| self.waits(number)).collect();
        let make_if_waiting = |&number: &usize| {
            let (variable, make) =
                (names::variable("waiting", number), self.make(w, rank, number, code!(__tco_call)));
            code!(if let #rt::Some(__tco_call) = #variable { #make })
        };
        for block in 0..self.exits.len().min(2 * MOST_BLOCKS) {
            let (label, variable) = (names::label(block), names::variable("call", block));
            let make = self.make(w, rank, block, code!(#variable));
            let calls = waiting
                .iter()
                .filter(|&&number| self.block_of(number) == block)
                .map(make_if_waiting);
            inner = match self.waits(block) {
                _ if self.is_polled => code!(#label: { #inner }),
                true => {
                    code!(#label: { #inner } #(#calls)* #[allow(unreachable_code)] { #rt::dead(); })
                }
                false => code!(let #variable; #label: { #inner } #make),
            };
        }
        let variables =
            |role| waiting.iter().map(|&number| names::variable(role, number)).collect::<Vec<_>>();
        let (holders, borrows) = (variables("waiting"), variables("call"));
        let (declare, borrow) =
            (code!(#(let mut #holders = #rt::None;)*), code!(#(let #borrows = &mut #holders;)*));
        if !self.is_polled {
            return code!(#declare #borrow #inner);
        }
        // A hidden `return` needs a function that returns the user's type, and only an async block
        // can also be left without a value. Inlined, it keeps its variables in registers.
        let (calls, capture_self) = (waiting.iter().map(make_if_waiting), w.capture_self());
        let start = async_move(braces);
        let block = in_braces(
            braces,
            code! {
                #capture_self
                #[allow(unreachable_code)]
                if false { return __tco_returns.any(); }
                #inner
                #[allow(unreachable_code)]
                match #rt::pending::<#rt::Infallible>().await {}
            },
        );
        code! {
            #declare
            {
                #borrow
                let __tco_body = #rt::pin!(#rt::identity(#[inline(always)] #start #block));
                let __tco_context = &mut #rt::Context::from_waker(#rt::Waker::noop());
                #[allow(unreachable_code)]
                if let #rt::Poll::Ready(__tco_value) = #rt::Future::poll(__tco_body, __tco_context) {
                    return __tco_cx.finish(__tco_value);
                }
            }
            #(#calls)*
            #rt::stray_await()
        }
    }

    /// A statement that makes `call`.
    fn make(&self, w: Writer, rank: u8, number: usize, call: TokenStream) -> TokenStream {
        if !w.is_on_heap() {
            return code!(return __tco_cx.go::<#rank, _>(#call););
        }
        let release_self = super::body::release_self(w);
        let frame = if self.exits[number] == Carries::Frame {
            call
        } else {
            code!(__tco_frames.leave(#call))
        };
        code!(#release_self return __tco_frames.replace(__tco_returns, #frame).await;)
    }
}
