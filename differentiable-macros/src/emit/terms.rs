//! In forward mode, a sum with much arithmetic in each term is added up a block at a time. The terms
//! are then independent, and can be vectorised. `runtime/terms.rs` has the other half.

use super::definitions::Definitions;
use super::invariance::indices;
use super::{Emitter, code};
use crate::ir::{Expr, Kind, Path, Var};
use proc_macro2::TokenStream;
use syn::Ident;

/// With fewer products and quotients, an iteration takes no longer than its addition.
const LEAST_PRODUCTS: usize = 4;

/// Generated code that sets the terms of one sum aside.
pub(super) struct Terms {
    name: Ident,
    variable: Ident,
    /// Borrows the sum and its shadow.
    sum: TokenStream,
}

impl Emitter<'_> {
    /// For a `body` that is only arithmetic, and ends by adding to a variable that it does not read.
    pub(super) fn terms(&mut self, body: &Expr) -> Option<Terms> {
        let mut definitions = Definitions::default();
        let (sum, term) = addition(definitions.end_of(body)?)?;
        let is_apart = |part: &Expr| !part.facts.effects.mentions.contains(&sum);
        let products = (definitions.values().chain([term]))
            .map(|part| self.products(part, &definitions).filter(|_| is_apart(part)))
            .sum::<Option<usize>>()?;
        let variable = &self.program.variables[sum.0];
        let is_own = body.facts.effects.declares.contains(&sum);
        if products < LEAST_PRODUCTS || is_own || !variable.assignable || variable.deferred {
            return None;
        }
        let slot = self.slots.get(&sum).filter(|slot| !slot.pinned)?;
        let (variable, shadow) = (variable.name.clone(), self.numbered("s", slot.number));
        let sum = code!(self.span => (&mut #variable, &mut #shadow));
        Some(Terms { name: self.name("terms"), variable, sum })
    }

    /// None if `expr` may not be vectorised.
    fn products<'e>(&self, expr: &'e Expr, definitions: &Definitions<'e>) -> Option<usize> {
        let inside = |part| self.products(part, definitions);
        match &expr.kind {
            Kind::Constant => Some(0),
            Kind::Place(place) => {
                let mut indices = indices(place).into_iter();
                (place.path().is_some() && indices.all(|it| self.moves_evenly(it, definitions)))
                    .then_some(0)
            }
            Kind::Cast { value, .. } => inside(value),
            Kind::Operator { op, left, right, .. } => {
                let right = right.as_deref().map_or(Some(0), inside)?;
                Some(inside(left)? + right + usize::from(matches!(*op, "Mul" | "Div")))
            }
            Kind::Build { operands, .. } => operands.iter().map(inside).sum(),
            _ => None,
        }
    }

    fn moves_evenly<'e>(&self, index: &'e Expr, definitions: &Definitions<'e>) -> bool {
        let index = definitions.meaning(index);
        match &index.kind {
            Kind::Operator { op: "Add" | "Sub", left, right: Some(right), .. } => {
                self.moves_evenly(left, definitions) && self.moves_evenly(right, definitions)
            }
            _ => self.step_of(index).is_some(),
        }
    }

    /// An iteration's `statements`, whose last `addition` has that record.
    pub(super) fn setting_aside(
        &self,
        Terms { name, sum, .. }: &Terms,
        statements: &TokenStream,
        addition: &Ident,
    ) -> TokenStream {
        code!(self.span => #name.begin(#sum); { #statements } #name.set_aside(#sum, (#addition, ()));)
    }

    /// The loop of `iteration`, which `repeating` makes out of the code for one block.
    pub(super) fn in_blocks(
        &self,
        Terms { name, variable, sum }: &Terms,
        iteration: &TokenStream,
        repeating: impl FnOnce(&TokenStream) -> TokenStream,
    ) -> TokenStream {
        let block = code!(self.span => { while #name.have_room() #iteration #name.add_up(#sum); });
        let whole = repeating(&block);
        code!(self.span => {
            let gate = if false { rt::SHUT.enter(); rt::probe(&#variable).if_float() } else { rt::default() };
            let block = &mut rt::default();
            let mut #name = gate.terms(tape, block, #sum);
            #whole;
            #name.add_up(#sum);
        })
    }
}

/// The variable and the term of `sum += term` or `sum = sum + term`, or of their subtractions.
fn addition(expr: &Expr) -> Option<(Var, &Expr)> {
    let Kind::Assign { place, op, value } = &expr.kind else { return None };
    let sum = place.path().filter(|path| *path == Path::whole(path.root))?;
    match (op, &value.kind) {
        (Some(("AddAssign" | "SubAssign", _)), _) => Some((sum.root, value)),
        (None, Kind::Operator { op: "Add" | "Sub", left, right: Some(term), .. }) => {
            (left.path().as_ref() == Some(&sum)).then_some((sum.root, term))
        }
        _ => None,
    }
}
