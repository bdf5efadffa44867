//! The shadows of the variables that a pattern binds.

use super::place::Reached;
use super::{Flattener, Operand, Use};
use crate::ir::{Course, Name, Op, Reach, Site, Step, Transfer};
use crate::names::code;
use crate::syntax;
use crate::tree::{Binding, BindingMode, Expr, Lending, Pattern, Turn};

impl Flattener<'_> {
    pub(super) fn active_bindings<'p>(&self, pattern: &'p Pattern) -> Vec<&'p Binding> {
        pattern
            .bindings
            .iter()
            .filter(|binding| self.program.activity.is_active(binding.var))
            .collect()
    }

    pub(super) fn scrutinee<'p>(
        &mut self,
        value: &Expr,
        patterns: impl IntoIterator<Item = &'p Pattern> + Clone,
    ) -> Reached {
        let binds =
            patterns.clone().into_iter().any(|pattern| !self.active_bindings(pattern).is_empty());
        let usage: Use = if binds { Use::Value } else { Use::Observed };
        let operand: Operand = self.expr(value, usage);
        self.matched(value, operand, usage, patterns)
    }

    pub(super) fn matched<'p>(
        &mut self,
        value: &Expr,
        operand: Operand,
        usage: Use,
        patterns: impl IntoIterator<Item = &'p Pattern>,
    ) -> Reached {
        let mut bindings = patterns.into_iter().flat_map(|pattern| &pattern.bindings);
        let reach: Reach = if bindings.any(|binding| binding.mode == BindingMode::RefMut) {
            Reach::Unique
        } else if value.facts.lending == Lending::No {
            Reach::Shared
        } else {
            Reach::Undecided
        };
        self.reach(
            Operand { shadow: operand.shadow.filter(|_| usage == Use::Value), ..operand },
            reach,
        )
    }

    /// Gives shadows to the variables that a pattern has just bound.
    pub(super) fn bind(&mut self, pattern: &Pattern, scrutinee: &Reached, is_refutable: bool) {
        for binding in self.active_bindings(pattern) {
            let variable: syn::Ident = self.program.variables[binding.var.0].name.clone();
            self.at(variable.span(), |this| {
                let mut shadow: Name = match scrutinee.site.root {
                    Some(root)
                        if scrutinee.is_temporary
                            && binding.is_whole()
                            && pattern.bindings.len() == 1 =>
                    {
                        root.name
                    }
                    Some(_) => this.part(binding, scrutinee.site),
                    None => this.nil(),
                };
                if is_refutable && syntax::is_capitalised(&syntax::name(&variable)) {
                    let from: Name = std::mem::replace(&mut shadow, this.name("s"));
                    let (record, variable) = (shadow.with_role("r"), variable.clone());
                    this.push(Op::UnlessConstant { shadow, record, variable, from });
                }
                let is_error =
                    |turn: &Turn| matches!(turn, Turn::Field { variant, .. } if variant == "Err");
                if binding.route.iter().any(is_error)
                    || this.error_parameters.contains(&binding.var)
                {
                    let from: Name = std::mem::replace(&mut shadow, this.name("s"));
                    this.push(Op::ClearError {
                        shadow,
                        record: shadow.with_role("r"),
                        variable,
                        from,
                    });
                }
                this.define(binding.var, shadow);
            });
        }
    }

    fn nil(&mut self) -> Name {
        let shadow: Name = self.name("s");
        self.push(Op::Zero { shadow, ty: Some(code!(self.span => rt::Nil)) });
        shadow
    }

    fn part(&mut self, binding: &Binding, whole: Site) -> Name {
        let variable: &syn::Ident = &self.program.variables[binding.var.0].name;
        let step = |turn: &Turn| match *turn {
            Turn::Deref => Ok(Step::Deref),
            Turn::Field { ref variant, ref name } => {
                Ok(Step::Field { variant: variant.clone(), name: name.clone() })
            }
            Turn::Front(position) => Ok(Step::Front(position)),
            Turn::Back(position) => Ok(Step::Back(position)),
            Turn::Rest { front, back } => {
                Ok(Step::Rest { front, back, variable: code!(self.span => #variable) })
            }
            Turn::Unsupported(message) => Err(message),
        };
        let steps: Vec<Step> = match binding.route.iter().map(step).collect() {
            Ok(steps) => steps,
            Err(message) => {
                self.refuse(message);
                return self.nil();
            }
        };
        let whole = Site { span: self.span, ..whole };
        let is_whole: bool = steps.is_empty() && whole.part.is_none();
        let part: Site = if is_whole { whole } else { self.walk(whole, steps, Course::default()) };
        let how: Transfer = match binding.mode {
            BindingMode::Default => Transfer::Bind,
            BindingMode::Ref => Transfer::Borrow,
            BindingMode::RefMut => Transfer::BorrowMut,
        };
        self.transfer_from(part, how).0
    }
}
