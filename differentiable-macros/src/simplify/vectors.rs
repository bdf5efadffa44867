//! Writes out the type of a `collect` that declarations show to give a `Vec`, as only such a one is fused.
//! Rustc refuses the program if it is another.

use super::{Bound, chains, only_name};
use crate::names::{self, desugar};
use crate::source::{self, Declaration};
use crate::syntax::{self, formulas};
use crate::vocabulary;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Member, Pat, Stmt, Type, spanned::Spanned};

pub fn spell_out<'a>(
    parameters: impl Iterator<Item = (&'a Pat, Option<&'a Type>)>,
    result: Option<&Type>,
    body: &mut Expr,
) {
    let fills = |it: &Expr| matches!(it, Expr::MethodCall(it) if it.method == "collect" || it.method == "extend");
    if !syntax::contains(body, fills) || source::declares(Declaration::Type, "Vec") {
        return;
    }
    let mut vectors = Vectors::default();
    for (pattern, ty) in parameters {
        vectors.bind(pattern, ty.is_some_and(is_vector_type));
    }
    vectors.visit_expr(body);
    let mut speller = Speller { vectors, result: result.cloned() };
    speller.visit_expr_mut(body);
    result.into_iter().for_each(|ty| expect(body, ty));
}

/// Also one behind a reference.
fn is_vector_type(ty: &Type) -> bool {
    match syntax::ungrouped_type(ty) {
        Type::Reference(it) => is_vector_type(&it.elem),
        other => syntax::type_head(other).is_some_and(|(name, _)| name == "Vec"),
    }
}

/// The variables that are bound to a `Vec` somewhere, and those that are bound to what may be none.
#[derive(Default)]
struct Vectors {
    sure: Bound,
    others: Bound,
}

impl Vectors {
    fn bind(&mut self, pattern: &Pat, is_vector: bool) {
        match pattern {
            Pat::Type(typed) => self.bind(&typed.pat, is_vector_type(&typed.ty)),
            _ if is_vector && only_name(pattern).is_some() => self.sure.visit_pat(pattern),
            _ => self.others.visit_pat(pattern),
        }
    }

    fn holds(&self, value: &Expr) -> bool {
        match syntax::ungrouped(value) {
            Expr::Path(it) => {
                it.path.get_ident().map(syntax::name).is_some_and(|name| {
                    self.sure.0.contains(&name) && !self.others.0.contains(&name)
                })
            }
            Expr::Unary(it) => matches!(it.op, syn::UnOp::Deref(_)) && self.holds(&it.expr),
            Expr::Field(it) => {
                matches!(&*it.base, Expr::Path(base) if base.path.is_ident("self"))
                    && is_vector_field(&it.member)
            }
            Expr::Macro(it) => it.mac.path.is_ident("vec"),
            Expr::MethodCall(call) => {
                match &*syntax::name(&call.method) {
                    "to_vec" => true,
                    "clone" => self.holds(&call.receiver),
                    "collect" => call.turbofish.iter().flat_map(|it| &it.args).any(
                        |it| matches!(it, syn::GenericArgument::Type(ty) if is_vector_type(ty)),
                    ),
                    _ => false,
                }
            }
            Expr::Call(syn::ExprCall { func, .. }) => {
                let Expr::Path(syn::ExprPath { path, .. }) = &**func else { return false };
                let [name, owner] =
                    [0, 1].map(|back| syntax::segment(path, back).unwrap_or_default());
                match &*owner {
                    "Vec" => name == "new" || name == "with_capacity",
                    "" => source::is_vector(&name) && !self.others.0.contains(&name),
                    _ => false,
                }
            }
            _ => false,
        }
    }
}

fn is_vector_field(member: &Member) -> bool {
    source::is_vector(&format!(".{}", syntax::member_name(member)))
}

impl Visit<'_> for Vectors {
    fn visit_local(&mut self, local: &syn::Local) {
        let Some(init) = &local.init else { return self.bind(&local.pat, false) };
        self.visit_local_init(init);
        self.bind(&local.pat, self.holds(&init.expr));
    }
    fn visit_pat(&mut self, pattern: &Pat) {
        self.bind(pattern, false);
    }
    fn visit_stmt_macro(&mut self, call: &syn::StmtMacro) {
        let name: String = syntax::segment(&call.mac.path, 0).unwrap_or_default();
        if !vocabulary::is_assertion(&name) && !vocabulary::is_observer(&name, &call.mac) {
            self.others.0.extend(super::names_in(&call.mac.tokens));
        }
        visit::visit_stmt_macro(self, call);
    }
    fn visit_item(&mut self, _: &syn::Item) {}
}

/// Gives the `collect`s in `value` the parts of its type that are `Vec`s.
fn expect(value: &mut Expr, ty: &Type) {
    let in_block = |block: &mut syn::Block| {
        if let Some(Stmt::Expr(tail, None)) = block.stmts.last_mut() {
            expect(tail, ty);
        }
    };
    let (head, argument): (String, Option<&Type>) = syntax::type_head(ty).unwrap_or_default();
    match (value, syntax::ungrouped_type(ty)) {
        (Expr::Block(it), _) => in_block(&mut it.block),
        (Expr::If(it), _) => {
            in_block(&mut it.then_branch);
            it.else_branch.iter_mut().for_each(|(_, other)| expect(other, ty));
        }
        (Expr::Match(it), _) => it.arms.iter_mut().for_each(|arm| expect(&mut arm.body, ty)),
        (
            Expr::Paren(syn::ExprParen { expr, .. }) | Expr::Group(syn::ExprGroup { expr, .. }),
            _,
        ) => expect(expr, ty),
        (Expr::Tuple(it), Type::Tuple(types)) => {
            it.elems.iter_mut().zip(&types.elems).for_each(|(part, ty)| expect(part, ty));
        }
        (Expr::Call(syn::ExprCall { func, args, .. }), _) => {
            let variant: &str = if head == "Option" { "Some" } else { "Ok" };
            let wraps: bool = matches!(&**func, Expr::Path(it) if it.path.is_ident(variant))
                && (head == "Option" || head == "Result")
                && source::is_of_std(variant);
            args.first_mut()
                .zip(argument)
                .filter(|_| wraps)
                .into_iter()
                .for_each(|(it, ty)| expect(it, ty));
        }
        (Expr::MethodCall(call), _)
            if call.method == "collect" && head == "Vec" && chains::is_link(&call.receiver) =>
        {
            let runtime = names::runtime();
            call.turbofish
                .get_or_insert_with(|| desugar!(call.method.span() => ::<#runtime::Vec<_>>));
            if let (Expr::MethodCall(map), Some(element)) = (&mut *call.receiver, argument)
                && let (true, Some(Expr::Closure(closure))) =
                    (map.method == "map", map.args.first_mut())
            {
                expect(&mut closure.body, element);
            }
        }
        _ => {}
    }
}

struct Speller {
    vectors: Vectors,
    /// The type that a `return` gives, outside closures.
    result: Option<Type>,
}

impl Speller {
    /// `for item in chain { vector.push(item) }` for `vector.extend(chain)`. Its items must be no references.
    fn pushes(&self, statement: &Expr) -> Option<Expr> {
        let Expr::MethodCall(syn::ExprMethodCall {
            receiver,
            method,
            args,
            attrs,
            turbofish: None,
            ..
        }) = statement
        else {
            return None;
        };
        let chain @ Expr::MethodCall(map) =
            args.first().filter(|_| method == "extend" && args.len() == 1)?
        else {
            return None;
        };
        let Expr::Closure(closure) = map.args.first().filter(|_| map.method == "map")? else {
            return None;
        };
        let is_place: bool = syntax::root_name(receiver).is_some() && self.vectors.holds(receiver);
        let (item, runtime) = (names::local("given", 0), names::runtime());
        // Each `push` may grow it, where `extend` does so once.
        let shows: bool = source::declares(Declaration::Spelling, "capacity");
        (attrs.is_empty() && is_place && formulas::is_arithmetic(&closure.body) && !shows).then(
            || {
                desugar!(method.span() => {
                    if #runtime::is_vector(&#receiver) {}
                    for #item in (#chain) { #receiver.push(#item); }
                })
            },
        )
    }
}

impl VisitMut for Speller {
    fn visit_stmt_mut(&mut self, statement: &mut Stmt) {
        match statement {
            Stmt::Local(syn::Local { pat: Pat::Type(typed), init: Some(init), .. }) => {
                expect(&mut init.expr, &typed.ty)
            }
            Stmt::Expr(expr, Some(_)) if let Some(pushes) = self.pushes(expr) => *expr = pushes,
            _ => {}
        }
        visit_mut::visit_stmt_mut(self, statement);
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let any_vector = |value: &mut Expr| expect(value, &desugar!(value.span() => Vec<_>));
        let outer: Option<Type> =
            self.result.take_if(|_| matches!(expr, Expr::Closure(_) | Expr::Async(_)));
        match expr {
            Expr::Assign(it) if self.vectors.holds(&it.left) => any_vector(&mut it.right),
            Expr::Return(it) => {
                it.expr.iter_mut().zip(&self.result).for_each(|(value, ty)| expect(value, ty))
            }
            Expr::Struct(it)
                if it.path.get_ident().is_some_and(|name| {
                    name == "Self" || source::declares(Declaration::Definition, &syntax::name(name))
                }) =>
            {
                it.fields
                    .iter_mut()
                    .filter(|it| is_vector_field(&it.member))
                    .for_each(|it| any_vector(&mut it.expr));
            }
            _ => {}
        }
        visit_mut::visit_expr_mut(self, expr);
        self.result = outer.or(self.result.take());
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}
