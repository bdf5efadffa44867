//! Constructors: tuples, arrays, structs and variants.

use super::place::Reached;
use super::{Flattener, Operand, Use};
use crate::check::Handover;
use crate::ir::{self, Code, Course, Name, Op, Reach, Sink, Site, Step, Transfer};
use crate::names::code;
use crate::syntax::types;
use crate::tree::{Expr, Form, Shape};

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
        let element =
            if let Some(syn::Type::Array(array)) = ty { Some(&*array.elem) } else { None };
        let operands: Vec<Operand> =
            self.operands_with(None, exprs, Use::Value, |this, expr, _| {
                this.typed_expr(expr, Use::Value, element)
            });
        let parts: Vec<Reached> =
            operands.into_iter().map(|it| self.reach(it, Reach::Shared)).collect();
        let built: Code =
            form.filled(&parts.iter().map(|part| part.value.clone()).collect::<Vec<Code>>());
        let annotation =
            ty.filter(|ty| types::can_annotate(ty)).map(|ty| code!(self.span => : #ty));
        let (result, value, shadow) = self.temporary();
        self.push(Op::Value {
            code: built,
            sink: Sink::Let(code!(self.span => mut #value #annotation)),
        });

        let shape: ir::Shape = match shape {
            Shape::Tuple => ir::Shape::Tuple,
            Shape::Array => ir::Shape::Array,
            Shape::Repeat => ir::Shape::Repeat,
            Shape::Present => ir::Shape::Present,
            Shape::Fields { variant, names } => {
                let shadow: Name = self.fields(literal, value, variant, names, &parts);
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

    /// A struct or a variant starts as a constant, or as its base, and is written field by field.
    fn fields(
        &mut self,
        literal: &Expr,
        value: Name,
        variant: &str,
        names: &[String],
        parts: &[Reached],
    ) -> Name {
        let base: Option<&Reached> = parts.get(names.len());
        let constant: Reached = self.reach(Operand::bare(None, self.span), Reach::Shared);
        let whole: Name = self.canonical(base.unwrap_or(&constant), value);
        let mut handovers: Vec<Handover> = Vec::new();
        for (name, part) in
            names.iter().zip(parts).filter(|(_, part)| base.is_some() || part.site.root.is_some())
        {
            let step = Step::Field { variant: variant.to_owned(), name: name.clone() };
            let field: Site = self.walk(Site::of(whole, self.span), vec![step], Course::default());
            let shadow: Name = self.hand_over(part, &mut handovers);
            self.write(field, shadow, false);
        }
        self.confirm(self.checker().field_checks(&literal.source, &handovers));
        whole
    }
}
