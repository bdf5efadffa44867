//! The bounds that a derivative needs beside its function's: shadows for the types that it tracks, and
//! rules for the operators and conversions that those are bound to have.

use super::generics::{foreign_traits, function_bound, has_float_bound, traits};
use super::shadows::{Types, has_inert_target};
use super::traits::second_traits;
use super::{Arguments, OwnerKind};
use crate::source::{self, Declaration};
use crate::{names, syntax, vocabulary};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::visit::Visit;
use syn::{FnArg, PathSegment, Type, TypeParamBound, WherePredicate, parse_quote};

impl Types {
    /// The bounds that a derivative needs if values of the `tracked` types have shadows.
    pub fn bounds(&self, tracked: &[Type]) -> Vec<WherePredicate> {
        let (runtime, library, mut bounds) =
            (names::runtime(), names::library(), self.extra.clone());
        let mentioned: Mentioned = self.search(tracked);
        let mut found: Vec<Type> = mentioned.found;
        for (name, _) in self.parameters.iter().filter(|(name, _)| self.is_scalar(name)) {
            bounds.push(parse_quote!(#name: #library::Scalar));
        }
        // Only a range of floats has a shadow.
        bounds.extend(mentioned.ends.iter().map(|end| parse_quote!(#end: #library::Scalar)));
        let declared =
            self.parameters.iter().map(|(name, bounds)| parse_quote!(#name: #(#bounds)+*));
        let is_of_other = |it: &&WherePredicate| !matches!(it, WherePredicate::Type(it) if self.bounds_of(&it.bounded_ty).is_some());
        for predicate in declared.chain(self.clauses.iter().filter(is_of_other).cloned()) {
            let WherePredicate::Type(syn::PredicateType {
                lifetimes,
                bounded_ty,
                bounds: written,
                ..
            }) = predicate
            else {
                continue;
            };
            let ty: Type = self.resolved(&bounded_ty);
            let is_scalar: bool = self.scalars.contains(&quote!(#ty).to_string());
            for bound in &written {
                let TypeParamBound::Trait(syn::TraitBound { lifetimes: own, path, .. }) = bound
                else {
                    continue;
                };
                let Some(last) = path.segments.last() else { continue };
                let lifetimes = lifetimes.as_ref().or(own.as_ref());
                // A constant's methods may be given values that have derivatives.
                bounds
                    .extend(second_traits(path).iter().map(|it| parse_quote!(#lifetimes #ty: #it)));
                let operands: Vec<Type> = [&ty]
                    .into_iter()
                    .chain(syntax::type_arguments(&last.arguments))
                    .cloned()
                    .collect();
                // A float has the rules of its own operators, and not those of `T: Mul<Vector<T>>`.
                let is_mixed: bool = is_scalar
                    && vocabulary::operator_of_trait(&syntax::name(&last.ident)).is_some()
                    && operands[1..].iter().any(|it| Self::is_made_of(it, &ty));
                let makes_float: bool =
                    is_associated(&ty) && source::is_float_bound(&syntax::segments(path));
                let needs_rules: bool = is_mixed
                    || makes_float
                    || (is_scalar && (last.ident == "Euclid" || last.ident == "From"))
                    || self.mentioned(&operands).iter().any(|it| found.contains(it));
                if !needs_rules {
                    continue;
                }
                let of_shadows =
                    self.shadow_bounds(&ty, last).into_iter().filter(|_| lifetimes.is_none());
                bounds.extend(
                    of_shadows.filter(|(_, source)| found.contains(source)).map(|(bound, _)| bound),
                );
                found.extend(
                    self.mentioned(std::slice::from_ref(&ty))
                        .into_iter()
                        .filter(|_| last.ident == "From"),
                );
                let further: Vec<(TokenStream, Vec<Type>)> = self.further(&ty, path, is_scalar);
                for (implied, others) in
                    self.implied(&ty, path, is_scalar).into_iter().chain(further)
                {
                    let (outer, inner) =
                        (lifetimes.iter().flat_map(|it| &it.lifetimes), "'__operand");
                    bounds.push(match implied.to_string().contains(inner) {
                        true => parse_quote!(for<#(#outer,)* '__operand> #ty: #implied),
                        false => parse_quote!(#lifetimes #ty: #implied),
                    });
                    let others: Vec<Type> = self.mentioned(&others);
                    found.extend(
                        others
                            .into_iter()
                            .filter(|it| lifetimes.is_none() || self.bounds_of(it).is_some()),
                    );
                }
            }
        }
        for (position, ty) in found.iter().enumerate() {
            // Such a bound would hide the shadow of a reference that an impl puts in its place.
            if !found[..position].contains(ty) && !self.owner.mirrored.contains(ty) {
                bounds.push(parse_quote!(#ty: #runtime::Mirror));
            }
            // Only a trait object or a `Self` by value would mind.
            let needs_size: bool = !self.owner.mirrored.contains(ty) || tracked.contains(ty);
            if self.owner.kind == OwnerKind::Trait && *ty == parse_quote!(Self) && needs_size {
                bounds.push(parse_quote!(Self: ::core::marker::Sized));
            }
        }
        bounds
    }

    /// The functions of the crate's traits whose names the added bound `Scalar` could take over.
    pub(super) fn overshadowed(&self, tracked: &[Type]) -> Vec<String> {
        let (ends, mut names): (Vec<Type>, Vec<String>) = (self.search(tracked).ends, Vec::new());
        let is_added =
            |name: &syn::Ident| self.is_scalar(name) || ends.contains(&parse_quote!(#name));
        for (name, bounds) in self.parameters.iter().filter(|(name, _)| is_added(name)) {
            let extra = self.extra.iter().filter_map(|it| match it {
                WherePredicate::Type(it) if it.bounded_ty == parse_quote!(#name) => {
                    Some(it.bounds.len())
                }
                _ => None,
            });
            let written: &[TypeParamBound] = &bounds[..bounds.len().saturating_sub(extra.sum())];
            let is_float: bool = has_float_bound(written);
            // Another crate's trait may have any function. With `where(T: Scalar)`, it is said to extend `Float`.
            let is_unknown = |it: &String| !vocabulary::is_usual_bound(it);
            if !self.is_scalar(name) && foreign_traits(written).iter().any(is_unknown) {
                names.extend(vocabulary::float_methods().map(str::to_owned));
            }
            let of_bounds =
                traits(written).flat_map(|it| source::functions_of_bound(&syntax::name(&it.ident)));
            let own = of_bounds
                .filter(|_| !is_float)
                .chain(source::blanket_functions())
                .map(|it| it.name);
            names.extend(own.filter(|it| {
                vocabulary::is_item_of_scalar(it) || !is_float && vocabulary::is_item_of_float(it)
            }));
        }
        names
    }

    /// The bounds of a trait's impl. Its methods may ask no more than their declarations do.
    pub fn impl_bounds(&self, block: &syn::ItemImpl, arguments: &Arguments) -> Vec<WherePredicate> {
        let functions = block
            .items
            .iter()
            .filter_map(|it| if let syn::ImplItem::Fn(it) = it { Some(it) } else { None });
        let tracked = functions.clone().flat_map(|it| tracked_types(&it.attrs, &it.sig, arguments));
        let tracked = self
            .mentioned(&tracked.collect::<Vec<Type>>())
            .into_iter()
            .filter(|it| self.bounds_of(it).is_some());
        let needs_self: bool = functions.clone().next().is_none()
            || functions.clone().any(|it| it.sig.receiver().is_some());
        self.bounds(
            &tracked.chain(needs_self.then(|| (*block.self_ty).clone())).collect::<Vec<Type>>(),
        )
    }

    /// Whether `whole` is like `Vector<part>`.
    fn is_made_of(whole: &Type, part: &Type) -> bool {
        syntax::type_head(whole).is_some_and(|(_, argument)| argument == Some(part))
    }

    /// The type parameters and floats that are bound to be `From` a type parameter.
    pub(super) fn conversions(&self) -> Vec<String> {
        let clauses = self.clauses.iter().filter_map(|it| match it {
            WherePredicate::Type(it) => {
                Some((it.bounded_ty.clone(), Vec::from_iter(it.bounds.clone())))
            }
            _ => None,
        });
        let all = self
            .parameters
            .iter()
            .map(|(name, bounds)| (parse_quote!(#name), bounds.clone()))
            .chain(clauses);
        all.filter(|(ty, bounds)| traits(bounds).any(|it| self.is_conversion(ty, it)))
            .map(|(ty, _)| quote!(#ty).to_string())
            .collect()
    }

    /// Whether `ty: bound` is one of those. No inherent `from` can hide it.
    fn is_conversion(&self, ty: &Type, bound: &PathSegment) -> bool {
        let is_parameter = |ty: &Type| self.bounds_of(ty).is_some();
        bound.ident == "From"
            && syntax::type_arguments(&bound.arguments).any(is_parameter)
            && (is_parameter(ty) || vocabulary::is_float_type(&quote!(#ty).to_string()))
    }

    /// The `R` of `K: Trait<Output = R>`, if `path` is `K::Output`.
    fn equal_parameters<'a>(&'a self, path: &'a syn::Path) -> impl Iterator<Item = &'a Type> {
        let owner = self
            .parameters
            .iter()
            .filter(|(name, _)| path.segments.len() == 2 && path.segments[0].ident == *name);
        let bounds = owner.flat_map(|(_, bounds)| traits(bounds));
        let values = bounds.filter_map(|bound| binding(bound, &path.segments[1].ident));
        values.filter(|it| self.bounds_of(it).is_some())
    }

    pub(super) fn mentioned(&self, types: &[Type]) -> Vec<Type> {
        self.search(types).found
    }

    fn search(&self, types: &[Type]) -> Mentioned<'_> {
        let mut mentioned = Mentioned { types: self, found: Vec::new(), ends: Vec::new() };
        types.iter().for_each(|ty| mentioned.visit_type(&self.resolved(ty)));
        mentioned
    }

    /// What `ty: bound` asks of the shadow of a type that is converted, each with that type.
    fn shadow_bounds(&self, ty: &Type, bound: &PathSegment) -> Vec<(WherePredicate, Type)> {
        let (runtime, shadow) = (names::runtime(), self.shadow(ty));
        match (&*syntax::name(&bound.ident), syntax::type_arguments(&bound.arguments).next()) {
            ("From", Some(source)) if self.is_conversion(ty, bound) => {
                vec![(parse_quote!(#source: #runtime::IntoBound<#ty, #shadow>), source.clone())]
            }
            ("From", Some(source)) => {
                let from: TokenStream = self.shadow(source);
                vec![(
                    parse_quote!(#from: #runtime::Convert<#source, #ty, Shadow = #shadow>),
                    source.clone(),
                )]
            }
            _ => Vec::new(),
        }
    }

    /// What `ty: path` asks of a derivative, each with the types whose shadows that names.
    pub(super) fn implied(
        &self,
        ty: &Type,
        path: &syn::Path,
        is_scalar: bool,
    ) -> Vec<(TokenStream, Vec<Type>)> {
        let Some(bound) = path.segments.last() else { return Vec::new() };
        let (runtime, library, name) =
            (names::runtime(), names::library(), syntax::name(&bound.ident));
        let argument: Option<&Type> = syntax::type_arguments(&bound.arguments).next();
        let implied: TokenStream = match (&*name, argument) {
            _ if vocabulary::operator_of_trait(&name).is_some() => {
                let output: Type =
                    output_of(bound).unwrap_or_else(|| parse_quote!(<#ty as #path>::Output));
                let is_called: bool = !is_scalar
                    && self.bounds_of(ty).is_some()
                    && vocabulary::is_operator_method(&name.to_lowercase(), 2)
                    && source::declares(Declaration::Spelling, ".add");
                let (op, rhs) = (format_ident!("{name}"), argument.unwrap_or(ty));
                let method = is_called
                    .then(|| (quote!(#runtime::operator_methods::bound::#op<#rhs>), Vec::new()));
                return [self.operator_bound(ty, &name, argument, &output)]
                    .into_iter()
                    .chain(method)
                    .collect();
            }
            ("From", Some(source))
                if self.bounds_of(source).is_none() && self.converts_with_rules(source) =>
            {
                let (from, to) = (self.shadow(source), self.shadow(ty));
                quote!(#runtime::FromRule<#source, From = #from, Shadow = #to>)
            }
            _ if is_scalar => return Vec::new(),
            _ if source::is_float_bound(&syntax::segments(path)) => quote!(#library::Scalar),
            ("Into" | "AsRef" | "Borrow", _) if has_inert_target(bound) => return Vec::new(),
            ("Into", Some(target)) => {
                let shadow: TokenStream = self.shadow(target);
                quote!(#runtime::IntoBound<#target, #shadow>)
            }
            ("NumCast" | "ToPrimitive", None) => quote!(#runtime::ToFloatBound),
            ("Sum" | "Product", _) if source::has_own_totals() => {
                let (consumer, term) = (&bound.ident, argument.unwrap_or(ty));
                quote!(#runtime::TotalBound<#runtime::consumer::#consumer, #term>)
            }
            ("Sum" | "Product", _) => {
                return self.total_bounds(ty, if name == "Sum" { "Add" } else { "Mul" }, argument);
            }
            ("AsRef", Some(target)) => quote!(#runtime::AsRefBound<#target>),
            ("Borrow", Some(target)) => quote!(#runtime::BorrowBound<#target>),
            _ if source::is_own_trait(&syntax::segments(path)) => return Vec::new(),
            _ => {
                let operators = vocabulary::foreign::operators_of(&name);
                let methods = vocabulary::foreign::has_number_methods(&name).then(|| {
                    let rules = format_ident!("{name}Bound");
                    (quote!(#runtime::#rules), Vec::new())
                });
                // A number has no cell, in which plain code could keep a float.
                let is_number: bool = vocabulary::foreign::operators_of(&name).next().is_some();
                let cell_free =
                    is_number.then(|| (quote!(::core::panic::RefUnwindSafe), Vec::new()));
                return operators
                    .map(|name| self.operator_bound(ty, name, None, ty))
                    .chain(methods)
                    .chain(cell_free)
                    .collect();
            }
        };
        vec![(implied, argument.into_iter().cloned().collect())]
    }

    /// Whether `ty` is a float or a group of them, and no impl of `From` in the crate takes one without a derivative.
    fn converts_with_rules(&self, ty: &Type) -> bool {
        match syntax::ungrouped_type(ty) {
            Type::Tuple(it) => {
                !it.elems.is_empty() && it.elems.iter().all(|it| self.converts_with_rules(it))
            }
            Type::Array(it) => self.converts_with_rules(&it.elem),
            _ => {
                let name: String = quote!(#ty).to_string();
                let float: Option<&str> = Some(&*name).filter(|it| vocabulary::is_float_type(it));
                self.is_float(ty) && !source::may_be_plain("From", &[], float)
            }
        }
    }

    /// A derivative folds the terms of a `sum` or a `product` with the operator of the trait `name`.
    fn total_bounds(
        &self,
        ty: &Type,
        name: &str,
        term: Option<&Type>,
    ) -> Vec<(TokenStream, Vec<Type>)> {
        let (runtime, op, rhs) = (names::runtime(), format_ident!("{name}"), term.unwrap_or(ty));
        let mut bounds = vec![(quote!(#runtime::Total), term.into_iter().cloned().collect())];
        if self.bounds_of(ty).is_some()
            && !self.operators().contains(&(quote!(#ty).to_string(), name.to_owned()))
        {
            bounds.extend([
                (quote!(::core::ops::#op<#rhs, Output = #ty>), Vec::new()),
                self.operator_bound(ty, name, term, ty),
            ]);
        }
        bounds
    }

    /// That the operator of the trait `name` has a rule too.
    pub(super) fn operator_bound(
        &self,
        ty: &Type,
        name: &str,
        rhs: Option<&Type>,
        output: &Type,
    ) -> (TokenStream, Vec<Type>) {
        let (runtime, op, rhs) = (names::runtime(), format_ident!("{name}"), rhs.unwrap_or(ty));
        let (left, right) = (self.shadow(ty), self.shadow(rhs));
        if name.ends_with("Assign") {
            return (
                quote!(#runtime::AssignBound<#runtime::op::#op, #rhs, Shadows = (#left, #right)>),
                vec![ty.clone(), rhs.clone()],
            );
        }
        let (operand, right) = if name == "Neg" {
            (quote!(#runtime::Unary), quote!(#runtime::Nil))
        } else {
            (quote!(#rhs), right)
        };
        let shadow: TokenStream = self.shadow(output);
        let bound = quote!(#runtime::OperatorBound<#runtime::op::#op, #operand, Value = #output, Shadows = (#left, #right), Outcome = #shadow>);
        (bound, vec![ty.clone(), rhs.clone(), output.clone()])
    }
}

pub(super) fn output_of(bound: &PathSegment) -> Option<Type> {
    let syn::PathArguments::AngleBracketed(list) = &bound.arguments else { return None };
    list.args.iter().find_map(|argument| match argument {
        syn::GenericArgument::AssocType(output) => Some(output.ty.clone()),
        _ => None,
    })
}

/// What `bound` says its associated type `name` to be.
fn binding<'a>(bound: &'a PathSegment, name: &syn::Ident) -> Option<&'a Type> {
    let syn::PathArguments::AngleBracketed(list) = &bound.arguments else { return None };
    list.args.iter().find_map(|argument| match argument {
        syn::GenericArgument::AssocType(it) if it.ident == *name => Some(&it.ty),
        _ => None,
    })
}

/// The types of a function's result and of its differentiated parameters, but for a borrowed receiver.
pub(super) fn tracked_types(
    attributes: &[syn::Attribute],
    signature: &syn::Signature,
    arguments: &Arguments,
) -> Vec<Type> {
    let own: Option<Arguments> = arguments.for_member(&mut attributes.to_vec()).ok().flatten();
    let Some(chosen) = own.and_then(|own| own.differentiated(signature).ok()) else {
        return Vec::new();
    };
    let inputs = signature.inputs.iter().zip(chosen).filter_map(|(input, is_chosen)| match input {
        FnArg::Typed(it) if is_chosen => Some((*it.ty).clone()),
        FnArg::Receiver(it) if is_chosen && matches!(it.kind, syn::ReceiverKind::Value) => {
            Some(parse_quote!(Self))
        }
        _ => None,
    });
    let output = if let syn::ReturnType::Type(_, ty) = &signature.output {
        Some((**ty).clone())
    } else {
        None
    };
    inputs.chain(output).collect()
}

/// Whether `ty` is `Self::Item` or `<Self as Trait>::Item`.
pub(super) fn is_associated(ty: &Type) -> bool {
    let Type::Path(syn::TypePath { qself, path, .. }) = ty else { return false };
    match qself {
        Some(qself) => *qself.ty == parse_quote!(Self),
        None => path.segments.len() == 2 && path.segments[0].ident == "Self",
    }
}

/// Finds the type parameters, other than floats and functions, and their associated types.
struct Mentioned<'a> {
    types: &'a Types,
    found: Vec<Type>,
    /// Those that are the ends of a range.
    ends: Vec<Type>,
}

impl Mentioned<'_> {
    /// Whether it is a type parameter that cannot be an operand. Even a constant one needs a shadow for that.
    fn is_only_kept(&self, argument: &syn::GenericArgument) -> bool {
        let syn::GenericArgument::Type(ty) = argument else { return false };
        let name: String = quote!(#ty).to_string();
        let is_in_other_bound = |(_, bounds): &(syn::Ident, Vec<TypeParamBound>)| {
            syntax::identifiers(quote!(#(#bounds)*)).iter().any(|it| *it == name)
        };
        let is_in_clause = |clause: &WherePredicate| {
            !matches!(clause, WherePredicate::Type(it) if self.types.bounds_of(&it.bounded_ty).is_some())
                && syntax::identifiers(quote!(#clause)).iter().any(|it| *it == name)
        };
        self.types.bounds_of(ty).is_some_and(|bounds| function_bound(bounds).is_none())
            && self.types.operators().iter().all(|(operand, _)| *operand != name)
            && !self.types.parameters.iter().any(is_in_other_bound)
            && !self.types.clauses.iter().any(is_in_clause)
    }
}

impl Visit<'_> for Mentioned<'_> {
    fn visit_type(&mut self, ty: &Type) {
        let Type::Path(syn::TypePath { qself, path, .. }) = ty else {
            return syn::visit::visit_type(self, ty);
        };
        if self.types.is_extended(ty) {
            return;
        }
        if let Some(function) = self.types.bounds_of(ty).and_then(function_bound) {
            return self.visit_parenthesized_generic_arguments(function);
        }
        // An error is a constant, so its type needs no shadow.
        match syntax::type_head(ty) {
            Some((name, Some(value))) if name == "Result" => return self.visit_type(value),
            Some((name, Some(end)))
                if ["Range", "RangeInclusive"].contains(&&*name)
                    && self.types.bounds_of(end).is_some()
                    && !source::declares(Declaration::Definition, &name) =>
            {
                self.ends.push(end.clone());
            }
            _ => {}
        }
        let first: &syn::Ident = &path.segments[0].ident;
        let is_open: bool = match qself {
            Some(_) => self.types.is_generic(ty),
            None if self.types.is_scalar(first) => path.segments.len() > 1,
            None => first == "Self" || self.types.parameters.iter().any(|(name, _)| name == first),
        };
        if is_open && !self.found.contains(ty) {
            self.found.push(ty.clone());
            let conversions =
                traits(self.types.bounds_of(ty).unwrap_or_default()).filter(|bound| {
                    ["Into", "AsRef", "AsMut", "Borrow"].iter().any(|name| bound.ident == name)
                });
            conversions.for_each(|bound| self.visit_path_arguments(&bound.arguments));
            let types: &Types = self.types;
            types.equal_parameters(path).for_each(|it| self.visit_type(it));
        }
        if qself.is_none() {
            syn::visit::visit_type(self, ty);
        }
    }

    fn visit_path_segment(&mut self, segment: &PathSegment) {
        let syn::PathArguments::AngleBracketed(list) = &segment.arguments else {
            return syn::visit::visit_path_segment(self, segment);
        };
        let name: String = syntax::name(&segment.ident);
        let arguments =
            list.args.iter().filter(|it| !matches!(it, syn::GenericArgument::Lifetime(_)));
        for (position, argument) in arguments.enumerate() {
            if !(source::is_constant_argument(&name, position) && self.is_only_kept(argument)) {
                self.visit_generic_argument(argument);
            }
        }
    }
}
