//! The check of the stack at a function's entry.

use proc_macro2::TokenStream;
use quote::{quote, ToTokens};
use syn::{Expr, FnArg, GenericParam, Pat, Stmt};

use super::{code, Writer};
use crate::model::{Function, Home};
use crate::options::{NonTail, Stack};
use crate::scan::Survey;
use crate::syntax::{last_name, mentions, name_of};

#[derive(PartialEq)]
enum Form {
    Unchecked,
    Closure,
    Future,
    CallAgain,
    Inner,
}

fn form(function: &Function, survey: &Survey) -> Form {
    let options = &function.options;
    let is_recursive_async = function.is_async() && matches!(options.non_tail, NonTail::Grow);
    if options.local || function.is_const() || options.stack != Stack::Grows && !is_recursive_async {
        return Form::Unchecked;
    }
    if function.is_async() {
        return Form::Future;
    }
    let returns_own_call = function.returns_impl_trait()
        && survey.calls.iter().any(|call| {
            call.position.is_tail() && call.name().is_some_and(|name| name_of(name) == function.name)
        });
    let output = function.sig().output.to_token_stream();
    let returns_closure = function.returns_impl_trait()
        && ["Fn", "FnMut", "FnOnce"].iter().any(|name| mentions(output.clone(), name));
    let may_be_tracked = match &function.home {
        Home::TraitImpl(..) => !is_destructor(function) && !options.may_be_wrapped && !omits_bounds(function),
        _ => false,
    };
    if !(function.has_attribute("track_caller") || may_be_tracked || returns_closure || returns_own_call) || is_destructor(function) {
        Form::Closure
    } else if function.is_alone && function.is_free() && !returns_own_call {
        Form::Inner
    } else {
        Form::CallAgain
    }
}

fn is_destructor(function: &Function) -> bool {
    function.name == "drop" && function.arity() == 1 && !function.is_free()
}

fn omits_bounds(function: &Function) -> bool {
    let generics = &function.sig().generics;
    generics.params.iter().any(|param| matches!(param, GenericParam::Type(param) if param.bounds.is_empty() && !mentions(generics.where_clause.to_token_stream(), &param.ident.to_string())))
}

impl Writer<'_> {
    pub(super) fn grower(&self) -> TokenStream {
        let (rt, name) = (&self.rt, &self.function.name);
        let limit = match self.function.options.non_tail {
            _ if is_destructor(self.function) => code!(self=> None),
            NonTail::Deep => code!(self=> Explicit),
            _ => code!(self=> Any),
        };
        code!(self=> &#rt::Grower { name: #name, limit: #rt::Limit::#limit })
    }

    pub(super) fn checked_function(&self, survey: &Survey) -> TokenStream {
        let (function, rt) = (self.function, &self.rt);
        let (attrs, vis) = (self.entry_attributes(false), &function.source.vis);
        let (mut sig, mut block) = (function.sig().clone(), function.source.body.clone().unwrap());
        let form = form(function, survey);
        if form == Form::Unchecked {
            return quote!(#(#attrs)* #vis #sig #block);
        }
        if let Some(Stmt::Expr(Expr::Call(call), None)) = block.stmts.last_mut() {
            if matches!(&*call.func, Expr::Path(path) if last_name(&path.path) == "pin") {
                if let Some(body @ Expr::Async(_)) = call.args.first_mut() {
                    let grower = self.grower();
                    *body = Expr::Verbatim(code!(self=> #rt::Checked::new(#grower, #body)));
                }
            }
        }
        let braces = block.brace_token;
        block.stmts.insert(0, Stmt::Item(syn::Item::Verbatim(code!(self=> const _: () = ();))));
        let (mut bindings, mut names, mut has_patterns) = (TokenStream::new(), Vec::new(), false);
        let is_simple = |input: &FnArg| match input {
            FnArg::Typed(typed) => matches!(&*typed.pat, Pat::Ident(name) if name.by_ref.is_none() && name.subpat.is_none()),
            _ => true,
        };
        let stays = matches!(form, Form::CallAgain | Form::Inner) && sig.inputs.iter().all(is_simple);
        for (index, input) in sig.inputs.iter_mut().enumerate() {
            let simple = is_simple(input);
            match input {
                FnArg::Receiver(receiver) => names.push(receiver.self_token.to_token_stream()),
                FnArg::Typed(typed) => {
                    let (pattern, attrs) = (typed.pat.clone(), &typed.attrs);
                    let name = match &*pattern {
                        Pat::Ident(name) if simple => name.ident.clone(),
                        _ => self.numbered("argument", index),
                    };
                    if !stays {
                        has_patterns = true;
                        bindings.extend(match simple {
                            true => code!(self=> #(#attrs)* let #pattern = #name;),
                            false => code!(self=> let mut #name = #name; #(#attrs)* let #pattern = #name;),
                        });
                        *typed.pat = syn::parse_quote!(#name);
                        typed.attrs.clear();
                    }
                    names.push(name.to_token_stream());
                }
            }
        }
        let output = self.return_type();
        let statements = match has_patterns || !stays {
            true => code!(self=> #bindings let __tco_value: #output = #block; #[allow(unreachable_code)] { return __tco_value; }),
            false => quote!(#block),
        };
        let statements = self.checked_as(&sig, survey, &names, statements);
        let mut output = quote!(#(#attrs)* #vis #sig);
        braces.surround(&mut output, |inner| inner.extend(statements));
        output
    }

    pub(super) fn checked(&self, survey: &Survey, names: &[TokenStream], statements: TokenStream) -> TokenStream {
        self.checked_as(&self.plain_signature(true).0, survey, names, statements)
    }

    fn checked_as(&self, sig: &syn::Signature, survey: &Survey, names: &[TokenStream], statements: TokenStream) -> TokenStream {
        let (function, rt, grower, output) = (self.function, &self.rt, self.grower(), self.return_type());
        let receiver = sig.receiver().map(|receiver| &receiver.self_token).into_iter();
        let returns = code! {self=>
            let __tco_outer_returns = #rt::Returns::<#output>::unknown();
            #[allow(unreachable_code)]
            if false { return __tco_outer_returns.any(); }
        };
        let call_again = |path: TokenStream, guard: TokenStream| {
            let mut call = code!(self=> #path(#(#names),*));
            let mut tie = TokenStream::new();
            if matches!(function.home, Home::TraitImpl(..)) {
                let (abi, blanks) = (&sig.abi, names.iter().map(|_| code!(self=> _)));
                let pointer = code!(self=> unsafe #abi fn(#(#blanks),*) -> _);
                tie = self.dead(&code!(self=> let _: #output = unsafe { __tco_own(#(#names),*) };));
                tie = code!(self=> let __tco_own = #path; #tie);
                call = code!(self=> #rt::relabel::<#pointer, #pointer>(__tco_own)(#(#names),*));
            }
            code! {self=>
                if !#rt::has_room() && #rt::needs_segment() #guard {
                    #tie
                    return #rt::with_room(move || -> #output { unsafe { #call } }, #grower);
                }
                #statements
            }
        };
        match form(function, survey) {
            Form::Unchecked => statements,
            Form::Closure => code! {self=>
                #returns
                let __tco_body = #rt::once(__tco_outer_returns, move || { #(let _ = &#receiver;)* #statements });
                #[allow(unreachable_code)]
                if #rt::has_room() { __tco_body() } else { #rt::with_room(__tco_body, #grower) }
            },
            Form::Future => {
                let mut body = code!(self=> async move { #returns #(let _ = &#receiver;)* #statements });
                if matches!(function.options.non_tail, NonTail::Grow | NonTail::Deep) {
                    body = code!(self=> #rt::boxed(#body));
                }
                code!(self=> #rt::Checked::new(#grower, #body).await)
            }
            Form::CallAgain => {
                let own = self.own_path();
                let is_uncertain = function.is_alone && (function.is_free() || function.may_be_in_trait_impl());
                let guard = match is_uncertain {
                    true => {
                        let tie = self.dead(&code!(self=> let _: #output = unsafe { __tco_own(#(#names),*) };));
                        code!(self=> && { let __tco_own = #own; #tie #rt::is_running(&__tco_own, || ()) })
                    }
                    false => TokenStream::new(),
                };
                call_again(own, guard)
            }
            Form::Inner => {
                let (mut inner, turbofish) = (sig.clone(), self.turbofish());
                inner.ident = syn::Ident::new("__tco_body", self.span);
                let tracked = function.has_attribute("track_caller").then(|| code!(self=> #[track_caller]));
                let statements = call_again(code!(self=> __tco_body #turbofish), TokenStream::new());
                code!(self=> #tracked #inner { #statements } unsafe { __tco_body #turbofish(#(#names),*) })
            }
        }
    }
}
