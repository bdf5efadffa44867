//! Constructors: tuples, arrays, structs and variants.

use super::operands::Around;
use super::place::Reached;
use super::{Flattener, Operand, Use, confirm};
use crate::check::{Handover, Setting};
use crate::ir::{self, Code, Course, Name, Op, Reach, Sink, Site, Step, Transfer};
use crate::names::code;
use crate::syntax::types;
use crate::tree::{Expr, Form, Kind, Path, Shape, TypeKind};

impl Flattener<'_> {
    pub(super) fn build(
        &mut self,
        literal: &Expr,
        shape: &Shape,
        exprs: &[Expr],
        form: &Form,
        usage: Use,
        ty: Option<&syn::Type>,
    ) -> Operand {
        let holds_active =
            exprs.iter().any(|expr| self.program.activity.any_active(&expr.facts.lends));
        if usage != Use::Value && !holds_active {
            return self.rebuilt(exprs, form);
        }
        if let (Shape::Failed, [error]) = (shape, exprs) {
            return self.failure(error, form, ty);
        }
        let whole: Option<Code> = matches!(shape, Shape::Fields { .. })
            .then(|| self.expect_fields(exprs, form))
            .flatten();
        let element =
            if let Some(syn::Type::Array(array)) = ty { Some(&*array.elem) } else { None };
        let has_base: bool =
            matches!(shape, Shape::Fields { names, .. } if names.len() < exprs.len());
        let operands: Vec<Operand> = self.operands_with(
            Around { has_base, ..Around::default() },
            exprs,
            Use::Value,
            |this, expr, _| this.typed_expr(expr, Use::Value, element),
        );
        let parts: Vec<Reached> =
            operands.into_iter().map(|it| self.reach(it, Reach::Shared)).collect();
        let coerced = |(expr, part): (&Expr, &Reached)| match expr.kind {
            Kind::Borrow { .. } | Kind::Place(_) => self.as_expected(expr, part.value.clone()),
            _ => part.value.clone(),
        };
        let built: Code =
            form.filled(&exprs.iter().zip(&parts).map(coerced).collect::<Vec<Code>>());
        let built: Code = match whole {
            Some(kind) => code!(self.span => rt::typed(#kind, #built)),
            None => self.as_expected(literal, built),
        };
        let annotation =
            ty.filter(|ty| types::can_annotate(ty)).map(|ty| code!(self.span => : #ty));
        let (result, value, shadow) = self.temporary();
        self.push(Op::Value {
            code: built,
            sink: Sink::Let(code!(self.span => mut #value #annotation)),
        });

        if let (Shape::Cow(rule), [part]) = (shape, &parts[..]) {
            let (given, rule) =
                (self.transfer(part, Transfer::Pass), quote::format_ident!("{rule}"));
            let callee =
                ir::Callee::Expanded(code!(self.span => rt::probe(&#value).#rule(tape, (#given,))));
            let (it, shadow) =
                (ir::Call { callee, values: Vec::new(), shadows: vec![given] }, self.name("s"));
            self.push(Op::Call {
                value: shadow.with_role("v"),
                shadow,
                record: shadow.with_role("r"),
                it: Box::new(it),
            });
            return result.with_shadow(shadow);
        }
        let shape: ir::Shape = match shape {
            Shape::Tuple => ir::Shape::Tuple,
            Shape::Array => ir::Shape::Array,
            Shape::Repeat => ir::Shape::Repeat,
            Shape::Present | Shape::Failed | Shape::Cow(_) => ir::Shape::Present,
            Shape::Fields { variant, names } => {
                let shadow: Name = self.fields(literal, value, variant, names, (exprs, &parts));
                return result.with_shadow(shadow);
            }
        };
        let part = |(i, part): (usize, &Reached)| {
            let index = syn::Index::from(i);
            let wanted: Code = match shape {
                ir::Shape::Tuple => code!(self.span => rt::probe(&#value.#index).wanted()),
                _ => code!(self.span => rt::probe_held(&#value).wanted()),
            };
            self.transfer(part, Transfer::Merge(wanted))
        };
        let parts: Vec<Name> = parts.iter().enumerate().map(part).collect();
        self.push(Op::Build {
            shadow,
            record: shadow.with_role("r"),
            shape,
            value: code!(self.span => #value),
            parts,
        });
        result
    }

    fn is_function(&self, expr: &Expr) -> bool {
        let is_parameter =
            |path: Path| self.program.variables[path.root.0].kind == TypeKind::Function;
        expr.facts.on_demand || expr.path().is_some_and(is_parameter)
    }

    /// An error has no shadow. That of its `Result` says that its floats must not be used.
    fn failure(&mut self, error: &Expr, form: &Form, ty: Option<&syn::Type>) -> Operand {
        self.confirm(self.checker().lent_error_check(error));
        self.confirm(self.checker().unshared_check(&error.source, Setting::Function));
        let operand: Operand = self.payload(error);
        let annotation =
            ty.filter(|ty| types::can_annotate(ty)).map(|ty| code!(self.span => : #ty));
        let (result, value, shadow) = self.temporary();
        let sink = Sink::Let(code!(self.span => mut #value #annotation));
        self.push(Op::Value { code: form.filled(&[operand.value()]), sink });
        let floats: Code =
            self.checker().reports_floats(&error.source, &code!(self.span => #value));
        let code: Code = code!(self.span => let mut #shadow = rt::probe(&#value).failure(#floats););
        self.push(Op::Define { names: vec![shadow], code });
        result
    }

    /// The value of an error, whose constructors need no shadows even where they are given what may be a `&mut`.
    fn payload(&mut self, error: &Expr) -> Operand {
        let (Kind::Build { operands, form, .. }, true) =
            (&error.kind, self.is_involved(error, Use::Observed))
        else {
            return self.expr(error, Use::Observed);
        };
        let operands: Vec<Operand> =
            self.operands_with(Around::default(), operands, Use::Observed, |this, it, later| {
                match it.place() {
                    Some(_) => this.before(it, Use::Observed, later),
                    None => this.payload(it),
                }
            });
        self.evaluated(form.filled(&operands.iter().map(Operand::value).collect::<Vec<Code>>()))
    }

    /// A struct or a variant starts as a constant, or as its base, and is written field by field.
    fn fields(
        &mut self,
        literal: &Expr,
        value: Name,
        variant: &str,
        names: &[String],
        (exprs, parts): (&[Expr], &[Reached]),
    ) -> Name {
        let base: Option<&Reached> = parts.get(names.len());
        let constant: Reached = self.reach(Operand::bare(None, self.span), Reach::Shared);
        let whole: Name = if base.is_none() && exprs.iter().any(|it| self.is_function(it)) {
            self.transfer(
                &constant,
                Transfer::Merge(code!(self.span => rt::probe(&#value).wanted_with_function())),
            )
        } else {
            self.canonical(base.unwrap_or(&constant), value)
        };
        let (mut written, mut handovers): (Vec<&Expr>, Vec<Handover>) = Default::default();
        let all = names.iter().zip(parts).zip(exprs);
        for ((name, part), expr) in
            all.filter(|((_, part), _)| base.is_some() || part.site.root.is_some())
        {
            written.push(expr);
            let step = Step::Field { variant: variant.to_owned(), name: name.clone() };
            let field: Site = self.walk(Site::of(whole, self.span), vec![step], Course::default());
            if let (true, Some(place)) = (self.is_function(expr), field.part) {
                let given: Code = part.kind();
                confirm!(self, rt::question((#given, rt::kind(&#place))).take_signature(););
            }
            if let Some(place) = field.part {
                let wanted: Code = code!(self.span => rt::kind(&#place));
                self.confirm(self.checker().lent_field_check(expr, &part.kind(), &wanted));
            }
            let shadow: Name = self.hand_over(part, &mut handovers);
            self.write(field, shadow, false);
        }
        let handovers: Vec<(&Expr, Handover)> = written.into_iter().zip(handovers).collect();
        self.confirm(self.checker().field_checks(&literal.source, &handovers));
        let may_have_cells = |(expr, part): (&Expr, &Reached)| {
            part.site.root.is_none() && !expr.facts.holds.is_empty()
        };
        if exprs.iter().zip(parts).any(may_have_cells) {
            self.adopt(value, whole);
        }
        whole
    }
}
