//! The types of values, as far as signatures, literals and the crate's declarations show them.

use super::Lowerer;
use crate::analysis::float_receiver;
use crate::source::{self, Declaration, Float, Type};
use crate::syntax;
use crate::tree::{
    Binding, BindingMode, Call, Callee, Expr, Kind, Known, Pattern, Place, Root, Shape, Step, Turn,
    TypeKind,
};
use std::rc::Rc;

impl Lowerer {
    /// What is known of a new node, from that of its parts.
    pub(super) fn infer(&self, source: &syn::Expr, kind: &Kind) -> Known {
        let of = |ty: Type, is_settled: bool| Known { ty, is_settled, ..Known::default() };
        match kind {
            Kind::Constant => self.constant(source),
            Kind::Place(place) => self.part(place),
            Kind::Borrow { place, .. } => {
                of(Type::Reference(place.known.ty.clone().into()), place.known.is_settled)
            }
            Kind::Operator { left, right, .. } => {
                let (a, b): (&Known, &Known) = (&left.known, &right.as_ref().unwrap_or(left).known);
                let ty: Type = match (&a.ty, &b.ty, a.ty.operand()) {
                    (Type::Integer, Type::Integer, _) => Type::Integer,
                    (_, _, Some(float)) if b.ty.operand() == Some(float) => Type::Float(float),
                    _ => Type::Unknown,
                };
                Known {
                    is_numeric: a.is_numeric && b.is_numeric && ty.float().is_some(),
                    ..of(ty, a.is_settled || b.is_settled)
                }
            }
            Kind::Cast { to, .. } => Known::of_type(to, &self.context.scope),
            Kind::Call(call) => match call.as_float_method() {
                Some((receiver, name)) => {
                    let float: Option<Float> = float_receiver(call)
                        .or(self.float_behind(receiver, &name))
                        .filter(|_| name != "sin_cos");
                    let ty: Type =
                        float.map_or_else(|| receiver.known.ty.method(&name), Type::Float);
                    Known {
                        is_numeric: receiver.known.is_numeric && float.is_some(),
                        ..of(ty, receiver.known.is_settled)
                    }
                }
                None => of(self.result(call), call.operands.iter().all(|it| it.known.is_settled)),
            },
            Kind::Build { shape, operands, .. } => of(self.built(source, shape, operands), false),
            Kind::Block { label: None, tail: Some(tail), .. } => tail.known.clone(),
            Kind::If { then, otherwise: Some(otherwise), .. } => {
                of(number([then, otherwise].map(|it| &**it)), false)
            }
            Kind::Match { arms, .. } => of(number(arms.iter().map(|arm| &arm.body)), false),
            _ => Known::default(),
        }
    }

    fn constant(&self, source: &syn::Expr) -> Known {
        match syntax::ungrouped(source) {
            syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Float(it), .. }) => Known {
                ty: Type::Float(Float::Primitive),
                is_numeric: true,
                is_settled: !it.suffix().is_empty(),
                literal: None,
            },
            syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(it), .. })
                if !it.suffix().starts_with('f') =>
            {
                Known { ty: Type::Integer, literal: syntax::integer(source), ..Known::default() }
            }
            syn::Expr::Path(path) => {
                let is_constant: bool = syntax::segment(&path.path, 0).is_some_and(|it| {
                    !it.contains(char::is_lowercase)
                        && !source::declares(Declaration::Function, &it)
                });
                Known {
                    ty: if is_constant { self.named(path) } else { Type::Unknown },
                    is_settled: true,
                    ..Known::default()
                }
            }
            _ => Known::default(),
        }
    }

    /// That of a constant, or of a function's result. The body's own items and macros may hide the crate's.
    fn named(&self, path: &syn::ExprPath) -> Type {
        let segments: Vec<String> = syntax::segments(&path.path);
        let is_clear: bool = path.qself.is_none()
            && path.path.leading_colon.is_none()
            && !self.has_items
            && !segments
                .iter()
                .any(|it| self.redeclared.contains(it) || self.context.constants.contains(it));
        if is_clear { Type::of_value(&segments, &self.context.scope) } else { Type::Unknown }
    }

    fn part(&self, place: &Place) -> Known {
        let mut known: Known = match &place.root {
            Root::Variable(var) => {
                let variable = &self.variables[var.0];
                Known {
                    literal: variable.known.literal.filter(|_| !variable.assignable),
                    ..variable.known.clone()
                }
            }
            Root::Value(value) => value.known.clone(),
        };
        for step in &place.steps {
            let ty: Type = match step {
                Step::Field(member) => known.ty.field(&syntax::member_name(member)),
                Step::Deref => known.ty.referent(),
                Step::Index(index) if self.is_position(index) => known.ty.element(),
                Step::Index(index)
                    if matches!(
                        (syntax::ungrouped(&index.source), known.ty.core()),
                        (syn::Expr::Range(_), Type::Sequence(_))
                    ) =>
                {
                    known.ty.core().clone()
                }
                Step::Index(_) => Type::Unknown,
            };
            known = Known {
                is_numeric: known.is_numeric && ty.float().is_some(),
                ty,
                literal: None,
                ..known
            };
        }
        known
    }

    fn is_position(&self, index: &Expr) -> bool {
        matches!(index.known.ty, Type::Integer) || self.kind_of(index) == TypeKind::Number
    }

    /// The kind of float that a `receiver` refers to, unless a trait may have the method for the reference.
    fn float_behind(&self, receiver: &Expr, name: &str) -> Option<Float> {
        let is_of_floats: bool = !["min", "max", "clamp"].contains(&name)
            && !source::declares(Declaration::TraitFunction, name);
        receiver.known.ty.referent().float().filter(|it| is_of_floats && *it == Float::Primitive)
    }

    fn result(&self, Call { callee, operands, .. }: &Call) -> Type {
        match (callee, operands.first().map(|it| &it.known.ty)) {
            (Callee::Method { name, .. }, Some(receiver)) => receiver.method(&syntax::name(name)),
            (Callee::Free(path) | Callee::Associated { path, .. }, _) => self.named(path),
            (Callee::Builtin(path), Some(first)) => match syntax::segment(&path.path, 0).as_deref()
            {
                Some("repeat_vec") => Type::Sequence(first.clone().into()),
                Some("vec_from_array" | "iterated") => first.clone(),
                _ => Type::Unknown,
            },
            _ => Type::Unknown,
        }
    }

    fn built(&self, source: &syn::Expr, shape: &Shape, operands: &[Expr]) -> Type {
        let parts = operands.iter().map(|it| it.known.ty.clone());
        match (shape, syntax::ungrouped(source)) {
            (Shape::Tuple, _) => Type::Tuple(parts.collect()),
            (Shape::Array | Shape::Repeat, _) => Type::Sequence(Rc::new(number(operands.first()))),
            (_, syn::Expr::Struct(syn::ExprStruct { qself: None, path, .. }))
                if !self.has_items =>
            {
                Type::written(path, &self.context.scope)
            }
            _ => Type::Unknown,
        }
    }

    /// Gives the variables of `pattern` the types of their parts of `value`.
    pub(super) fn destructure(&mut self, pattern: &Pattern, value: &Known) {
        for binding in &pattern.bindings {
            self.variables[binding.var.0].known = match binding.is_whole() {
                true => value.clone(),
                false => Known {
                    ty: bound(binding, self.variables[binding.var.0].assignable, value.ty.clone()),
                    is_settled: value.is_settled,
                    ..Known::default()
                },
            };
        }
    }
}

/// The type that several values share, if one is known to be a number. Any other may be coerced.
fn number<'a>(values: impl IntoIterator<Item = &'a Expr>) -> Type {
    let mut types = values.into_iter().map(|it| &it.known.ty);
    types.find(|it| matches!(it, Type::Float(_) | Type::Integer)).cloned().unwrap_or_default()
}

/// Before edition 2024, `mut` takes a part by value even from a reference.
fn bound(binding: &Binding, is_mutable: bool, mut ty: Type) -> Type {
    let mut is_borrowed: bool = false;
    for turn in &binding.route {
        is_borrowed =
            !matches!(turn, Turn::Deref) && (is_borrowed || matches!(ty, Type::Reference(_)));
        ty = match turn {
            Turn::Deref => ty.referent(),
            Turn::Field { name, .. } => ty.field(name),
            Turn::Front(_) | Turn::Back(_) => ty.element(),
            Turn::Rest { .. } | Turn::Unsupported(_) => Type::Unknown,
        };
    }
    if is_borrowed && !is_mutable || binding.mode != BindingMode::Default {
        Type::Reference(ty.into())
    } else {
        ty
    }
}
