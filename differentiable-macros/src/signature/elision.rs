//! The tape is one more reference among the parameters, so a result's elided lifetime needs a name.

use syn::visit_mut::{self, VisitMut};
use syn::{Lifetime, Signature, parse_quote};

/// Gives a name to each elided lifetime, and remembers the last one that already has a name.
struct Namer {
    name: Lifetime,
    elided: bool,
    named: Option<Lifetime>,
}

impl VisitMut for Namer {
    fn visit_type_reference_mut(&mut self, reference: &mut syn::TypeReference) {
        reference.lifetime.get_or_insert_with(|| parse_quote!('_));
        visit_mut::visit_type_reference_mut(self, reference);
    }

    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if lifetime.ident == "_" {
            (*lifetime, self.elided) = (self.name.clone(), true);
        } else {
            self.named = Some(lifetime.clone());
        }
    }

    // Function types have their own elision.
    fn visit_parenthesized_generic_arguments_mut(
        &mut self,
        _: &mut syn::ParenthesizedGenericArguments,
    ) {
    }
    fn visit_type_fn_ptr_mut(&mut self, _: &mut syn::TypeFnPtr) {}
}

/// Writes `ArrayView1<f64>` as `ArrayView1<'_, f64>`.
struct Revealer;

impl VisitMut for Revealer {
    fn visit_path_segment_mut(&mut self, segment: &mut syn::PathSegment) {
        if let syn::PathArguments::AngleBracketed(list) = &mut segment.arguments
            && crate::vocabulary::hides_lifetime(&crate::syntax::name(&segment.ident))
            && !matches!(list.args.first(), Some(syn::GenericArgument::Lifetime(_)))
        {
            list.args.insert(0, parse_quote!('_));
        }
        visit_mut::visit_path_segment_mut(self, segment);
    }
}

pub(super) fn name_result_lifetime(signature: &mut Signature) {
    Revealer.visit_signature_mut(signature);
    let namer = |name: &Lifetime| Namer { name: name.clone(), elided: false, named: None };
    let fresh: Lifetime = parse_quote!('borrowed);
    let mut result = namer(&fresh);
    result.visit_return_type_mut(&mut signature.output.clone());
    let borrows_self = signature
        .receiver()
        .is_some_and(|receiver| matches!(receiver.kind, syn::ReceiverKind::Reference(..)));
    if !result.elided || borrows_self {
        return;
    }
    let mut inputs = namer(&fresh);
    signature.inputs.iter_mut().for_each(|input| inputs.visit_fn_arg_mut(input));
    let name = inputs.named.filter(|_| !inputs.elided).unwrap_or_else(|| {
        signature.generics.params.insert(0, parse_quote!(#fresh));
        fresh
    });
    namer(&name).visit_return_type_mut(&mut signature.output);
}
