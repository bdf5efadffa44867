//! The operators whose result is a function: `of:`, `differential!` and `differentiable_fn!`.

use super::request::{as_closure, is_free_function};
use super::{Operator, Request, annotation, captures, expressions, located, one_run};
use crate::codegen::Derivative;
use crate::names::code;
use crate::{names, syntax};
use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::{Result, spanned::Spanned};

/// Declares `function`, and the `companion` that is its own.
fn with_companion(path: &syn::ExprPath) -> TokenStream {
    let (runtime, companion) = (names::runtime(), crate::lookup::companion_anywhere(path));
    code!(path.span() =>
        let (function, companion) = (#path, #companion);
        #runtime::probe(&companion).confirm(&function);
    )
}

/// Only the companion knows the function's parameters. It makes a closure of them, which hands them
/// to this one as a tuple.
fn of_free_function(request: &Request, path: &syn::ExprPath) -> TokenStream {
    let (span, tuple, shadows) = (path.span(), names::argument(0), names::shadow(0));
    let derivative = Derivative {
        tuning: Default::default(),
        statements: code!(span => let (value0, shadow1, pullback) = companion.__spread(function, tape, #shadows, #tuple);),
        value: names::local("value", 0).into_token_stream(),
        shadow: names::shadow(1).into_token_stream(),
        pullback: code!(span => pullback),
    };
    let (runtime, found, at) = (names::runtime(), with_companion(path), &request.at);
    let body = one_run::around(request, derivative);
    code!(span => ({
        #[allow(unused_imports)]
        use #runtime::LacksSpread as _;
        #found
        companion.__of(function, move |#(#at)*| #body)
    }))
}

pub(super) fn of(request: &Request) -> Result<TokenStream> {
    if let Some(path) = request.spread() {
        return Ok(of_free_function(request, path));
    }
    let (capture, names) = (request.function.capture, &request.at);
    let function = syn::ExprClosure { capture: None, ..request.function.clone() };
    let body: TokenStream = super::apply(&Request { function, ..request.clone() })?;
    let types = request.function.inputs.iter().map(annotation);
    Ok(quote::quote!((#capture |#(#names #types),*| #body)))
}

/// Each call of the closure runs the function in forward mode, on clones of the arguments.
pub(super) fn differential(request: &Request) -> Result<TokenStream> {
    let (values, directions) = (located(request, "point"), located(request, "direction"));
    let pass = request.plain(Operator::Derivative, expressions(&values), expressions(&directions));
    let pass = one_run::expand(&Request { with_value: true, ..pass })?;
    let (runtime, span, capture) = (names::runtime(), Span::call_site(), request.function.capture);
    let zeros = values.iter().map(|_| code!(span => #runtime::Tangent::default_tangent()));
    let differential = code!(span => move |#(#directions),*| run(&point, (#(#directions,)*)).1);
    let outcome = match request.with_value {
        true => code!(span => (run(&point, (#(#zeros,)*)).0, #differential)),
        false => differential,
    };
    Ok(super::with_arguments(
        request,
        &values,
        code!(span =>
            let point = (#(#values,)*);
            let run = #runtime::at_point(&point, #capture |&(#(ref #values,)*), (#(#directions,)*)| {
                #(let #values = #runtime::Repeatable::again(#values);)*
                #pass
            });
            #outcome
        ),
    ))
}

/// `differentiable_fn!`. Like any closure in a derivative, this one has two bodies.
pub fn bundle(tokens: TokenStream) -> Result<TokenStream> {
    crate::depth::check(&tokens)?;
    let usage = "`differentiable_fn!` takes a closure literal, or the path of a `#[differentiable]` function";
    let parser = syn::punctuated::Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated;
    let given = syn::parse::Parser::parse2(parser, syntax::with_visible_groups(tokens));
    let given = given
        .ok()
        .filter(|list| list.len() == 1)
        .ok_or(syn::Error::new(Span::call_site(), usage))?;
    let (runtime, (closure, path)) = (names::runtime(), as_closure(&given[0], 1)?);
    if let Some(path) = path.filter(is_free_function) {
        let found = with_companion(&path);
        return Ok(
            code!(path.span() => ({ #found #runtime::Bundle::new(companion.__value(function)) })),
        );
    }
    let program = captures::lowered(&closure, &[]);
    let Derivative { statements, value, shadow, pullback, .. } =
        crate::compile::derivative(&program, true, super::apply)?;
    let (values, shadows): (Vec<_>, Vec<_>) =
        (0..closure.inputs.len()).map(|i| (names::argument(i), names::shadow(i))).unzip();
    let syn::ExprClosure { capture, inputs, output, body, .. } = &closure;
    let body = crate::syntax::tail(body);
    let (types, patterns, lints) =
        (inputs.iter().map(annotation), inputs.iter(), names::allow_lints());
    let unknowns = values.iter().map(|_| code!(Span::call_site() => _));
    Ok(
        code!(closure.span() => #runtime::Bundle::<_, #runtime::Function<(#(#unknowns,)*), _>>::of_closure({
            // An expected type would tie a borrowed parameter to one lifetime.
            let closure = #capture |#(#values #types),*| #output {
                match #runtime::answer(#runtime::unknown()) {
                    ::core::option::Option::None => { #(let #patterns = #values;)* #body }
                    #lints
                    ::core::option::Option::Some(frame) => {
                        let (tape, (#(#shadows,)*)) = (frame.tape(), frame.arguments());
                        #(#runtime::tie(#runtime::shadow_type(&#values), &#shadows);)*
                        #statements
                        #runtime::tie(#runtime::shadow_type(&#value), &#shadow);
                        frame.reply(#shadow, #pullback);
                        #value
                    }
                }
            };
            closure
        })),
    )
}
