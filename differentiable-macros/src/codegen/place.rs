//! Places in shadows.

use crate::ir::{Code, Hoist, Motion, Name, Reach, Shadow, Site, Step};
use crate::names::{self, code};
use proc_macro2::Span;
use quote::ToTokens;

pub fn site(site: &Site) -> Code {
    match (site.part, site.root) {
        (Some(part), _) => part.to_token_stream(),
        (None, Some(Shadow { name, pinned: true })) => code!(site.span => rt::pinned(#name)),
        (None, Some(Shadow { name, .. })) => code!(site.span => rt::root(&mut #name)),
        (None, None) => code!(site.span => rt::constant_place()),
    }
}

pub fn walk(place: Name, from: &Site, steps: &[Step], hoist: Option<Hoist>, span: Span) -> Code {
    let (mut statements, mut at): (Vec<Code>, Code) = (Vec::new(), site(from));
    if let Some(hoist @ Hoist { variable, .. }) = hoist {
        let (motion, seen): (Code, Code) =
            (motion(hoist.motion, hoist.proof, span), seen(hoist, span));
        at = code!(span => #at.only_if(#variable.wanted(#motion, tape, #seen)));
    }
    for step in steps {
        at = match step {
            Step::Deref => code!(span => rt::dereference(tape, #at)),
            Step::Member(name) => {
                let name = names::key(name);
                code!(span => rt::member::<#name, _, _, _>(tape, #at))
            }
            Step::Index { base, index, literal, element, reach } => {
                statements.push(indexing(place, at, (base, index), *element, *reach, span));
                literal.map_or(
                    place.to_token_stream(),
                    |literal| code!(span => rt::at_literal::<#literal, _, _>(#place)),
                )
            }
            Step::Field { variant, name } => {
                let [variant, name] = [variant, name].map(|it| names::key(it));
                code!(span => rt::field::<#variant, #name, _, _, _>(rt::peel(tape, #at)))
            }
            Step::Front(i) => {
                code!(span => rt::at_literal::<#i, _, _>(rt::element(tape, rt::peel(tape, #at), rt::End::Front(#i))))
            }
            Step::Back(i) => {
                code!(span => rt::element(tape, rt::peel(tape, #at), rt::End::Back(#i)))
            }
            Step::Rest { front, back, variable } => {
                code!(span => rt::rest(rt::peel(tape, #at), rt::probe(&#variable).core(&#variable), #front, #back))
            }
        };
    }
    let is_found: bool = matches!(steps.last(), Some(Step::Index { literal: None, .. }));
    let last: Option<Code> = (!is_found).then(|| code!(span => let mut #place = #at;));
    code!(span => #(#statements)* #last)
}

/// The way to the container may run a user's `deref_mut`, and the index a user's `index`. Each runs once.
fn indexing(
    place: Name,
    at: Code,
    (base, index): (&Code, &Code),
    element: Name,
    reach: Reach,
    span: Span,
) -> Code {
    let indexer: Code = code!(span => rt::indexer(&*container, &#index));
    match reach {
        Reach::Shared => code!(span =>
            let container = #base.__indexed(&#index);
            let (mut #place, #element) = #indexer.shared(tape, #at, container, #index);
        ),
        Reach::Unique => code!(span =>
            let container = #base.__indexed_mut(&#index);
            let (mut #place, #element) = #indexer.unique(tape, #at, container, #index);
        ),
        Reach::Undecided => code!(span =>
            let container = #base.__indexed(&#index);
            let mut #place = #indexer.undecided(tape, #at, container, &#index);
        ),
    }
}

/// The runtime's `Motion`.
pub fn motion(motion: Motion, proof: Option<Name>, span: Span) -> Code {
    let motion: Code = match motion {
        Motion::By(0) => code!(span => rt::Still),
        Motion::By(1) => code!(span => rt::Up),
        Motion::By(_) => code!(span => rt::Down),
        Motion::InItems(plan) => code!(span => rt::Plan::element_motion(#plan)),
        Motion::WithItems(plan) => code!(span => rt::Plan::motion(#plan)),
    };
    match proof {
        Some(proof) => code!(span => (#proof, #motion)),
        None => motion,
    }
}

pub fn seen(hoist: Hoist, span: Span) -> Code {
    hoist.seen.map_or_else(|| code!(span => false), ToTokens::into_token_stream)
}
