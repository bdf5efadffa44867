//! The bounds that only a function's derivative gets. As supertraits, they would rule out a trait's
//! impls for integers, and its objects.

use super::bounds::output_of;
use super::shadows::{Types, has_inert_target};
use crate::{names, source, syntax, vocabulary};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Type, parse_quote};

/// A bound, with the types whose shadows it names.
type Bound = (TokenStream, Vec<Type>);

impl Types {
    /// What `ty: path` asks beyond [`Types::implied`]. A bound may borrow for `'__operand`.
    pub(super) fn further(&self, ty: &Type, path: &syn::Path, is_scalar: bool) -> Vec<Bound> {
        let is_own: bool = source::is_own_trait(&syntax::segments(path));
        let Some(bound) = path.segments.last().filter(|_| !is_own) else { return Vec::new() };
        let (runtime, name): (TokenStream, String) = (names::runtime(), syntax::name(&bound.ident));
        let arguments: Vec<&Type> = syntax::type_arguments(&bound.arguments).collect();
        let output: Option<Type> = output_of(bound);
        let is_closed: bool = !is_scalar && output.as_ref() == Some(ty);
        let implied: TokenStream = match (&*name, &arguments[..]) {
            _ if !is_scalar && name.starts_with("Closed") => {
                let bound = |it: &str| self.operator_bound(ty, it, arguments.first().copied(), ty);
                return vocabulary::foreign::closed_operators(&name).map(bound).collect();
            }
            ("NumRef", []) => return self.on_references(ty, "Num", ty, is_scalar),
            ("NumAssignRef", []) => return self.on_references(ty, "NumAssign", ty, is_scalar),
            ("RefNum", [base]) => return self.on_references(ty, "Num", base, false),
            ("AsMut", [target]) if !has_inert_target(bound) => {
                return vec![(quote!(#runtime::AsMutBound<#target>), vec![(*target).clone()])];
            }
            ("AsPrimitive", [target])
                if !is_scalar && self.bounds_of(ty).is_some() && self.is_float(target) =>
            {
                quote!(#runtime::AsPrimitiveBound<#target>)
            }
            ("Euclid", []) => quote!(#runtime::EuclidBound),
            ("Inv", []) if is_closed => quote!(#runtime::InvBound),
            ("MulAdd", _) if is_closed && arguments.iter().all(|it| *it == ty) => {
                quote!(#runtime::MulAddBound)
            }
            ("Pow", [exponent]) if is_closed => {
                let shadow: TokenStream = match quote!(#exponent).to_string() {
                    it if vocabulary::is_integer_type(&it) => quote!(#runtime::Nil),
                    _ if *exponent == ty => self.shadow(ty),
                    _ => return Vec::new(),
                };
                quote!(#runtime::PowBound<#exponent, #shadow>)
            }
            ("Index" | "IndexMut", [index])
                if !output
                    .as_ref()
                    .and_then(syntax::type_head)
                    .is_some_and(|(name, _)| vocabulary::is_inert_type(&name)) =>
            {
                let (shadow, rule) =
                    (quote!(Shadow: #runtime::Terminal), format_ident!("{name}Rule"));
                let rules: TokenStream =
                    quote!(#runtime::IndexRule<#index> + #runtime::#rule<#index>);
                return vec![(quote!(#rules + #runtime::Mirror<#shadow>), Vec::from_iter(output))];
            }
            _ => return Vec::new(),
        };
        vec![(implied, Vec::new())]
    }

    /// The operators of the trait `like`, between a `ty` and a `base` or a reference to one.
    fn on_references(&self, ty: &Type, like: &str, base: &Type, is_scalar: bool) -> Vec<Bound> {
        let borrowed: Type = parse_quote!(&'__operand #base);
        let of_operator = |name: &str| -> Vec<Bound> {
            let takes_reference: bool = name.ends_with("Assign") == (like == "NumAssign");
            let operands = [(!is_scalar).then_some(base), takes_reference.then_some(&borrowed)];
            let bounds = operands.into_iter().flatten();
            bounds
                .map(|rhs| (self.operator_bound(ty, name, Some(rhs), base).0, vec![base.clone()]))
                .collect()
        };
        vocabulary::foreign::operators_of(like).flat_map(of_operator).collect()
    }
}
