//! The macros of `ndarray`, its `from_iter`, and loops over its arrays.

use crate::lower::{Lowerer, Position, desugar};
use crate::source::{self, Declaration};
use crate::tree::{Expr, Form, Lending, Refusal};
use crate::{names, syntax};
use quote::{format_ident, quote};
use syn::{Expr as E, Token, parse::ParseStream, punctuated::Punctuated, spanned::Spanned};

impl Lowerer {
    pub(in crate::lower) fn foreign_macro(
        &mut self,
        source: &E,
        name: &str,
        call: &syn::Macro,
        position: Position,
    ) -> Option<Expr> {
        if !cfg!(feature = "ndarray") {
            return None;
        }
        let desugared = match name {
            "array" => array_literal(call)?,
            "azip" => zipped(call)?,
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
        let form = Form::Macro { path, separators };
        let refusal = Refusal {
            message: "cannot differentiate inside the macro `s!`".to_owned(),
            advice: Refusal::CONSTANT_ADVICE,
        };
        let (kind, facts) = self.opaque(&parts, form, Some(refusal));
        Some(self.node(source, kind, facts))
    }
}

/// `array![[a, b], [c, d]]` as `Array2::from(vec![[a, b], [c, d]])`.
fn array_literal(call: &syn::Macro) -> Option<E> {
    let rows = call.parse_body_with(Punctuated::<E, Token![,]>::parse_terminated).ok()?;
    let nested = std::iter::successors(rows.first(), |row| match syntax::ungrouped(row) {
        E::Array(array) => array.elems.first(),
        _ => None,
    });
    let rank = Some(nested.count()).filter(|rank| (1..=4).contains(rank))?;
    let (runtime, array) = (names::runtime(), format_ident!("Array{rank}"));
    let vector = quote!(#runtime::ndarray::vec![#rows]);
    Some(desugar!(call.span() => #runtime::ndarray::#array::from(#vector)))
}

/// `azip!((a in &mut x, b in &y) body)` as `Zip::from(&mut x).and(&y).for_each(|a, b| body)`.
fn zipped(call: &syn::Macro) -> Option<E> {
    syn::custom_keyword!(index);
    let parser = |input: ParseStream| {
        let (list, mut patterns, mut producers): (_, Vec<syn::Pat>, Vec<E>);
        (patterns, producers) = (Vec::new(), Vec::new());
        syn::parenthesized!(list in input);
        if list.peek(index) && !list.peek2(Token![in]) {
            list.parse::<index>()?;
            patterns.push(syn::Pat::parse_single(&list)?);
            list.parse::<Token![,]>()?;
        }
        while !list.is_empty() {
            patterns.push(syn::Pat::parse_single(&list)?);
            list.parse::<Token![in]>()?;
            producers.push(list.parse()?);
            list.parse::<Option<Token![,]>>()?;
        }
        Ok((patterns, producers, input.parse::<E>()?))
    };
    let (patterns, producers, body) = call.parse_body_with(parser).ok()?;
    let ((first, others), runtime) = (producers.split_first()?, names::runtime());
    let start = if patterns.len() > producers.len() { quote!(indexed) } else { quote!(from) };
    Some(desugar!(call.span() =>
        #runtime::ndarray::Zip::#start(#first) #(.and(#others))* .for_each(|#(#patterns),*| #body)
    ))
}

/// `stack![axis, a, b]` as `stack(axis, &[a.view(), b.view()]).unwrap()`.
fn joined(name: &str, call: &syn::Macro) -> Option<E> {
    let arguments = call.parse_body_with(Punctuated::<E, Token![,]>::parse_terminated).ok()?;
    let (axis, parts) = (arguments.first()?, arguments.iter().skip(1));
    let (runtime, name) = (names::runtime(), format_ident!("{name}"));
    Some(desugar!(call.span() => #runtime::ndarray::#name(#axis, &[#((#parts).view()),*]).unwrap()))
}

/// `Array::from_iter(items)` as `Array::from(vector)`.
pub(in crate::lower) fn collected(path: &syn::ExprPath, arguments: &[&E]) -> Option<E> {
    if !cfg!(feature = "ndarray") {
        return None;
    }
    let (name, owner) = (syntax::segment(&path.path, 0)?, syntax::segment(&path.path, 1)?);
    let ("from_iter", "Array" | "Array1", [items]) = (&*name, &*owner, arguments) else {
        return None;
    };
    let (runtime, owner) =
        (names::runtime(), path.path.segments.iter().take(path.path.segments.len() - 1));
    Some(
        desugar!(path.span() => #(#owner)::*::from((#items).into_iter().collect::<#runtime::Vec<_>>())),
    )
}

/// Whether a loop may write to an array. A constant one must then get its cells before it becomes an iterator.
pub(in crate::lower) fn may_lend_array(iterable: &Expr) -> bool {
    cfg!(feature = "ndarray")
        && iterable.facts.lending != Lending::No
        && source::declares(Declaration::Spelling, "ndarray")
}
