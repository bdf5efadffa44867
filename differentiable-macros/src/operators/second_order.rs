//! `hessian_vector_product!` and `hessian!`: the gradient, run on dual numbers.

use super::{Operator, Request, expressions, jacobian, located, with_arguments, zeros};
use crate::lower::dual::Lifted;
use crate::names::code;
use crate::syntax;
use proc_macro2::{Span, TokenStream};
use syn::Result;

/// The gradient at `arguments`, with the captures lifted. It needs a `lifter`.
fn lifted_gradient(
    request: &Request,
    lifted: &Lifted,
    arguments: &[syn::Ident],
    with_value: bool,
) -> Result<TokenStream> {
    let mut gradient = request.plain(Operator::Gradient, expressions(arguments), Vec::new());
    gradient.with_value = with_value;
    let is_varied =
        |place| syntax::root_name(place).is_some_and(|root| request.varied.contains(root));
    let varied = lifted.captures.iter().filter(|capture| is_varied(&capture.place));
    gradient.varied = varied.map(|capture| capture.name.clone()).collect();
    let (constants, gradient) =
        (lifted.constants(|_| true), super::apply(&lifted.request(&gradient))?);
    Ok(code!(Span::call_site() => { #constants #gradient }))
}

pub(super) fn product(request: &Request) -> Result<TokenStream> {
    let lifted = Lifted::new(&request.function, "Along", None, &[]);
    let (values, arguments) = (located(request, "point"), located(request, "lifted"));
    let (lifter, gradient) =
        (lifted.lifter(), lifted_gradient(request, &lifted, &arguments, false)?);
    let lift = (values.iter().zip(&request.along))
        .map(|(value, direction)| code!(value.span() => lifter.directed(&#value, &(#direction))));
    let zeros = zeros(&values);
    let mut outcome = code!(Span::call_site() => lifter.slopes(&gradient, (#(#zeros),*)));
    if request.with_value {
        outcome = code!(Span::call_site() => (lifter.values(&gradient, (#(#zeros),*)), #outcome));
    }
    Ok(with_arguments(
        request,
        &values,
        code!(Span::call_site() =>
            #lifter
            #(let #arguments = #lift;)*
            let gradient = #gradient;
            #outcome
        ),
    ))
}

/// The Jacobian of the gradient.
pub(super) fn hessian(request: &Request) -> Result<TokenStream> {
    let lanes = request.lanes.clone().unwrap_or(syn::parse_quote!(4));
    let lifted = Lifted::new(&request.function, "InLanes", Some(&lanes), &[]);
    let (values, arguments) = (located(request, "point"), located(request, "lifted"));
    let (lifter, gradient) =
        (lifted.lifter(), lifted_gradient(request, &lifted, &arguments, true)?);
    let lift =
        values.iter().map(|value| code!(value.span() => lifter.perturbed(&#value, &mut lanes)));
    let assembly = jacobian::assembly(request, &values, true);
    Ok(with_arguments(
        request,
        &values,
        code!(Span::call_site() =>
            #assembly
            while !assembly.is_complete() {
                #lifter
                let mut lanes = assembly.lanes(lifter);
                #(let #arguments = #lift;)*
                ::core::mem::drop(lanes);
                let (value, gradient) = #gradient;
                assembly.add_lanes(lifter, &gradient);
                assembly.note_value(&value);
            }
            assembly.finish()
        ),
    ))
}
