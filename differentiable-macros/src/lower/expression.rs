//! Places, operators and constructors.

use super::{Lowerer, Position, combined, computed, desugar, observed};
use crate::source::{self, Declaration};
use crate::tree::{
    Effects, Expr, Facts, Form, Kind, Lending, Operator, Path, Place, Refusal, Root, Shape, Step,
    TypeKind, Vars,
};
use crate::{depth, names, syntax};
use quote::{ToTokens, quote};
use syn::{BinOp, Expr as E, UnOp, spanned::Spanned};

/// The shape of a variant of std's that has no field in its shadow. Rustc confirms the type.
fn std_variant(form: &Form) -> Option<Shape> {
    let Form::Constructor(path) = form else { return None };
    match (super::qualifier(path).as_deref(), &*syntax::segment(&path.path, 0)?) {
        (None | Some("Result"), "Err") => Some(Shape::Failed),
        (Some("Cow"), "Borrowed") => Some(Shape::Cow("borrowed")),
        (Some("Cow"), "Owned") => Some(Shape::Cow("owned")),
        _ => None,
    }
}

impl Lowerer {
    pub(super) fn expr(&mut self, source: &E) -> Expr {
        self.expr_at(source, Position::default())
    }

    pub(super) fn expr_at(&mut self, source: &E, position: Position) -> Expr {
        if self.depth == depth::LEVELS {
            let (kind, facts) = self.unsupported(source, depth::TOO_DEEP);
            return self.node(source, kind, facts);
        }
        self.depth += 1;
        let mut expr = self.any_expr(source, position);
        self.depth -= 1;
        self.share_cells(&mut expr, position);
        self.note_functions_and_errors(&mut expr);
        self.forget_hidden(&mut expr.facts);
        expr
    }

    fn any_expr(&mut self, source: &E, position: Position) -> Expr {
        if let Some(annotated) = super::closure::annotated(source, position.ty) {
            return Expr { source: source.clone(), ..self.any_expr(&annotated, position) };
        }
        let (kind, facts) = match syntax::ungrouped(source) {
            E::Lit(_) | E::Const(_) | E::Infer(_) => (Kind::Constant, Facts::default()),
            E::Path(path) if self.resolve_path(path).is_none() => {
                return self.item_path(source, path);
            }
            E::Path(_) | E::Field(_) | E::Index(_) => self.place(source),
            E::Unary(unary) => match unary.op {
                UnOp::Deref(_) => self.place(source),
                UnOp::Neg(_) => {
                    self.operator(Operator::Neg, &unary.expr, None, Form::Prefix(unary.op))
                }
                op if let Some(not) = Operator::Not.if_overloaded() => {
                    self.operator(not, &unary.expr, None, Form::Prefix(op))
                }
                op => {
                    let message = "the operator `!` has no derivative".to_owned();
                    let refusal = Some(Refusal { message, advice: Refusal::CONSTANT_ADVICE });
                    self.opaque([&*unary.expr], Form::Prefix(op), refusal)
                }
            },
            E::Binary(binary) => return self.binary(source, binary),
            E::Assign(assign) => return self.assignment(source, assign),
            E::Reference(reference) => self.borrow(reference),
            E::Cast(cast) if is_function_cast(cast) => {
                let (value, ty, name) = (&cast.expr, &cast.ty, names::local("coerced", 0));
                return self.instead(
                    source,
                    &desugar!(source.span() => { let #name: #ty = #value; #name }),
                );
            }
            E::Cast(cast) => self.cast(cast),
            E::Range(range) => self.range(range, true),
            E::Tuple(tuple) => self.build(Shape::Tuple, &tuple.elems, Form::Tuple),
            E::Array(array) => self.build(Shape::Array, &array.elems, Form::Array),
            E::Repeat(repeat) => {
                let len = repeat.len.clone();
                self.build(Shape::Repeat, [&*repeat.expr], Form::Repeat(*len))
            }
            E::Struct(literal) => self.struct_literal(literal),
            E::Call(call) => return self.call(source, call, position),
            E::MethodCall(call) => return self.method_call(source, call, position),
            E::Closure(closure) => self.closure(closure, position.mutable),
            E::Macro(call) => return self.macro_call(source, &call.mac, position),
            E::Block(block) => self.block(&block.block, block.label.as_ref(), false, position),
            E::Unsafe(block) => self.block(&block.block, None, true, position),
            E::If(branch) => self.branch(branch, position),
            E::Match(branch) => self.matching(branch, position),
            E::Try(question) => return self.question_mark(source, question),
            E::Loop(endless) => self.looping(endless.label.as_ref(), &[], &endless.body),
            E::While(syn::ExprWhile { label, cond, body, .. }) => {
                return self.instead(
                    source,
                    &desugar!(cond.span() => #label loop { if #cond #body else { break } }),
                );
            }
            E::ForLoop(counted) => return self.for_loop(source, counted),
            E::Break(jump) => self.jump(jump.label.as_ref(), jump.expr.as_deref(), false),
            E::Continue(jump) => self.jump(jump.label.as_ref(), None, true),
            E::Return(jump) => self.returning(jump.expr.as_deref()),
            E::RawAddr(_) => self
                .unsupported(source, "cannot differentiate through a raw pointer: use a reference"),
            _ => self.unsupported(source, "cannot differentiate this kind of expression"),
        };
        self.node(source, kind, facts)
    }

    fn note_functions_and_errors(&mut self, expr: &mut Expr) {
        let Kind::Call(call) = &expr.kind else { return };
        if super::respell::with_error_written_out(&expr.source).is_some() {
            let error: Option<&Expr> = call.operands.last();
            let mentions =
                error.map(|it| &it.facts.effects.mentions | &it.facts.flows).unwrap_or_default();
            // What `map_err` is given may be from a float too.
            self.obstacles
                .errors
                .push((expr.source.clone(), &mentions | &call.operands[0].facts.flows));
        }
        // A constructor has to run with its derivative even for constants, to keep that of a function.
        expr.facts.on_demand |= call.operands.iter().any(|it| it.facts.on_demand)
            && self.gives(call, Declaration::FunctionHolder);
        expr.facts.on_demand |= call
            .name()
            .is_some_and(|name| crate::source::declares(Declaration::Factory, &syntax::name(name)));
    }

    /// Lowers `desugared` in place of `source`.
    pub(super) fn instead(&mut self, source: &E, desugared: &E) -> Expr {
        Expr { source: source.clone(), span: syntax::span(source), ..self.expr(desugared) }
    }

    /// Assumes the worst of syntax that is not understood: it is an error if it touches anything active.
    pub(super) fn unsupported(&mut self, source: &E, message: &'static str) -> (Kind, Facts) {
        let mentions = self.mentions(source.to_token_stream());
        (Kind::Unsupported(message), self.tangled(mentions))
    }

    fn place(&mut self, source: &E) -> (Kind, Facts) {
        let (mut steps, mut at) = (Vec::new(), syntax::ungrouped(source));
        while let Some(base) = match at {
            E::Field(field) => Some(&field.base),
            E::Index(index) => Some(&index.expr),
            E::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr, .. }) => Some(expr),
            _ => None,
        } {
            steps.push(at);
            at = syntax::ungrouped(base);
        }
        let variable = if let E::Path(path) = at { self.resolve_path(path) } else { None };
        let (root, mut facts) = match variable {
            Some(var) => (Root::Variable(var), self.reading(var)),
            None => {
                let value = self.expr(at);
                let facts = value.facts.clone();
                (Root::Value(Box::new(value)), facts)
            }
        };
        if let Some(variable) = variable.map(|var| &mut self.variables[var.0]) {
            *(if steps.is_empty() { &mut variable.moves } else { &mut variable.borrows }) += 1;
        }
        // A user's `index` borrows it.
        if let (Some(var), Some(E::Index(_))) = (variable, steps.last()) {
            let variable = &mut self.variables[var.0];
            variable.pinned |= variable.kind == TypeKind::UserDefined
                && !variable.reference
                && variable.loop_depth < self.loop_depth;
        }
        if !steps.is_empty() && facts.lending != Lending::Parts {
            (facts.lends, facts.lending) = Default::default();
        }
        let steps = steps.into_iter().rev().map(|step| match step {
            E::Field(field) => Step::Field(field.member.clone()),
            E::Index(index) => {
                let index = self.expr(&index.index);
                facts.effects.extend(&index.facts.effects);
                Step::Index(Box::new(index))
            }
            _ => Step::Deref,
        });
        let steps: Vec<Step> = steps.collect();
        self.places.extend(variable.map(|var| (var, Step::leading_fields(&steps))));
        (Kind::Place(Place { steps, root }), facts)
    }

    fn borrow(&mut self, reference: &syn::ExprReference) -> (Kind, Facts) {
        let (place, mutable) = (self.expr(&reference.expr), reference.mutability.is_some());
        let mut facts = place.facts.clone();
        self.not_moved(&place);
        if mutable {
            facts.lends = self.lend(&place, &mut facts.effects);
            facts.lending = facts.lending.borrowed();
            // A temporary gets cells of its own, so that it can be written to.
            facts.on_demand |= place.place().is_none();
        } else {
            self.share(&place);
            (facts.lends, facts.lending) = Default::default();
        }
        (Kind::Borrow { mutable, place: Box::new(place) }, facts)
    }

    fn binary(&mut self, source: &E, binary: &syn::ExprBinary) -> Expr {
        let syn::ExprBinary { left, op, right, .. } = binary;
        let (form, arithmetic): (Form, Option<Operator>) = (Form::Infix(*op), Operator::of(*op));
        let (kind, facts) = match op {
            _ if syntax::is_assigning(*op) => self.write(left, Some(*op), right),
            _ if let Some(it) = arithmetic => self.operator(it, left, Some(right), form),
            BinOp::And(_) => {
                let right = syntax::tail(right);
                return self
                    .instead(source, &desugar!(op.span() => if (#left) { #right } else { false }));
            }
            BinOp::Or(_) => {
                let right = syntax::tail(right);
                return self
                    .instead(source, &desugar!(op.span() => if (#left) { true } else { #right }));
            }
            BinOp::Eq(_)
            | BinOp::Ne(_)
            | BinOp::Lt(_)
            | BinOp::Le(_)
            | BinOp::Gt(_)
            | BinOp::Ge(_) => self.opaque([&**left, right], form, None),
            _ => self.opaque([&**left, right], form, Some(Refusal::of_operator(*op))),
        };
        self.node(source, kind, facts)
    }

    fn operator(&mut self, op: Operator, left: &E, right: Option<&E>, form: Form) -> (Kind, Facts) {
        let (left, right) = (self.expr(left), right.map(|right| self.expr(right)));
        let mut facts = computed([&left].into_iter().chain(&right));
        for operand in [&left].into_iter().chain(&right) {
            self.lend_to_operator(operand, &facts.flows, &mut facts.effects);
            // It may hand a `&mut` on, as in `&mut log << a << b`.
            if self.is_reference(operand)
                || matches!(
                    operand.kind,
                    Kind::Borrow { mutable: true, .. } | Kind::Operator { .. }
                )
            {
                facts.lends.extend(&operand.facts.lends);
                facts.lending = facts.lending.max(operand.facts.lending);
            }
        }
        (Kind::Operator { op, left: Box::new(left), right: right.map(Box::new), form }, facts)
    }

    fn is_reference(&self, operand: &Expr) -> bool {
        let is_whole =
            |path: Path| self.variables[path.root.0].reference && path == Path::whole(path.root);
        operand.path().is_some_and(is_whole)
    }

    /// A user's operator may write its `operands` through a `&mut`.
    fn lend_to_operator(&mut self, operand: &Expr, operands: &Vars, effects: &mut Effects) {
        let may_lend: bool = self.is_reference(operand)
            || matches!(
                operand.kind,
                Kind::Borrow { .. } | Kind::Build { .. } | Kind::Operator { .. }
            );
        for &lent in operand.facts.lends.iter().filter(|_| may_lend) {
            self.dependencies.flow(lent, operands);
            self.change(Path::whole(lent), effects);
        }
    }

    pub(super) fn opaque<'e>(
        &mut self,
        operands: impl IntoIterator<Item = &'e E>,
        form: Form,
        refusal: Option<Refusal>,
    ) -> (Kind, Facts) {
        let operands: Vec<_> = operands.into_iter().map(|operand| self.expr(operand)).collect();
        let facts = if refusal.is_some() { computed(&operands) } else { observed(&operands) };
        (Kind::Opaque { operands, form, refusal }, facts)
    }

    /// A range that is iterated over is of integers. Any other may be of floats.
    pub(super) fn range(&mut self, range: &syn::ExprRange, may_hold_floats: bool) -> (Kind, Facts) {
        let form = Form::Range { limits: range.limits, has_start: range.start.is_some() };
        if let (true, Some(start), Some(end)) = (may_hold_floats, &range.start, &range.end) {
            let names: Vec<String> = ["start", "end"].map(str::to_owned).into();
            let shape = Shape::Fields { variant: String::new(), names };
            let (kind, facts) = self.build(shape, [&**start, end], form);
            return (
                kind,
                Facts { flows: facts.flows, effects: facts.effects, ..Facts::default() },
            );
        }
        let message = "a range with one end has no derivative".to_owned();
        let refusal =
            may_hold_floats.then_some(Refusal { message, advice: Refusal::CONSTANT_ADVICE });
        self.opaque(range.start.as_deref().into_iter().chain(range.end.as_deref()), form, refusal)
    }

    fn cast(&mut self, cast: &syn::ExprCast) -> (Kind, Facts) {
        let to = (*cast.ty).clone();
        if syntax::is_integer_cast(cast) {
            return self.opaque([&*cast.expr], Form::Cast(to), None);
        }
        let value = self.expr(&cast.expr);
        let facts = value.facts.clone();
        (Kind::Cast { value: Box::new(value), to }, facts)
    }

    fn assignment(&mut self, source: &E, assign: &syn::ExprAssign) -> Expr {
        let mut writes = Vec::new();
        let right = &assign.right;
        if let E::Tuple(_) | E::Array(_) | E::Struct(_) | E::Call(_) | E::Infer(_) =
            syntax::ungrouped(&assign.left)
        {
            let pattern = self.assignee(&assign.left, &mut writes);
            return self.instead(
                source,
                &desugar!(source.span() => { let #pattern = #right; #(#writes;)* }),
            );
        }
        let (kind, facts) = self.write(&assign.left, None, right);
        self.node(source, kind, facts)
    }

    /// The pattern that the left side of a destructuring assignment stands for.
    fn assignee(
        &mut self,
        left: &E,
        writes: &mut Vec<proc_macro2::TokenStream>,
    ) -> proc_macro2::TokenStream {
        let mut all = |parts: Vec<&E>| {
            parts.into_iter().map(|part| self.assignee(part, writes)).collect::<Vec<_>>()
        };
        match syntax::ungrouped(left) {
            E::Infer(_) | E::Range(_) => left.to_token_stream(),
            E::Tuple(tuple) => {
                let parts = all(tuple.elems.iter().collect());
                quote!((#(#parts,)*))
            }
            E::Array(array) => {
                let parts = all(array.elems.iter().collect());
                quote!([#(#parts),*])
            }
            E::Call(syn::ExprCall { func, args, .. }) => {
                let parts = all(args.iter().collect());
                quote!(#func(#(#parts),*))
            }
            E::Struct(syn::ExprStruct { path, fields, dot2_token, .. }) => {
                let (members, parts) = (
                    fields.iter().map(|f| &f.member),
                    all(fields.iter().map(|f| &f.expr).collect()),
                );
                quote!(#path { #(#members: #parts,)* #dot2_token })
            }
            place => {
                let name = self.fresh_name(place.span());
                writes.push(quote!(#place = #name));
                quote!(#name)
            }
        }
    }

    fn write(&mut self, left: &E, op: Option<BinOp>, right: &E) -> (Kind, Facts) {
        let (value, place) = (self.expr(right), self.expr(left));
        let mut facts = observed([&value, &place]);
        let mut stored = if op.is_some() { computed([&value]) } else { value.facts.clone() };
        if op.is_some() {
            let operands: Vars = &value.facts.flows | &place.facts.flows;
            self.lend_to_operator(&value, &operands, &mut facts.effects);
        }
        // Through a guard, what is stored becomes a part of all that leads to its cell.
        if place.place().is_some_and(|it| !it.steps.is_empty()) {
            place
                .facts
                .holds
                .iter()
                .for_each(|&holder| self.dependencies.share(holder, &stored.holds));
        }
        if let Some(path) = self.written_path(&place) {
            if stored.lending != Lending::No && path != crate::tree::Path::whole(path.root) {
                stored.lending = Lending::Parts;
            }
            // The variable may be a handle on anything, such as the inside of a `RefCell`.
            if path != crate::tree::Path::whole(path.root) {
                self.dependencies.outputs.insert(path.root);
            }
            if op.is_none() {
                facts.effects.note_stored(&value);
                self.variables[path.root.0].assigned.insert(path.clone());
            }
            self.assign(path.root, &stored);
            self.change(path, &mut facts.effects);
        } else {
            // Whichever target it turns out to be needs a cell, if one of them does.
            stored.flows.extend(&place.facts.flows);
            for target in self.lend(&place, &mut facts.effects) {
                self.assign(target, &stored);
                self.change(crate::tree::Path::whole(target), &mut facts.effects);
            }
            facts.effects.escapes.extend(&stored.flows);
            self.dependencies.outputs.extend(&facts.effects.escapes);
        }
        (Kind::Assign { place: Box::new(place), op, value: Box::new(value) }, facts)
    }

    pub(super) fn build<'e>(
        &mut self,
        shape: Shape,
        operands: impl IntoIterator<Item = &'e E>,
        form: Form,
    ) -> (Kind, Facts) {
        let (shape, form): (Shape, Form) = match (std_variant(&form), form) {
            (Some(shape), Form::Constructor(path)) => (shape, Form::Call(path)),
            (_, form) => (shape, form),
        };
        let mut operands: Vec<_> = operands.into_iter().map(|operand| self.expr(operand)).collect();
        self.note_cells_of_fields(&form, &mut operands);
        let mut facts = combined(&operands);
        if facts.lending != Lending::No {
            facts.lending = Lending::Parts;
        }
        // Its destructor could write through a `&mut`, unless the derive has ruled that out.
        if matches!(shape, Shape::Fields { .. }) {
            facts.effects.exposes.extend(facts.lends.iter().copied().map(Path::whole));
            facts.effects.escapes.extend(&facts.lends);
        }
        // A constant struct needs a shadow only for the sake of a function in it.
        let is_function = |it: &Expr| {
            it.facts.on_demand && !matches!(it.kind, Kind::Borrow { mutable: true, .. })
        };
        facts.on_demand &= match shape {
            Shape::Fields { .. } => {
                operands.iter().any(is_function) && self.may_keep_function(&form)
            }
            Shape::Failed => false,
            _ => true,
        };
        (Kind::Build { shape, operands, form }, facts)
    }

    /// A type of another crate is given the benefit of the doubt.
    fn may_keep_function(&self, form: &Form) -> bool {
        let Some(name) = built_type(form) else { return false };
        let is_own: bool = name == "Self" || source::declares(Declaration::Type, &name);
        !is_own || self.names_holder([name], Declaration::FunctionHolder)
    }

    fn struct_literal(&mut self, literal: &syn::ExprStruct) -> (Kind, Facts) {
        let members: Vec<_> = literal.fields.iter().map(|field| field.member.clone()).collect();
        let shape = Shape::Fields {
            variant: syntax::segment(&literal.path, 0).unwrap_or_default(),
            names: members.iter().map(syntax::member_name).collect(),
        };
        let path = syn::ExprPath {
            attrs: Vec::new(),
            qself: literal.qself.clone(),
            path: literal.path.clone(),
        };
        let form = Form::Struct { path, members };
        self.build(
            shape,
            literal.fields.iter().map(|field| &field.expr).chain(literal.rest.as_deref()),
            form,
        )
    }
}

/// Whether it is like `Rc::new(|x| ..) as Function`: a coercion, of a value without temporaries that a `let` would end.
fn is_function_cast(cast: &syn::ExprCast) -> bool {
    let is_direct = |it: &E| matches!(syntax::ungrouped(it), E::Closure(_) | E::Path(_));
    let is_function = |name: &syn::Ident| {
        ["fn", "Fn", "FnMut", "FnOnce"].iter().any(|it| name == it)
            || source::declares(Declaration::FunctionHolder, &syntax::name(name))
    };
    let has_no_temporary: bool = match syntax::ungrouped(&cast.expr) {
        E::Call(call) => is_direct(&call.func) && call.args.iter().all(is_direct),
        other => is_direct(other),
    };
    has_no_temporary
        && !matches!(syntax::ungrouped_type(&cast.ty), syn::Type::Ptr(_))
        && syntax::identifiers(cast.ty.to_token_stream()).iter().any(is_function)
}

/// The name of the struct or the enum that `form` builds.
pub(super) fn built_type(form: &Form) -> Option<String> {
    let (Form::Struct { path, .. } | Form::Constructor(path)) = form else { return None };
    super::qualifier(path).or_else(|| syntax::segment(&path.path, 0))
}
