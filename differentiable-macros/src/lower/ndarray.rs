//! The macros and the generic free functions of `ndarray`.

use super::expression::CONSTANT_ADVICE;
use super::{Lowerer, Position, desugar, node};
use crate::ir::{Expr, Refusal};
use crate::{names, syntax};
use quote::{format_ident, quote};
use syn::{Expr as E, Token, parse::ParseStream, punctuated::Punctuated, spanned::Spanned};

impl Lowerer {
    pub(super) fn ndarray_macro(
        &mut self,
        source: &E,
        name: &str,
        call: &syn::Macro,
        position: Position,
    ) -> Option<Expr> {
        let desugared = match name {
            "array" => array_literal(call)?,
            "concatenate" | "stack" => joined(name, call)?,
            "s" if matches!(call.delimiter, syn::MacroDelimiter::Bracket(_)) => {
                return self.slicing(source, call);
            }
            _ => return None,
        };
        Some(Expr { source: source.clone(), ..self.expr_at(&desugared, position) })
    }

    /// `s![..a.nrows(), 1..;2]`, whose bounds may ask an active array for its shape.
    fn slicing(&mut self, source: &E, call: &syn::Macro) -> Option<Expr> {
        let parser = |input: ParseStream| {
            let (mut parts, mut separators) = (Vec::new(), Vec::new());
            while !input.is_empty() {
                parts.push(input.parse::<E>()?);
                let (step, comma): (Option<Token![;]>, Option<Token![,]>) =
                    (input.parse()?, input.parse()?);
                separators.push(quote!(#step #comma));
            }
            Ok((parts, separators))
        };
        let ((parts, separators), path) = (call.parse_body_with(parser).ok()?, call.path.clone());
        let rebuild = Box::new(move |parts: &[_]| quote!(#path![#(#parts #separators)*]));
        let refusal = Refusal {
            message: "cannot differentiate inside the macro `s!`".to_owned(),
            advice: CONSTANT_ADVICE,
        };
        let (kind, facts) = self.opaque(&parts, rebuild, Some(refusal));
        Some(node(source, kind, facts))
    }
}

/// `array![[a, b], [c, d]]` as `Array2::from(vec![[a, b], [c, d]])`.
fn array_literal(call: &syn::Macro) -> Option<E> {
    let rows = call.parse_body_with(Punctuated::<E, Token![,]>::parse_terminated).ok()?;
    let nested = std::iter::successors(rows.first(), |row| match syntax::ungrouped(row) {
        E::Array(array) => array.elems.first(),
        _ => None,
    });
    let rank = Some(nested.count()).filter(|rank| (1..=3).contains(rank))?;
    let (runtime, array) = (names::runtime(), format_ident!("Array{rank}"));
    let vector = quote!(#runtime::ndarray::vec![#rows]);
    Some(desugar!(call.span() => #runtime::ndarray::#array::from(#vector)))
}

/// `stack![axis, a, b]` as `stack(axis, &[a.view(), b.view()]).unwrap()`.
fn joined(name: &str, call: &syn::Macro) -> Option<E> {
    let arguments = call.parse_body_with(Punctuated::<E, Token![,]>::parse_terminated).ok()?;
    let (axis, parts) = (arguments.first()?, arguments.iter().skip(1));
    let (runtime, name) = (names::runtime(), format_ident!("{name}"));
    Some(desugar!(call.span() => #runtime::ndarray::#name(#axis, &[#((#parts).view()),*]).unwrap()))
}

/// A call that looks like one of `ndarray`'s, in a form that has a rule. Rustc checks the guess.
pub(super) fn function(path: &syn::ExprPath, arguments: &[&E]) -> Option<E> {
    let (runtime, span, name) = (names::runtime(), path.span(), &path.path.segments.last()?.ident);
    let before = syntax::segment(&path.path, 1);
    let is_axis = |argument: &E| {
        let E::Call(call) = argument else { return false };
        matches!(&*call.func, E::Path(it) if syntax::segment(&it.path, 0).as_deref() == Some("Axis"))
    };
    let is_known = match (syntax::name(name).as_str(), before.as_deref(), arguments) {
        ("from_iter", Some("Array" | "Array1"), [items]) => {
            let owner = path.path.segments.iter().take(path.path.segments.len() - 1);
            return Some(desugar!(span =>
                #(#owner)::*::from((#items).into_iter().collect::<#runtime::Vec<_>>())
            ));
        }
        ("arr1" | "arr2" | "aview1", None | Some("ndarray"), [_])
        | ("concatenate" | "stack", Some("ndarray"), [_, _]) => true,
        ("concatenate" | "stack", None, [axis, _]) => is_axis(axis),
        _ => false,
    };
    is_known.then(|| {
        desugar!(span => #runtime::ndarray::Functions::#name(
            #runtime::without_derivative(#runtime::ndarray::both(#path, #runtime::ndarray::#name)),
            #(#arguments),*
        ))
    })
}
