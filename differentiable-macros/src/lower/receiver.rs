//! What a method may do with its receiver.
//!
//! To take every method for one that changes a mutable receiver would put each `let mut` float on the
//! tape. So a name like one of std's readers proposes that it only reads, and rustc confirms that.

use super::{Lowerer, Position};
use crate::source::{self, Declaration, Type};
use crate::tree::{Access, Expr, Facts, Lending, Path, Root, Step, TypeKind, Vars};
use crate::{syntax, vocabulary};
use quote::ToTokens;

impl Lowerer {
    /// Also gives what the call may do to the receiver, beyond what that lends anyway.
    pub(super) fn receiver_access(
        &mut self,
        receiver: &Expr,
        call: &syn::ExprMethodCall,
        position: Position,
    ) -> (Access, Facts) {
        let (method, mut lent) = (syntax::name(&call.method), Facts::default());
        let reads =
            !position.discarded && self.is_likely_to_read(receiver, &method, call.args.len());
        let steps = receiver.place().map_or(&[][..], |place| &place.steps);
        let mut movable = steps.iter().all(|step| matches!(step, Step::Field(_)));
        let mut access = match receiver.place().map(|place| &place.root) {
            Some(&Root::Variable(root)) => {
                if steps.is_empty()
                    && vocabulary::borrows_vector(&method)
                    && !self.is_user_defined(receiver)
                {
                    // The vector's cells may be used again, so it must stay here.
                    self.not_moved(receiver);
                    movable &= method == "push";
                }
                let captured = self.variables[root.0].closure_depth < self.closure_depth;
                let is_shared = steps.is_empty() && self.shared.contains(&root);
                let may_capture = (self.closure_mutates && !is_shared)
                    || position.discarded
                    || (self.hindsight.changing.contains(&root) && surely_changes(&method));
                let allowed = !self.is_observed(root) && (!captured || may_capture);
                let mutable = self.is_mutable(root);
                self.trusted.extend((allowed && reads).then_some(root));
                // A move, even one that is not taken, lets the closure run only once.
                let consumes =
                    method.starts_with("into_") && self.variables[root.0].lending == Lending::No;
                Access {
                    moves: movable && (!captured || consumes),
                    lends: mutable && allowed && !reads,
                    mutable,
                    must_lend: false,
                }
            }
            // A supposed reader is given a temporary `&mut` only as a `&`.
            _ => Access {
                moves: movable,
                lends: true,
                mutable: reads && !lent_by(receiver).is_empty(),
                must_lend: false,
            },
        };
        if access.lends && may_be_own_element(receiver) {
            let changes: bool =
                source::declares(Declaration::Mutator, &method) || vocabulary::changes(&method);
            access.must_lend = changes
                && (position.discarded || surely_changes(&method))
                && source::declares(Declaration::Function, "index_mut")
                && !names_receiver_again(call);
            access.lends = changes || position.discarded;
        }
        if access.lends && !reads {
            lent.lends = self.lend(receiver, &mut lent.effects);
            let borrowed: Vars =
                if receiver.path().is_some() { Vars::new() } else { lent.lends.clone() };
            borrowed.into_iter().for_each(|var| self.variables[var.0].changed = true);
        } else if vocabulary::float_arity(&method).is_none() && method != "powi" {
            self.share(receiver);
        }
        (access, lent)
    }

    /// A closure that is written as an argument changes such a receiver in its derivative only if the call has one.
    pub(super) fn note_change_of_capture(
        &mut self,
        method: &str,
        access: Access,
        operands: &[Expr],
    ) {
        if let Some(Path { root, .. }) = operands[0].path()
            && access.mutable
            && !access.lends
            && self.variables[root.0].closure_depth < self.closure_depth
            && surely_changes(method)
            && !source::has_plain_function(method)
        {
            self.changed_captures.push((root, super::combined(operands).flows));
        }
    }

    fn is_likely_to_read(&self, receiver: &Expr, method: &str, arguments: usize) -> bool {
        let is_assignable = receiver.path().is_some_and(|it| self.variables[it.root.0].assignable);
        let is_of_std: bool =
            matches!(receiver.known.ty.core(), Type::Float(_) | Type::Sequence(_));
        let is_captured: bool = receiver
            .path()
            .is_some_and(|it| self.variables[it.root.0].closure_depth < self.closure_depth);
        vocabulary::only_reads(method)
            && (is_of_std || is_captured || !source::declares(Declaration::Mutator, method))
            // One that takes an axis too may split a mutable view.
            && (method != "split_at" || arguments == 1)
            && vocabulary::float_arity(method).is_none_or(|arity| arity == arguments + 1)
            && (!self.is_user_defined(receiver) || (arguments == 0 && !is_assignable))
            && receiver.path().is_none_or(|path| !self.hindsight.distrusted.contains(&path.root))
    }

    /// Whether `value` is a whole variable or a literal that seems to be of none of std's types.
    pub(super) fn is_user_defined(&self, value: &Expr) -> bool {
        match value.path() {
            Some(path) if path != Path::whole(path.root) => false,
            _ => self.kind_of(value) == TypeKind::UserDefined,
        }
    }

    /// The variables that are `mut`, though nothing changes them unless a supposed reader does.
    pub(super) fn changed_by_a_reader(&self) -> Vars {
        let is_unexplained = |var: &&crate::tree::Var| {
            let variable = &self.variables[var.0];
            variable.assignable && !variable.changed && variable.kind != TypeKind::Number
        };
        self.trusted.iter().filter(is_unexplained).copied().collect()
    }
}

/// Whether each method of this name that std or the crate has takes `&mut self`.
fn surely_changes(method: &str) -> bool {
    let is_of_std: bool = vocabulary::only_reads(method)
        || vocabulary::iterator_methods().any(|(name, _)| name == method);
    !source::declares(Declaration::Reader, method)
        && (vocabulary::moves_item(method)
            || source::declares(Declaration::Mutator, method) && !is_of_std)
}

/// Whether `receiver` may be what the user's `index` gives. That must run once, so the derivative cannot leave it
/// to rustc how the element is borrowed.
fn may_be_own_element(receiver: &Expr) -> bool {
    receiver.place().is_some_and(|place| !place.indices().is_empty())
        && matches!(receiver.known.ty, Type::Unknown)
        && source::declares(Declaration::Function, "index")
}

/// Rust allows that beside a `&mut` to an element only for slices and arrays.
fn names_receiver_again(call: &syn::ExprMethodCall) -> bool {
    let names: Vec<syn::Ident> = syntax::identifiers(call.args.to_token_stream());
    syntax::root_name(&call.receiver).is_none_or(|root| names.contains(root))
}

/// The variables that an expression other than a variable's part may give mutable access to.
pub(super) fn lent_by(value: &Expr) -> &Vars {
    match value.place().map(|place| &place.root) {
        Some(Root::Value(root)) => &root.facts.lends,
        _ => &value.facts.lends,
    }
}
