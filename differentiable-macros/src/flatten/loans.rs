//! Borrows that a derivative needs, and its function does not.
//!
//! To borrow `a.b.c` through a reference `a.b` leaves `a.b` free to change, and a closure that consumes
//! `a` leaves `a` free to be assigned again. But the way to a shadow is walked only when it is used.

use super::{Flattener, confirm};
use crate::ir::{Code, Name, Op};
use crate::names::code;
use crate::syntax;
use crate::tree::{Closure, Expr, Lending, Path, Step, Var};
use proc_macro2::Span;
use quote::quote_spanned;
use syn::{Ident, Member};

const REASSIGNED: &str = "cannot differentiate an index or an argument that assigns to what comes before \
                          it: compute it in a `let` first";

impl<'a> Flattener<'a> {
    /// Declares a variable for each part of `var` that is assigned to, and that a closure captures.
    /// The closure borrows it, and the assignment changes it.
    pub(super) fn declare_stand_ins(&mut self, var: Var) {
        for path in self.watched_parts(var) {
            let span: Span = self.program.variables[var.0].name.span();
            let name: Ident = self.at(span, |this| this.stand_in(path));
            // Rustc shows only the name of a variable that seems to be the user's.
            self.push(Op::Plain { code: quote_spanned!(span=> let mut #name = ();) });
        }
    }

    pub(super) fn change_stand_in(&mut self, place: &Expr) {
        if let Some(path) = place.path().filter(|it| self.watched_parts(it.root).contains(&it)) {
            let name: Ident = self.stand_in(&path);
            confirm!(self, #name = (););
        }
    }

    fn watched_parts(&self, var: Var) -> Vec<&'a Path> {
        let variable = &self.program.variables[var.0];
        let is_captured = |path: &&Path| variable.captured.iter().any(|it| leads_to(path, it));
        variable.assigned.iter().filter(is_captured).filter(|_| !self.is_float(var)).collect()
    }

    /// The borrow checker's error shows this name, and so says what to do.
    fn stand_in(&self, path: &Path) -> Ident {
        let root: &Ident = &self.program.variables[path.root.0].name;
        let words = [syntax::name(root)].into_iter().chain(path.parts.iter().flatten().cloned());
        let place: String = words.collect::<Vec<String>>().join("_");
        Ident::new(
            &format!("{place}_unless_the_closure_is_move"),
            root.span().located_at(self.span),
        )
    }

    /// Code for the start of a `closure`, by which it borrows the way to each shadow that it uses.
    pub(super) fn loans_of(&mut self, closure: &Closure) -> Code {
        let mut loans: Vec<Code> = Vec::new();
        for (var, fields) in &closure.places {
            if !self.shadows.contains_key(var) || self.is_float(*var) || self.is_settled(*var) {
                continue;
            }
            let path = Path::of_fields(*var, fields);
            let watched = self.watched_parts(*var).into_iter().filter(|it| leads_to(it, &path));
            loans.extend(watched.map(|it| self.stand_in(it)).map(|it| code!(self.span => &#it)));
            let mut way: Vec<Code> = self.way_to(*var, fields);
            loans.extend(way.pop().map(|place| code!(self.span => &#place)));
            loans.extend(self.borrow_references(&way).map(|loan| code!(self.span => &*#loan)));
        }
        if loans.is_empty() {
            return Code::new();
        }
        code!(self.span => if false { rt::UNTAKEN.enter(); let _ = (#(#loans,)*); })
    }

    /// Rust may borrow the `base` of an index, a receiver or a callee before it evaluates the `later`
    /// operands. The result borrows the way to it until [`Self::end_watch`].
    pub(super) fn watch_base(&mut self, base: &Expr, later: &[&Expr]) -> Option<Name> {
        let (path, place) = (base.path()?, base.place()?);
        let root: Var = path.root;
        if self.is_float(root) || !later.iter().any(|it| self.may_change(it, root)) {
            return None;
        }
        let name: &Ident = &self.program.variables[root.0].name;
        let assigns = |it: &syn::Expr| matches!(it, syn::Expr::Assign(it) if syntax::root_name(&it.left) == Some(name));
        let moves_base = |it: &&Expr| {
            it.facts.effects.changes.iter().any(|change| leads_to(change, &path))
                && syntax::contains(&it.source, assigns)
        };
        if later.iter().any(moves_base) {
            self.refuse(REASSIGNED);
            return None;
        }
        self.borrow_references(&self.way_to(root, &Step::leading_fields(&place.steps)))
    }

    /// `var`, `var.a`, `var.a.b` and so on.
    fn way_to(&self, var: Var, fields: &[Member]) -> Vec<Code> {
        let name: &Ident = &self.program.variables[var.0].name;
        let lengths = 0..=fields.len();
        lengths.map(|n| fields[..n].iter()).map(|it| code!(self.span => #name #(.#it)*)).collect()
    }

    /// A variable that borrows those of the `places` that are shared references. To borrow any other
    /// would keep its remaining fields from being changed.
    fn borrow_references(&mut self, places: &[Code]) -> Option<Name> {
        let loan: Name = (!places.is_empty()).then(|| self.name("loan"))?;
        let code: Code = code!(self.span =>
            let mut #loan = &();
            #(if false {
                let selector = if false {
                    rt::UNTAKEN.enter();
                    rt::probe(&#places).if_shared_reference()
                } else {
                    ::core::default::Default::default()
                };
                selector.enter();
                #loan = rt::as_long_as(&#places);
            })*
        );
        self.push(Op::Define { names: vec![loan], code });
        Some(loan)
    }

    fn is_float(&self, var: Var) -> bool {
        let known = &self.program.variables[var.0].known;
        known.is_numeric && known.ty.float().is_some()
    }

    /// Whether nothing on the way from `var` can change before the function returns.
    fn is_settled(&self, var: Var) -> bool {
        let variable = &self.program.variables[var.0];
        let mut parameters = self.program.function.parameters.iter().flat_map(|it| &it.bindings);
        !variable.assignable
            && (variable.known.is_numeric
                || (variable.lending == Lending::No && parameters.any(|it| it.var == var)))
    }
}

fn leads_to(outer: &Path, inner: &Path) -> bool {
    outer.root == inner.root
        && inner.parts.starts_with(&outer.parts)
        && outer.parts.iter().all(Option::is_some)
}
