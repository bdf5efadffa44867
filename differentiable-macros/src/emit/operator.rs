//! Operators, assignments, casts and constructors.

use super::columns::Purpose;
use super::place::{Reach, Reached};
use super::recall::{self, Origin};
use super::{Emitter, Operand, Use, code, forward, reverse};
use crate::ir::{Expr, Kind, Rebuild, Refusal, Root, Shape};
use crate::syntax;
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident};

impl Emitter<'_> {
    /// An operand of an operator, in a variable. `later` is evaluated before the operator is.
    fn operator_operand(&mut self, expr: &Expr, usage: Use, later: Option<&Expr>) -> Operand {
        let mut operand = self.expr(expr, usage);
        if self.is_nameable_constant(expr) {
            operand.origin = Origin::Constant(operand.value());
        } else if let Some(origin) = (usage == Use::Value).then(|| self.invariant(expr)).flatten() {
            operand.origin = origin;
        }
        let stays = expr
            .path()
            .is_some_and(|path| !later.is_some_and(|later| self.may_change(later, path.root)));
        let is_variable = expr.place().is_some_and(|place| place.steps.is_empty());
        if stays && is_variable && operand.slot.is_none_or(|slot| !slot.pinned) {
            return operand;
        }
        self.hold(operand)
    }

    pub(super) fn operator(
        &mut self,
        op: &str,
        left: &Expr,
        right: Option<&Expr>,
        rebuild: &Rebuild,
        usage: Use,
    ) -> Operand {
        let may_write = [left].into_iter().chain(right).any(|operand| {
            let is_reference =
                self.is_unique_reference(operand) || matches!(operand.kind, Kind::Borrow { .. });
            is_reference && self.program.activity.any_active(&operand.facts.lends)
        });
        let usage = if usage == Use::Value || may_write { Use::Value } else { Use::Observed };
        let a = self.operator_operand(left, usage, right);
        let b = right.map(|right| self.operator_operand(right, usage, None));
        let values: Vec<_> = [&a].into_iter().chain(&b).map(Operand::value).collect();
        if usage != Use::Value {
            return self.evaluated(rebuild(&values));
        }
        let b = b.unwrap_or_else(|| Operand::constant(code!(self.span => rt::Unary), self.span));
        let purposes = match (op, right) {
            ("Mul", Some(right)) => [self.purpose(right), self.purpose(left)],
            _ => [Purpose::ANY; 2],
        };
        self.apply(op, &values[0], [a, b], purposes, rebuild(&values))
    }

    /// `y = a op b`. The user's own expression, in an arm that never runs, keeps rustc's inference of
    /// literals as it was.
    fn apply(
        &mut self,
        op: &str,
        left: &TokenStream,
        [a, b]: [Operand; 2],
        [for_a, for_b]: [Purpose; 2],
        natural: TokenStream,
    ) -> Operand {
        let ((result, value, shadow), right) = (self.temporary(), b.value());
        let (trait_name, same) = (format_ident!("{op}"), a.is_same_as(&b));
        // Whether the way back may need an operand: a factor only for its partner's sake.
        let uses = |partner: &Operand| {
            op.starts_with(['D', 'R']) || (op.starts_with('M') && partner.slot.is_some())
        };
        let is_known = op.starts_with("Mul")
            && [&a, &b].iter().any(|it| matches!(it.origin, Origin::Constant(_)));
        let is_reciprocal = op == "Div" && matches!(&a.origin, Origin::Constant(it) if is_one(it));
        let is_guarded = op.starts_with(['M', 'D']) && !is_known;
        let (forward, back) = self.frame().is_serial;
        let (serial_forward, serial_back) =
            (is_guarded && forward, is_guarded && (back || self.sums_adjoints()));
        let mut operands = [(uses(&b), a.clone()), (uses(&a), b.clone())];
        let is_at_hand = |(is_kept, operand): &(bool, Operand)| {
            *is_kept
                || !matches!(operand.origin, Origin::Unknown)
                || self.formula(operand).is_some()
        };
        let has_formula = operands.iter().all(is_at_hand) && recall::is_recomputed(op);
        let (mut leaves, mut fill) = ([None, None], TokenStream::new());
        for ((leaf, (_, operand)), value) in leaves.iter_mut().zip(&operands).zip([left, &right]) {
            *leaf = has_formula.then(|| self.invariant_leaf(operand, value, &mut fill)).flatten();
        }
        let (sa, sb, locator) = (self.shadow_of(&a), self.shadow_of(&b), self.locator());
        // Borrowing a place may run a user's `deref_mut`, so it is done once.
        let (borrow, left) = match op.ends_with("Assign") {
            true => (code!(self.span => let target = #left;), code!(self.span => target)),
            false => (TokenStream::new(), left.clone()),
        };
        let mut kind =
            code!(self.span => rt::probe_operator(rt::op::#trait_name, &#left, &#right).operator());
        if !fill.is_empty() {
            kind = code!(self.span => let kind = #kind; #fill kind);
        }
        let hints = code!(self.span => rt::Hinted::<#is_known, #is_reciprocal, #serial_forward, #serial_back>);
        forward!(self,
            #locator
            let (mut #value, (mut #shadow, pullback, left, right)) = if false {
                rt::applied_as(#natural)
            } else {
                #borrow
                #kind.apply(tape, (rt::op::#trait_name, #hints), rt::Operator::<rt::op::#trait_name, _>::apply, #left, #right, (#sa, #sb))
            };
        );
        let pullback = self.record(code!(self.span => pullback));
        if op.starts_with(['A', 'S']) {
            self.frame().list_latest_record(|facts| &mut facts.additions);
        }
        let [(uses_a, a), (uses_b, b)] = &mut operands;
        let need_a = self.need(code!(self.span => left), a, *uses_a, for_a, &pullback);
        // A square keeps its operand once.
        let need_b = if same && op == "Mul" {
            need_a.clone()
        } else {
            self.need(code!(self.span => right), b, *uses_b, for_b, &pullback)
        };
        let (seed, da, db) = (self.root_adjoint(&result), self.adjoint_of(a), self.adjoint_of(b));
        let pull = code!(self.span => #locator #pullback.pull);
        if same {
            reverse!(self,
                let mut other = rt::zero();
                #pull(#seed, (#need_a, #need_b), &mut #da, &mut other);
                rt::accumulate(&mut #db, other);
            );
        } else {
            reverse!(self, #pull(#seed, (#need_a, #need_b), &mut #da, &mut #db););
        }
        let [leaf_a, leaf_b] = leaves;
        let (a, b) = (leaf_a.or_else(|| self.formula(a)), leaf_b.or_else(|| self.formula(b)));
        Operand { origin: Origin::of_operation(op, a, b), ..result }
    }

    /// The shadow of an operand that is a constant or a variable.
    fn shadow_of(&self, operand: &Operand) -> TokenStream {
        let shadow = operand.slot.map(|slot| self.numbered("s", slot.number).into_token_stream());
        shadow.unwrap_or_else(|| code!(self.span => rt::NIL))
    }

    fn adjoint_of(&mut self, operand: &Operand) -> TokenStream {
        let adjoint = operand.slot.map(|slot| self.adjoint(slot).into_token_stream());
        adjoint.unwrap_or_else(|| code!(self.span => rt::NIL))
    }

    pub(super) fn assign(
        &mut self,
        place: &Expr,
        op: Option<&(&str, syn::BinOp)>,
        value: &Expr,
    ) -> Operand {
        let root = place.path().map(|path| path.root);
        let usage = if root.is_none_or(|root| self.program.activity.is_active(root)) {
            Use::Value
        } else {
            Use::Observed
        };
        if usage == Use::Value {
            self.note_addition(place, op.map(|(name, _)| *name), value);
        }
        let early = op.and_then(|_| self.early_indices(place, value));
        let mut source = self.operator_operand(value, usage, Some(place));
        if root.is_some_and(|root| value.facts.effects.mentions.contains(&root)) {
            source = self.hold(source);
        }
        let target = match place.place() {
            Some(inner) => self.at(place.span, |this| this.place(place, inner, usage)),
            None => self.paste(place),
        };
        let (right, symbol) =
            (source.value(), op.map_or(code!(self.span => =), |(_, op)| op.to_token_stream()));
        if op.is_some() {
            self.require_same_order((place, &target.value()), (value, &right), early);
        }
        if target.slot.is_none() {
            let (left, name) = (
                target.value(),
                syntax::root_name(&place.source)
                    .map_or("this place".to_owned(), |name| format!("`{name}`")),
            );
            let message =
                format!("a derivative would be lost in {name}, which is not differentiated");
            let advice =
                "keep the value in a local variable, or wrap it in `without_derivative(..)`";
            if usage == Use::Value {
                self.require_constant(source, &Refusal { message, advice });
            }
            return self.evaluated(code!(self.span => #left #symbol #right));
        }
        let access = self.access(&target, Reach::Unique);
        self.note_write(root, &target, &access);
        let (at, left) = (&access.place, &access.value);
        let Some((op, _)) = op else {
            self.store(&target, &access, source);
            forward!(self, #left = #right;);
            if let Some(Root::Variable(var)) =
                place.place().filter(|place| place.steps.is_empty()).map(|place| &place.root)
                && self.program.variables[var.0].deferred
            {
                forward!(self, rt::same(rt::probe(&#left).shadow_kind(), rt::kind(&#at)););
            }
            return Operand::constant(code!(self.span => ()), self.span);
        };
        // One use of the lens for the read and the write: `old = d(place); d(place) = 0; ..; d(place) += ..`.
        let ((old, _, shadow), root, lens) =
            (self.temporary(), self.root_adjoint(&target), &access.lens);
        forward!(self, let mut #shadow = rt::read(tape, &#at););
        let (first, adjoint) = (self.frame().step_count(), self.root_adjoint(&old));
        let new = self.apply(
            op,
            &code!(self.span => &mut #left),
            [old, source],
            [Purpose::ANY; 2],
            code!(self.span => #left #symbol #right),
        );
        let new = self.reach(new, Reach::Shared);
        let (shadow, back) = self.pass(&new, code!(self.span => adjoint));
        forward!(self, rt::write(tape, &#at, #shadow););
        let inner = self.frame().take_steps(first);
        reverse!(self, rt::update(#lens, &mut #root, |adjoint| { #back #inner #adjoint }););
        Operand::constant(code!(self.span => ()), self.span)
    }

    pub(super) fn cast(&mut self, value: &Expr, to: &syn::Type, usage: Use) -> Operand {
        let operand = self.expr(value, usage);
        let operand = self.hold(operand);
        let primal = operand.value();
        let Some(slot) = operand.slot else {
            return self.evaluated(code!(self.span => #primal as #to));
        };
        let ((result, value, shadow), from) = (self.temporary(), self.numbered("s", slot.number));
        forward!(self, let mut #value = #primal as #to; let (mut #shadow, pullback) = rt::cast(&#value, #from););
        let (pullback, from, to) = (
            self.record(code!(self.span => pullback)),
            self.adjoint(slot),
            self.root_adjoint(&result),
        );
        reverse!(self, rt::accumulate(&mut #from, rt::Pullback::run(#pullback, #to)););
        result
    }

    pub(super) fn transparent(&mut self, value: &Expr, rebuild: &Rebuild, usage: Use) -> Operand {
        let operand = self.expr(value, if usage == Use::Value { usage } else { Use::Observed });
        let operand = self.hold(operand);
        Operand { slot: operand.slot, ..self.evaluated(rebuild(&[operand.value()])) }
    }

    pub(super) fn build(
        &mut self,
        literal: &Expr,
        shape: &Shape,
        exprs: &[Expr],
        rebuild: &Rebuild,
        usage: Use,
        ty: Option<&syn::Type>,
    ) -> Operand {
        let holds_active =
            exprs.iter().any(|expr| self.program.activity.any_active(&expr.facts.lends));
        if usage != Use::Value && !holds_active {
            return self.rebuilt(exprs, rebuild);
        }
        let usage = Use::Value;
        let element =
            if let Some(syn::Type::Array(array)) = ty { Some(&*array.elem) } else { None };
        let operands = self.operands_with(None, exprs, usage, |this, expr, _| {
            this.typed_expr(expr, usage, element)
        });
        let parts: Vec<_> =
            operands.into_iter().map(|operand| self.reach(operand, Reach::Shared)).collect();
        let built = rebuild(&parts.iter().map(|part| part.value.clone()).collect::<Vec<_>>());
        let annotation =
            ty.filter(|ty| crate::signature::can_annotate(ty)).map(|ty| code!(self.span => : #ty));
        let (result, value, shadow) = self.temporary();
        forward!(self, let mut #value #annotation = #built;);
        if let Shape::Fields { variant, names, .. } = shape {
            return self.fields(literal, result, variant, names, parts);
        }
        let (mut shadows, mut adjoints, mut back) = (Vec::new(), Vec::new(), TokenStream::new());
        for (i, part) in parts.iter().enumerate() {
            let (index, place, adjoint) = (syn::Index::from(i), &part.place, self.name("part"));
            let element = match shape {
                Shape::Tuple => code!(self.span => rt::probe(&#value.#index)),
                _ => code!(self.span => rt::probe_held(&#value)),
            };
            let call = code!(self.span => rt::merge(tape, #element.wanted(), #place));
            let (shadow, step) = self.hand_on(&part.operand, call, &adjoint);
            shadows.push(shadow);
            adjoints.push(adjoint);
            back.extend(step);
        }
        let whole = self.root_adjoint(&result);
        let (made, taken_apart) = match shape {
            Shape::Tuple => {
                (code!(self.span => (#(#shadows,)*)), code!(self.span => (#(#adjoints,)*) = #whole))
            }
            Shape::Array => {
                (code!(self.span => [#(#shadows),*]), code!(self.span => [#(#adjoints),*] = #whole))
            }
            Shape::Repeat => (
                code!(self.span => rt::repeat(&#value, #(#shadows)*)),
                code!(self.span => #(#adjoints)* = rt::total(&#whole)),
            ),
            _ => (
                code!(self.span => rt::Maybe(#(#shadows)*)),
                code!(self.span => rt::Maybe(#(#adjoints)*) = #whole),
            ),
        };
        forward!(self, let mut #shadow = #made;);
        let kind = self.record(code!(self.span => rt::type_of(&#shadow)));
        reverse!(self, rt::tie(#kind, &#whole); let #taken_apart; #back);
        result
    }

    /// A struct or a variant starts as a constant, or as its base, and is written field by field.
    fn fields(
        &mut self,
        literal: &Expr,
        mut result: Operand,
        variant: &str,
        names: &[String],
        parts: Vec<Reached>,
    ) -> Operand {
        let value = result.value();
        let base = parts.get(names.len());
        let constant = self.reach(Operand::constant(TokenStream::new(), self.span), Reach::Shared);
        result.slot = Some(self.canonical(base.unwrap_or(&constant), &value));
        let mut handovers = Vec::new();
        for (name, part) in names
            .iter()
            .zip(&parts)
            .filter(|(_, part)| base.is_some() || part.operand.slot.is_some())
        {
            let place = self.reach(result.clone(), Reach::Shared).place;
            self.field(&place, variant, name);
            let (shadow, back) = self.hand_over(part, code!(self.span => adjoint), &mut handovers);
            forward!(self, rt::write(tape, &#place, #shadow););
            let (lens, root) =
                (self.record(code!(self.span => rt::lens(&#place))), self.root_adjoint(&result));
            reverse!(self, let adjoint = rt::take(#lens, &mut #root); #back);
        }
        let checks = self.field_checks(&literal.source, &handovers);
        forward!(self, #checks);
        result
    }
}

fn is_one(constant: &TokenStream) -> bool {
    syn::parse2::<syn::LitFloat>(constant.clone())
        .is_ok_and(|it| it.base10_parse().ok() == Some(1.0))
}
