//! The operators that run the function once: a tape, the arguments' shadows, and the body.

use super::{Operator, Request, captures, located, numbered, with_arguments};
use crate::analysis::Program;
use crate::codegen::Derivative;
use crate::lower::operator::places;
use crate::names::code;
use crate::tree::{Var, Vars};
use crate::{names, syntax};
use proc_macro2::{Span, TokenStream};
use syn::{Result, spanned::Spanned};

pub(super) fn expand(request: &Request) -> Result<TokenStream> {
    let captured: Vec<syn::Ident> = request.captured.iter().map(|(name, _)| name.clone()).collect();
    let program = captures::lowered(&request.function, &captured);
    let goes_back: bool = !matches!(request.operator, Operator::Derivative | Operator::Graph);
    let mut derivative: Derivative = crate::compile::derivative(&program, goes_back, super::apply)?;
    if request.function.capture.is_some() {
        derivative.statements =
            with_own_captures(&request.function, &program, derivative.statements);
    }
    Ok(around(request, derivative))
}

/// The body of a `move` closure changes its own copies. Where only a method's type would show a change, the borrow
/// checker refuses it.
fn with_own_captures(
    closure: &syn::ExprClosure,
    program: &Program,
    statements: TokenStream,
) -> TokenStream {
    let (runtime, effects) = (names::runtime(), &program.function.body.facts.effects);
    let is_capture =
        |var: &Var| var.0 < program.surrounding && program.variables[var.0].name != "self";
    let name = |var: Var| &program.variables[var.0].name;
    let changed: Vars = effects.changes.iter().map(|path| path.root).filter(is_capture).collect();
    let is_exposed = |place: &syn::Expr| {
        let mut roots = effects.exposes.iter().map(|path| path.root).filter(is_capture);
        roots.any(|var| !changed.contains(&var) && syntax::root_name(place) == Some(name(var)))
    };
    let copies =
        changed.iter().map(|&var| name(var)).map(|it| code!(it.span() => let mut #it = #it;));
    let exposed: Vec<syn::Expr> =
        places::captured(closure).into_iter().filter(is_exposed).collect();
    code!(Span::call_site() =>
        #(#copies)*
        let borrows_of_copies = (#(#runtime::probe(&#exposed).if_copied(&#exposed),)*);
        #statements
        #runtime::probe(&borrows_of_copies);
    )
}

/// The operator on a body that is differentiated already.
pub(super) fn around(request: &Request, derivative: Derivative) -> TokenStream {
    let Request { operator, function, captured, .. } = request;
    let Derivative { statements, value, shadow, pullback, .. } = derivative;
    let (runtime, span, body) = (names::runtime(), Span::call_site(), function.body.span());
    let count = request.at.len();
    let (values, inputs) = (located(request, "argument"), numbered("input_record", count));
    let enter = (0..count).map(|position| enter(request, position, &values[position]));
    let captures = (count..).zip(captured).map(|(position, (_, inner))| {
        let shadow = names::shadow(position);
        code!(span => let #shadow = #inner;)
    });
    let watch = request.is_watched.then(|| code!(body => nest.note_value(&#value);));
    let tape =
        if *operator == Operator::Graph { code!(span => owner) } else { code!(span => &owner) };
    let paired = |derivative| match request.with_value {
        true => code!(span => { let derivative = #derivative; (#value, derivative) }),
        false => derivative,
    };
    let (owner, outcome) = match operator {
        Operator::Gradient => {
            let (form, finish) = gradient_outcome(request);
            let run = code!(body => #runtime::gradient(
                tape, (#runtime::#form, #value, #shadow), #pullback, (#(#inputs,)*), #[cfg_attr(not(debug_assertions), inline(always))] #finish
            ));
            (code!(span => #runtime::reverse()), run)
        }
        Operator::Pullback => (
            code!(span => #runtime::reverse()),
            paired(code!(body => {
                let pullback = #pullback;
                let recording = #runtime::Recording::new(owner, &#value, #shadow, pullback, (#(#inputs,)*));
                move |seed| recording.pull(seed)
            })),
        ),
        Operator::HessianVectorProduct => {
            let finish = match request.with_value {
                true => code!(span => |gradient, product| (gradient, product)),
                false => code!(span => |_, product| product),
            };
            let run = code!(body => #runtime::gradient_with_product(tape, (#value, #shadow), #pullback, (#(#inputs,)*), #finish));
            (code!(span => #runtime::second()), run)
        }
        Operator::Graph => (
            code!(span => graph),
            paired(code!(body => #runtime::outputs(tape, &#value, &#shadow))),
        ),
        _ => {
            let directions = &inputs[..request.along.len().min(count)];
            let tangent = paired(code!(body => #runtime::tangent(&#value, &#shadow)));
            // The directions may be the cells, so they stay borrowed until here.
            (
                code!(span => #runtime::forward()),
                code!(body => (#tangent, #(#runtime::probe(#directions),)*).0),
            )
        }
    };
    with_arguments(
        request,
        &values,
        code!(span =>
            // Naming these types at the end keeps borrowed inputs unchanged until the pullback has run.
            let borrows = (#(#runtime::type_of(&#values),)*);
            let owner = #owner;
            let tape = #tape;
            #(#enter)*
            #(#captures)*
            #statements
            #watch
            let outcome = #outcome;
            #runtime::probe(&borrows);
            outcome
        ),
    )
}

/// Makes the shadow of one argument.
fn enter(request: &Request, position: usize, value: &syn::Ident) -> TokenStream {
    let (runtime, span, shadow) = (names::runtime(), value.span(), names::shadow(position));
    let (input, lasting) =
        (names::local("input_record", position), request.operator == Operator::Gradient);
    let form: TokenStream = code!(span => #runtime::pairing(&#value, #input).form());
    match (request.operator, request.along.get(position), request.into.get(position)) {
        (Operator::Graph, ..) => code!(span => let #shadow = #runtime::variables(tape, &#value);),
        (Operator::HessianVectorProduct, Some(direction), _) => {
            code!(span => let #input = &(#direction); let (#input, #shadow) = #form.input_along(tape, &#value, #input);)
        }
        (Operator::Derivative, Some(direction), _) => {
            code!(span => let #input = &(#direction); let #shadow = #form.directed(tape, &#value, #input);)
        }
        (Operator::Derivative, None, _) => {
            code!(span => let #shadow = #runtime::unit_directed(tape, &#value);)
        }
        (.., Some(into)) => {
            code!(span => let #input = #runtime::destination(#into); let (#input, #shadow) = #form.input_into(tape, &#value, #input);)
        }
        _ if request.spread().is_some() => {
            code!(span => let (#input, #shadow) = #runtime::Arguments::inputs(&#value, tape, #lasting);)
        }
        _ => code!(span => let (#input, #shadow) = #runtime::input(tape, &#value, #lasting);),
    }
}

/// The form of the objective, and the closure that makes the result of its value and its gradient.
fn gradient_outcome(request: &Request) -> (TokenStream, TokenStream) {
    let span = Span::call_site();
    let value = match (request.with_value, request.aux) {
        (true, _) => Some(code!(span => value)),
        (false, true) => Some(code!(span => value.1)),
        (false, false) => None,
    };
    let mut parts: Vec<_> = value.into_iter().collect();
    if request.into.is_empty() {
        parts.insert(usize::from(request.with_value), code!(span => gradient));
    }
    let form = if request.aux { code!(span => LossWithAux) } else { code!(span => LossAlone) };
    (form, code!(span => |value, gradient| (#(#parts),*)))
}
