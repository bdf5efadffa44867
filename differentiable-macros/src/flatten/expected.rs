//! The types that are expected of closures and trait objects. A derivative evaluates each before the struct
//! or the call that it goes into, where rustc would not know that type.

use super::{Flattener, Operand, confirm, plain};
use crate::ir::{Code, Expectation, Name, Op};
use crate::names::code;
use crate::source::{self, Declaration};
use crate::tree::{Call, Callee, Closure, Expr, Form, Kind, Shape};
use crate::{lower, syntax, vocabulary};
use quote::ToTokens;
use syn::Member;

/// The function and the operand of `Box::new(..)` or a relative.
fn as_pointer(expr: &Expr) -> Option<(&syn::ExprPath, &Expr)> {
    let Kind::Call(Call { callee: Callee::Associated { path, .. }, operands, .. }) = &expr.kind
    else {
        return None;
    };
    let is_new: bool = syntax::segment(&path.path, 0)? == "new";
    let [operand] = &operands[..] else { return None };
    (is_new && vocabulary::is_std_constructor(&lower::qualifier(path)?, "new"))
        .then_some((path, operand))
}

/// The array of a `vec![..]`.
fn as_vector(expr: &Expr) -> Option<&Expr> {
    let Kind::Call(Call { callee: Callee::Builtin(path), operands, .. }) = &expr.kind else {
        return None;
    };
    operands
        .first()
        .filter(|_| syntax::segment(&path.path, 0).is_some_and(|it| it == "vec_from_array"))
}

/// The expressions that a block or a branch may end in.
fn ends(expr: &Expr) -> Vec<&Expr> {
    match &expr.kind {
        Kind::Block { tail, label: None, .. } => tail.as_deref().into_iter().collect(),
        Kind::If { then, otherwise, .. } => {
            [then].into_iter().chain(otherwise).map(|it| &**it).collect()
        }
        Kind::Match { arms, .. } => arms.iter().map(|arm| &arm.body).collect(),
        _ => Vec::new(),
    }
}

/// The same through all blocks and branches.
fn leaves(expr: &Expr) -> Vec<&Expr> {
    if expr.branches() { ends(expr).into_iter().flat_map(leaves).collect() } else { vec![expr] }
}

/// That of an `Rc` may be of a trait object only once it has been coerced.
fn is_clone(expr: &Expr) -> bool {
    let name: Option<&syn::Ident> = match syntax::ungrouped(&expr.source) {
        syn::Expr::MethodCall(call) => Some(&call.method),
        syn::Expr::Call(call) => match &*call.func {
            syn::Expr::Path(path) => path.path.segments.last().map(|last| &last.ident),
            _ => None,
        },
        _ => None,
    };
    name.is_some_and(|name| name == "clone")
}

fn needs_type(expr: &Expr) -> bool {
    match &expr.kind {
        _ if expr.branches() => ends(expr).into_iter().any(needs_type),
        Kind::Closure(_) | Kind::Function(_) => true,
        Kind::Build { shape: Shape::Present | Shape::Array, operands, .. } => operands
            .iter()
            .any(|it| needs_type(it) || is_clone(it) || matches!(it.kind, Kind::Borrow { .. })),
        _ => as_pointer(expr).is_some() || as_vector(expr).is_some_and(needs_type),
    }
}

/// Whether an argument of `call` has a closure that would go without the types of its parameters, or without its
/// coercion to a pointer.
pub(super) fn lacks_type(argument: &Expr, call: &Call) -> bool {
    let may_coerce = |closure: &Closure| {
        let takes_pointer = |name: String| {
            source::declares(Declaration::Pointer, &name)
                || (vocabulary::stores(&name) && !name.contains("with"))
        };
        closure.captures.is_empty()
            && closure.signature.is_none()
            && closure.borrow.is_none()
            && call.name().map(syntax::name).is_some_and(takes_pointer)
    };
    let lacks_parameter =
        |it: &Closure| it.syntax.inputs.iter().any(|it| !matches!(it, syn::Pat::Type(_)));
    match (&argument.kind, as_pointer(argument)) {
        (Kind::Closure(closure), _) => may_coerce(closure),
        (_, Some((_, Expr { kind: Kind::Closure(closure), .. }))) => lacks_parameter(closure),
        (Kind::Build { shape: Shape::Present | Shape::Array, operands, .. }, _) => {
            operands.iter().any(|it| lacks_type(it, call))
        }
        _ => false,
    }
}

impl Flattener<'_> {
    /// Has rustc work out the types of the `fields` that need them. Gives that of the whole.
    pub(super) fn expect_fields(&mut self, fields: &[Expr], form: &Form) -> Option<Code> {
        let (path, members): (&syn::ExprPath, Vec<Member>) = match form {
            _ if !fields.iter().any(needs_type) => return None,
            Form::Struct { path, members } => (path, members.clone()),
            Form::Constructor(path) => (path, (0..fields.len()).map(Member::from).collect()),
            _ => return None,
        };
        let (members, fields): (Vec<&Member>, Vec<&Expr>) =
            members.iter().zip(fields).filter(|(_, field)| needs_type(field)).unzip();
        let (whole, kinds): (Name, Vec<Name>) =
            (self.witness(), fields.iter().map(|_| self.witness()).collect());
        let places: Vec<Name> = kinds.iter().map(|kind| kind.with_role("field")).collect();
        confirm!(self, if false {
            rt::UNTAKEN.enter();
            let mut whole = rt::conjure();
            if let #path { #(#members: ref mut #places,)* .. } = whole { #(rt::expect(#kinds, #places);)* }
            rt::expect(#whole, &mut whole);
        });
        fields.into_iter().zip(kinds).for_each(|(field, kind)| self.expect(field, kind));
        Some(whole.into_token_stream())
    }

    /// The same for an assignment to a field.
    pub(super) fn expect_assigned(&mut self, place: &Expr, value: &Expr) {
        if needs_type(value) && place.path().is_some_and(|path| !path.parts.is_empty()) {
            let (kind, place): (Name, &syn::Expr) = (self.witness(), &place.source);
            confirm!(self, if false { rt::UNTAKEN.enter(); rt::expect(#kind, &mut #place); });
            self.expect(value, kind);
        }
    }

    /// The same for a value whose type is written, and has a function pointer in it.
    pub(super) fn expect_pointer(&mut self, value: &Expr, ty: &syn::Type) {
        let is_pointer = |name: &syn::Ident| {
            name == "fn" || source::declares(Declaration::Pointer, &syntax::name(name))
        };
        if needs_type(value)
            && !self.expected.contains_key(&value.id)
            && syntax::types::can_annotate(ty)
            && syntax::identifiers(ty.to_token_stream()).iter().any(is_pointer)
        {
            let kind: Name = self.name("expected");
            plain!(self, let #kind = rt::unknown::<*mut #ty>(););
            self.expect(value, kind);
        }
    }

    /// Several closures in the arms of a branch, or in an array, can only be of one type as pointers.
    pub(super) fn expect_common_pointer(&mut self, value: &Expr) {
        let (alternatives, is_array) = match &value.kind {
            Kind::Build { shape: Shape::Array, operands, .. } => (operands.iter().collect(), true),
            _ => (leaves(value), false),
        };
        let closure = alternatives
            .iter()
            .find_map(|it| if let Kind::Closure(it) = &it.kind { Some(it) } else { None });
        let functions = alternatives
            .iter()
            .filter(|it| matches!(it.kind, Kind::Closure(_) | Kind::Function(_)));
        let Some(closure) = closure.filter(|_| functions.count() > 1) else { return };
        let inputs = closure.syntax.inputs.iter().map(|input| match input {
            syn::Pat::Type(typed) => typed.ty.to_token_stream(),
            _ => code!(self.span => _),
        });
        let pointer: Code = code!(self.span => fn(#(#inputs),*) -> _);
        let ty: syn::Type =
            if is_array { syn::parse_quote!([#pointer; _]) } else { syn::parse_quote!(#pointer) };
        self.expect_pointer(value, &ty);
    }

    pub(super) fn witness(&mut self) -> Name {
        let witness: Name = self.name("expected");
        self.push(Op::Witness { witness });
        witness
    }

    pub(super) fn expect(&mut self, expr: &Expr, kind: Name) {
        self.expected.insert(expr.id, kind);
        ends(expr).into_iter().for_each(|end| self.expect(end, kind));
        let (parts, how): (&[Expr], Code) = match (&expr.kind, as_vector(expr)) {
            (Kind::Build { shape: Shape::Present | Shape::Array, operands, .. }, _) => {
                (operands, code!(self.span => item_kind))
            }
            (_, Some(array)) => (std::slice::from_ref(array), code!(self.span => array_kind)),
            _ => return,
        };
        let inner: Name = self.name("expected");
        plain!(self, let #inner = rt::#how(#kind););
        parts.iter().for_each(|part| self.expect(part, inner));
    }

    /// `value`, with the type that is expected of `expr`.
    pub(super) fn as_expected(&self, expr: &Expr, value: Code) -> Code {
        match self.expected.get(&expr.id) {
            Some(kind) => code!(self.span => rt::typed(#kind, #value)),
            None => value,
        }
    }

    /// A closure, or a new pointer to one, of which a type is expected. The two are written together, as
    /// only then does rustc infer the closure's parameters.
    pub(super) fn expected_closure(&mut self, expr: &Expr) -> Option<Operand> {
        let kind: Name = *self.expected.get(&expr.id)?;
        let (pointer, inner) =
            as_pointer(expr).map_or((None, expr), |(path, inner)| (Some(path), inner));
        let Kind::Closure(closure) = &inner.kind else { return None };
        let mut inline = self.inline_closure(inner, closure, false, None);
        let (shadow, value): (Name, Name) = (inline.shadow, inline.shadow.with_role("v"));
        inline.derivative.expected = Some(Expectation { kind, pointer: pointer.cloned() });
        // To be a function pointer, it must not even capture the type of its shadow.
        let stands_alone: bool =
            closure.captures.is_empty() && closure.signature.is_none() && pointer.is_none();
        if stands_alone {
            inline.derivative.kind = code!(self.span => rt::unknown());
        }
        self.push(Op::Closure { value, it: inline.derivative });
        if stands_alone {
            self.tie_signature(closure, value, shadow);
        }
        let Some(pointer) = pointer else { return Some(Operand::temporary(shadow, self.span)) };
        let is_shared: bool = lower::qualifier(pointer).is_some_and(|owner| owner != "Box");
        let flag: Code =
            if is_shared { code!(self.span => rt::Yes) } else { code!(self.span => rt::No) };
        let boxed: Name = self.name("s");
        let code: Code =
            code!(self.span => let mut #boxed = rt::boxed_function::<#flag, _, _>(tape, #shadow););
        self.push(Op::Define { names: vec![boxed], code });
        Some(Operand::temporary(shadow, self.span).with_shadow(boxed))
    }

    /// Tells the `shadow` of a closure its signature, by a call that never runs.
    fn tie_signature(&mut self, closure: &Closure, value: Name, shadow: Name) {
        let kinds: Vec<Name> = closure.syntax.inputs.iter().map(|_| self.witness()).collect();
        confirm!(self, if false {
            rt::UNTAKEN.enter();
            let result = #value(#(rt::frozen_like(#kinds)),*);
            let arguments = (#(rt::zero_of(rt::probe(&rt::frozen_like(#kinds)).shadow_kind()),)*);
            rt::tie(rt::function_kind(arguments, rt::probe(&result).shadow_kind()), &#shadow);
        });
    }
}
