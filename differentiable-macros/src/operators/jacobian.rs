//! `jacobian!`: a pass in forward mode for each column, or one recording that is pulled back for
//! each row.

use super::request::Mode;
use super::{Operator, Request, clones, expressions, first_order, located, with_arguments, zeros};
use crate::lower::dual::Lifted;
use crate::names;
use crate::names::code;
use proc_macro2::{Span, TokenStream};
use syn::{Ident, Result, spanned::Spanned};

/// Declares `inputs`, a tangent of the arguments, and `assembly`. If the arguments get `lifted`,
/// that settles the type of the entries.
pub(super) fn assembly(request: &Request, values: &[Ident], lifted: bool) -> TokenStream {
    let (runtime, span, zeros) = (names::runtime(), Span::call_site(), zeros(values));
    let pattern = match &request.sparsity {
        Some(sparsity) => code!(sparsity.span() => #runtime::Sparsity::clone(#sparsity)),
        None => code!(span => #runtime::Everywhere),
    };
    let entries = match lifted {
        true => code!(span => #runtime::unknown()),
        false => code!(span => {
            use #runtime::{OfAnyScalars as _, OfOneScalar as _};
            #runtime::probe(&(#(&#values,)*)).entry_type()
        }),
    };
    code!(span =>
        let inputs = (#(#zeros,)*);
        let mut assembly = #runtime::Assembly::new(#entries, #pattern, &inputs);
    )
}

pub(super) fn expand(request: &Request) -> Result<TokenStream> {
    let (span, values) = (Span::call_site(), located(request, "point"));
    let assembly = assembly(request, &values, request.lanes.is_some());
    let passes = match (&request.lanes, request.mode) {
        (Some(lanes), _) => in_lanes(request, &values, lanes)?,
        (None, Some(Mode::Forward)) => columns(request, &values, code!(span => true))?,
        (None, Some(Mode::Reverse)) => rows(request, &values)?,
        (None, None) => {
            let columns = columns(request, &values, code!(span => !assembly.prefers_reverse()))?;
            let rows = rows(request, &values)?;
            code!(span => #columns if assembly.prefers_reverse() { #rows })
        }
    };
    let outcome = match request.with_value {
        true => {
            code!(span => (result.expect("a Jacobian takes at least one pass"), assembly.finish()))
        }
        false => code!(span => { ::core::mem::drop(result); assembly.finish() }),
    };
    Ok(with_arguments(
        request,
        &values,
        code!(span =>
            #assembly
            let mut result = ::core::option::Option::None;
            #passes
            #outcome
        ),
    ))
}

fn columns(request: &Request, values: &[Ident], condition: TokenStream) -> Result<TokenStream> {
    let directions = located(request, "direction");
    let pass = request.plain(Operator::Derivative, clones(values), expressions(&directions));
    let pass = first_order::expand(&Request { with_value: true, ..pass })?;
    Ok(code!(Span::call_site() => while #condition && !assembly.is_complete() {
        let (#(#directions,)*) = assembly.direction(&inputs);
        let (value, column) = #pass;
        assembly.add_column(&column);
        assembly.note_value(&value);
        result = ::core::option::Option::Some(value);
    }))
}

fn rows(request: &Request, values: &[Ident]) -> Result<TokenStream> {
    let recording = request.plain(Operator::Pullback, expressions(values), Vec::new());
    let (runtime, recording) =
        (names::runtime(), first_order::expand(&Request { with_value: true, ..recording })?);
    Ok(code!(request.function.body.span() =>
        let (value, pullback) = #recording;
        assembly.add_rows(&#runtime::Differentiable::zero_tangent(&value), pullback);
        result = ::core::option::Option::Some(value);
    ))
}

/// The arguments are constants among the dual numbers, and their directions have the lanes.
fn in_lanes(request: &Request, values: &[Ident], lanes: &syn::Expr) -> Result<TokenStream> {
    let lifted = Lifted::new(&request.function, "InLanes", Some(lanes), &[]);
    let (arguments, directions) = (located(request, "lifted"), located(request, "direction"));
    let pass =
        request.plain(Operator::Derivative, expressions(&arguments), expressions(&directions));
    let pass = super::apply(&lifted.request(&Request { with_value: true, ..pass }))?;
    let (lifter, constants, zeros) =
        (lifted.lifter(), lifted.constants(|_| true), zeros(&arguments));
    let lift = values.iter().map(|value| code!(value.span() => lifter.constant(&#value)));
    let span = Span::call_site();
    let value =
        if request.with_value { code!(span => lifter.lowered(&value)) } else { code!(span => ()) };
    Ok(code!(span => while !assembly.is_complete() {
        #lifter
        #(let #arguments = #lift;)*
        let (#(#directions,)*) = assembly.direction_in_lanes(lifter, &(#(#zeros,)*));
        let (value, columns) = { #constants #pass };
        assembly.add_lanes(lifter, &columns);
        assembly.note_value(&value);
        result = ::core::option::Option::Some(#value);
    }))
}
