//! The derive macro of the `differentiable` crate. Use it through that crate.

mod arithmetic;
mod checks;
mod differentiable;
mod input;
mod map_scalars;
mod move_by;
mod options;
mod parameters;
mod paths;
mod serde;
mod shadow;
mod syntax;
mod tangent;

use input::Input;
use proc_macro2::TokenStream;
use quote::quote;

/// Implements `Differentiable` for a struct or an enum, and `MoveBy` where its fields allow.
///
/// For a type `Name`, it defines `NameTangentVector` with the same visibility, fields and variants.
/// That type is `Clone`, `Debug`, `PartialEq`, `Default` and `Tangent`, and has `+`, `-`, negation,
/// multiplication by a scalar and their assigning forms.
///
/// ```
/// use differentiable::prelude::*;
///
/// #[derive(Differentiable)]
/// struct Dense {
///     weights: Vec<f64>,
///     bias: f64,
///     #[no_derivative]
///     dropout: f64,
/// }
///
/// let mut layer = Dense { weights: vec![1.0, 2.0], bias: 0.0, dropout: 0.1 };
/// let gradient = DenseTangentVector { weights: vec![2.0, 4.0], bias: 1.0 };
/// layer.move_by(&(gradient * -0.25));
/// assert_eq!((layer.weights, layer.bias), (vec![0.5, 1.0], -0.25));
/// ```
///
/// # Attributes
///
/// | Attribute | On | Meaning |
/// |---|---|---|
/// | `#[no_derivative]` | a field | It is left out of the tangent, and reads as a constant |
/// | `#[tangent(name = Step)]` | the type | Names the tangent |
/// | `#[tangent(derive(Copy))]` | the type | Derives more traits for the tangent |
/// | `#[tangent(Self)]` | a struct | It is its own tangent, as each field must be. It needs `Clone`, `Debug` and `PartialEq`, and gains no operators |
/// | `#[tangent(recursive)]` | a field | It leads back to this type through another one. Types that contain each other need it on one such field |
///
/// # The tangent's definition
///
/// - An enum's tangent has one more variant, its default: `Zero`, or `ZeroTangent` if that is taken.
/// - Where a type contains itself, the tangent is boxed: a field `Option<Box<Tree>>` gives
///   `Option<Box<TreeTangentVector>>`.
/// - A tangent has no lifetimes, and is generic over tangents: that of `Pair<A, B>` is
///   `PairTangentVector<A::TangentVector, B::TangentVector>`. Field types such as `A::State`, or
///   `Layer<A>` where `A` has bounds and is not a float, get a parameter of their own.
///
/// # Errors
///
/// A field must be differentiable or marked:
///
/// ```compile_fail,E0080
/// #[derive(differentiable::Differentiable)]
/// struct Timed {
///     elapsed: std::time::Duration,
/// }
/// ```
///
/// A type that can hold a `&mut` must not implement `Drop`, which could change values unseen:
///
/// ```compile_fail,E0119
/// #[derive(differentiable::Differentiable)]
/// struct Guard<'a>(&'a mut f64);
///
/// impl Drop for Guard<'_> {
///     fn drop(&mut self) {}
/// }
/// ```
#[proc_macro_derive(Differentiable, attributes(no_derivative, tangent))]
pub fn derive_differentiable(item: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let input = syn::parse(item).map_err(darling::Error::from).and_then(Input::new);
    input.map_or_else(darling::Error::write_errors, |input| expand(&input)).into()
}

fn expand(input: &Input) -> TokenStream {
    let definition = (!input.is_own_tangent).then(|| tangent::definition(input));
    let operators = (!input.is_own_tangent).then(|| arithmetic::operators(input));
    let impls = [
        checks::expand(input),
        shadow::expand(input),
        arithmetic::tangent_impl(input),
        differentiable::expand(input),
        move_by::expand(input),
        serde::expand(input),
        map_scalars::expand(input).unwrap_or_default(),
    ];
    quote! {
        #definition
        #[allow(private_bounds, non_camel_case_types, unused_qualifications, clippy::all, clippy::pedantic)]
        const _: () = {
            #(#impls)*
            #operators
        };
    }
}
