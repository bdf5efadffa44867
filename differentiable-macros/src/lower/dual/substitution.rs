//! Replaces the scalar type of a closure by a dual number's.

use super::lifting;
use crate::syntax::macro_arguments;
use crate::{names, syntax, vocabulary};
use quote::{ToTokens, format_ident};
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, ExprClosure, Ident, Type, parse_quote, parse_quote_spanned, spanned::Spanned};

/// The scalar of a closure, and what takes its place.
pub struct Scalar {
    /// As the closure writes it, unless it never does.
    written: Option<Type>,
    /// The name at the heart of that.
    name: Option<Ident>,
    alias: Ident,
    lanes: Option<Expr>,
}

impl Scalar {
    /// `scalars` are the type parameters that are known to be floats.
    pub fn of(
        closure: &ExprClosure,
        scalars: &[String],
        alias: &str,
        lanes: Option<&Expr>,
    ) -> Self {
        let mut leaves = Leaves::default();
        closure.inputs.iter().for_each(|input| leaves.visit_pat(input));
        leaves.visit_return_type(&closure.output);
        let is_float = |name: &Ident| {
            vocabulary::is_float_type(&syntax::name(name)) || scalars.iter().any(|it| name == it)
        };
        let found = leaves.0.iter().find(|(_, name)| is_float(name));
        let may_be_float = |name: &Ident| {
            let name = syntax::name(name);
            scalars.is_empty()
                && (name.len() == 1 || ["Real", "Float", "Scalar"].contains(&name.as_str()))
        };
        let found = found.or(leaves.0.iter().find(|(_, name)| may_be_float(name)));
        let from_context = scalars.first().map(|name| {
            let name = format_ident!("{name}");
            (parse_quote!(#name), name)
        });
        let (written, name) = found.cloned().or(from_context).unzip();
        Self { written, name, alias: format_ident!("{alias}"), lanes: lanes.cloned() }
    }

    pub fn dual(&self) -> Type {
        self.dual_of(self.written.as_ref().unwrap_or(&parse_quote!(_)))
    }

    fn dual_of(&self, scalar: &Type) -> Type {
        let (runtime, alias, lanes) = (names::runtime(), &self.alias, self.lanes.iter());
        parse_quote!(#runtime::lifted::#alias<#scalar #(, { #lanes })*>)
    }

    /// Whether float literals may be of this type.
    fn is_concrete(&self) -> bool {
        self.name.as_ref().is_none_or(|name| vocabulary::is_float_type(&syntax::name(name)))
    }

    fn is_named(&self, name: &Ident) -> bool {
        self.name.as_ref().map_or(vocabulary::is_float_type(&syntax::name(name)), |own| own == name)
    }
}

/// Whether an earlier substitution wrote this path.
fn is_lifted(path: &syn::Path) -> bool {
    let names: Vec<_> = path.segments.iter().map(|segment| &segment.ident).collect();
    matches!(names[..], [_, runtime, lifted, _] if runtime == "runtime" && lifted == "lifted")
}

/// The types without arguments in an annotation, each with its name. A dual number counts as one.
#[derive(Default)]
struct Leaves(Vec<(Type, Ident)>);

impl Visit<'_> for Leaves {
    fn visit_type(&mut self, ty: &Type) {
        let before = self.0.len();
        visit::visit_type(self, ty);
        let Type::Path(path) = ty else { return };
        if is_lifted(&path.path) {
            self.0.iter_mut().skip(before).for_each(|leaf| leaf.0 = ty.clone());
        } else if let Some(name) = path.path.get_ident()
            && !vocabulary::is_inert_type(&syntax::name(name))
            && name != "Self"
        {
            self.0.push((ty.clone(), name.clone()));
        }
    }
}

/// `T::from(..)` and its like, whose argument is a number of another type.
pub fn is_conversion(call: &syn::ExprCall) -> bool {
    let Expr::Path(path) = &*call.func else { return false };
    let is_one = |name: String| ["from", "from_f32", "from_f64", "cast"].contains(&name.as_str());
    syntax::segment(&path.path, 0).is_some_and(is_one)
}

pub fn substitute(closure: &mut ExprClosure, scalar: &Scalar) {
    Substitution(scalar).visit_expr_closure_mut(closure);
}

struct Substitution<'a>(&'a Scalar);

impl Substitution<'_> {
    /// Whether `expr` makes a scalar out of nothing, or out of a number of another type.
    fn makes_scalar(&self, expr: &Expr) -> bool {
        let is_own = |name: &Ident| self.0.is_concrete() && self.0.is_named(name);
        match syntax::ungrouped(expr) {
            Expr::Lit(syn::ExprLit { lit: syn::Lit::Float(float), .. })
                if float.suffix().is_empty() =>
            {
                self.0.is_concrete()
            }
            Expr::Lit(syn::ExprLit { lit, .. }) => {
                vocabulary::is_float_type(lit.suffix())
                    && is_own(&format_ident!("{}", lit.suffix()))
            }
            Expr::Unary(syn::ExprUnary { op: syn::UnOp::Neg(_), expr, .. }) => {
                self.makes_scalar(expr)
            }
            Expr::Binary(binary) if is_arithmetic(binary.op) => {
                self.makes_scalar(&binary.right) && self.makes_scalar(&binary.left)
            }
            Expr::Cast(cast) => {
                matches!(&*cast.ty, Type::Path(ty) if ty.path.get_ident().is_some_and(is_own))
            }
            Expr::Call(call) => matches!(&*call.func, Expr::Path(it) if match &it.qself {
                // What an earlier substitution made of one.
                Some(_) => it.path.segments.last().is_some_and(|last| last.ident == "lifted_constant"),
                None => is_conversion(call) && it.path.segments.first().is_some_and(|first| is_own(&first.ident)),
            }),
            _ => false,
        }
    }

    /// `T::function` as `<Dual>::function`, with the trait if lowering needs to know it.
    fn qualified(&self, path: &syn::ExprPath) -> Option<syn::ExprPath> {
        let (None, [owner, item]) =
            (&path.qself, &path.path.segments.iter().collect::<Vec<_>>()[..])
        else {
            return None;
        };
        if !self.0.is_named(&owner.ident) {
            return None;
        }
        let (runtime, dual, name) =
            (names::runtime(), self.0.dual_of(&parse_quote!(#owner)), syntax::name(&item.ident));
        let span = path.span();
        Some(match name.as_str() {
            "from" => parse_quote_spanned!(span=> <#dual as #runtime::lifted::NumCast>::#item),
            _ if vocabulary::is_method_path("Float", &name) => {
                parse_quote_spanned!(span=> <#dual as #runtime::lifted::Float>::#item)
            }
            _ => parse_quote_spanned!(span=> <#dual>::#item),
        })
    }
}

fn is_arithmetic(op: syn::BinOp) -> bool {
    ["+", "-", "*", "/"].contains(&op.to_token_stream().to_string().as_str())
}

impl VisitMut for Substitution<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        match ty {
            Type::Path(it)
                if is_lifted(&it.path)
                    || it.path.get_ident().is_some_and(|name| self.0.is_named(name)) =>
            {
                *ty = self.0.dual_of(ty);
            }
            _ => visit_mut::visit_type_mut(self, ty),
        }
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if self.makes_scalar(expr) {
            let dual = self.0.dual();
            return *expr = parse_quote_spanned!(expr.span()=> <#dual>::lifted_constant(#expr));
        }
        let passes = lifting::types_its_arguments(expr);
        let arguments = match expr {
            Expr::Path(path) => match self.qualified(path) {
                Some(qualified) => return *path = qualified,
                None => return visit_mut::visit_expr_path_mut(self, path),
            },
            Expr::Call(call) => {
                let is_adapted = matches!(&*call.func, Expr::Path(it) if is_lifted(&it.path) && it.qself.is_none());
                self.visit_expr_mut(&mut call.func);
                if is_adapted
                    || (is_conversion(call)
                        && self.0.is_concrete()
                        && call.args.iter().all(|it| self.makes_scalar(it)))
                {
                    return;
                }
                &mut call.args
            }
            Expr::MethodCall(call) => {
                self.visit_expr_mut(&mut call.receiver);
                call.turbofish
                    .iter_mut()
                    .for_each(|it| self.visit_angle_bracketed_generic_arguments_mut(it));
                &mut call.args
            }
            _ => return visit_mut::visit_expr_mut(self, expr),
        };
        for argument in arguments {
            if passes && self.makes_scalar(argument) {
                let runtime = names::runtime();
                *argument =
                    parse_quote_spanned!(argument.span()=> #runtime::lifted::adapted(#argument));
            } else {
                self.visit_expr_mut(argument);
            }
        }
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        macro_arguments::rewrite(call, |argument| self.visit_expr_mut(argument));
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}
