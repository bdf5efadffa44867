//! A chain of rayon's adaptors, as a function that runs the sequential chain on a piece of its items.

mod chain;
mod fields;

use crate::lower::{Lowerer, Position, TargetKind, observed};
use crate::syntax;
use crate::tree::{
    Expr, Facts, Function, Kind, Parallel, ParallelSource, Path, Pattern, SourceForm, Var, Vars,
};
use chain::{Leaf, is_parallel};
use quote::{ToTokens, format_ident};
use syn::{Expr as E, ExprMethodCall, spanned::Spanned};

impl Lowerer {
    /// `call`, if it consumes a parallel iterator in a way that has a derivative.
    pub(in crate::lower) fn parallel(
        &mut self,
        source: &E,
        call: &ExprMethodCall,
        position: Position,
    ) -> Option<Expr> {
        if !cfg!(feature = "rayon") || self.observer_start.is_some() || !is_parallel(&call.receiver)
        {
            return None;
        }
        let turbofish =
            call.turbofish.clone().map(syn::PathArguments::AngleBracketed).unwrap_or_default();
        let ty = syntax::type_arguments(&turbofish).next().or(position.ty);
        let is_vector = ty.and_then(syntax::type_head).is_some_and(|(name, _)| name == "Vec");
        let (join, ty) = match (syntax::name(&call.method).as_str(), call.args.len()) {
            ("sum", 0) => ("Summed", ty),
            ("collect", 0) if is_vector => ("Concatenated", ty),
            ("for_each", 1) if chain::is_function(&call.args[0]) => ("Done", None),
            _ => {
                let desugared = chain::other_consumer(call)?;
                let lowered = self.expr_at(&desugared, position);
                return Some(Expr { source: source.clone(), span: source.span(), ..lowered });
            }
        };
        let mut leaves = Vec::new();
        let receiver = self.sequential(&call.receiver, &mut leaves);
        let body = chain::link(receiver, call, &call.method);
        let (parallel, facts) = self.scoped(|this| this.pieces(leaves, body, ty, join));
        Some(self.node(source, Kind::Parallel(Box::new(parallel)), facts))
    }

    fn pieces(
        &mut self,
        leaves: Vec<Leaf>,
        mut body: E,
        ty: Option<&syn::Type>,
        join: &str,
    ) -> (Parallel, Facts) {
        let (names, sources): (Vec<_>, Vec<_>) =
            leaves.into_iter().map(|leaf| (leaf.name.clone(), self.parallel_source(leaf))).unzip();
        let mut facts = observed(sources.iter().map(|source| &source.iterator));
        let borrows = self.borrow_fields(&mut body, &mut facts.effects);
        let mentioned = self.mentions(body.to_token_stream());
        let captures: Vec<_> =
            mentioned.into_iter().map(|var| (var, self.read_only(var))).collect();

        self.closure_depth += 1;
        let mut parameters = Vec::new();
        for (name, ParallelSource { iterator, .. }) in names.iter().zip(&sources) {
            parameters.push(self.pattern(&syn::parse_quote!(#name), &iterator.facts));
            for &lent in &iterator.facts.lends {
                self.dependencies.flow(lent, &iterator.facts.flows);
                self.change(Path::whole(lent), &mut facts.effects);
            }
        }
        let exit = self.push_target(TargetKind::Function, None);
        let mut body =
            self.expr_at(&body, Position { ty, discarded: join == "Done", mutable: false });
        self.targets.pop();
        self.closure_depth -= 1;
        self.assign(exit, &body.facts);
        body.facts.flows.insert(exit);

        facts.effects.extend(&body.facts.effects);
        let mut captured = Vec::new();
        for (outer, own) in captures {
            // The name may also have been that of a closure's own variable.
            if body.facts.effects.mentions.contains(&own.bindings[0].var) {
                self.note_capture(outer, own.bindings[0].var, &mut facts);
                captured.push(outer);
                parameters.push(own);
            }
        }
        facts
            .effects
            .declares
            .extend(parameters.iter().flat_map(|it| &it.bindings).map(|it| it.var));
        let facts = Facts { effects: facts.effects, on_demand: false, ..body.facts.clone() };
        let piece =
            Function { parameters, unclear_types: Vec::new(), exit, body, result: ty.cloned() };
        (
            Parallel { sources, borrows, captures: captured, piece, join: format_ident!("{join}") },
            facts,
        )
    }

    fn parallel_source(&mut self, Leaf { sequential, written, form, .. }: Leaf) -> ParallelSource {
        let mut iterator = self.iterable(&sequential);
        if form == SourceForm::Method {
            // A constant stays as it is.
            iterator.source = written.clone();
        }
        ParallelSource { iterator, written, form }
    }

    /// Rayon's closures can only read what they capture. So a piece sees each variable as another
    /// that cannot change, with the same value and a shadow of its own.
    fn read_only(&mut self, outer: Var) -> Pattern {
        let name = self.variables[outer.0].name.clone();
        let pattern = self.pattern(&syn::parse_quote!(#name), &Facts::default());
        let (reference, callable) =
            (self.variables[outer.0].reference, self.variables[outer.0].callable);
        for binding in &pattern.bindings {
            let own = &mut self.variables[binding.var.0];
            (own.reference, own.callable) = (reference, callable);
        }
        Pattern { syntax: syn::parse_quote!(_), ..pattern }
    }

    fn note_capture(&mut self, outer: Var, own: Var, facts: &mut Facts) {
        self.variables[outer.0].callable |= self.variables[own.0].callable;
        self.variables[outer.0].borrows += 1;
        self.assign(own, &Facts { flows: Vars::from([outer]), ..Facts::default() });
        facts.effects.mentions.insert(outer);
        if facts.effects.escapes.contains(&own) {
            facts.effects.escapes.insert(outer);
        }
    }
}
