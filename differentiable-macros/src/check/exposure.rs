//! Code without a derivative must not write to a `Cell` or a `RefCell` that has one, not even a constant.
//! So it is given none, unless it is one of std's readers. See `engine/dispatch/exposure.rs`.

use super::Checker;
use super::carriers::{Names, as_call, field_paths, is_cut_off, stores};
use crate::names::code;
use crate::source::{self, Declaration};
use crate::vocabulary::cells;
use crate::{lower, names, syntax, tree};
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{Expr, Ident};

/// Where some plain code is.
#[derive(Clone, Copy, PartialEq)]
pub enum Setting {
    Function,
    /// It must not capture the tape, so only what the types tell is checked.
    Closure,
}

impl Checker<'_> {
    /// The check of a call or a constructor. It follows that, which may settle types.
    pub fn exposure_check(&self, expr: &Expr, setting: Setting) -> TokenStream {
        let (receiver, operands): (Option<&Expr>, Vec<&Expr>) = match syntax::ungrouped(expr) {
            _ if is_cut_off(expr) || passes_on(expr).is_some() => return TokenStream::new(),
            Expr::MethodCall(call) if self.is_reader(call) => {
                (Some(&call.receiver), call.args.iter().collect())
            }
            Expr::MethodCall(call) => {
                (None, [&*call.receiver].into_iter().chain(&call.args).collect())
            }
            Expr::Call(call) => (None, [&*call.func].into_iter().chain(&call.args).collect()),
            Expr::Struct(literal) => {
                (None, literal.fields.iter().map(|field| &field.expr).collect())
            }
            _ => return TokenStream::new(),
        };
        let read = receiver.into_iter().flat_map(|it| self.subjects(it, false)).map(|subject| {
            code!(self.span => { let _store = &#subject; rt::probe(rt::probe(_store).core(_store)).exposed_to_reader() })
        });
        let given =
            operands.iter().flat_map(|it| self.subjects(it, true)).map(|it| self.exposed(&it));
        let hidden: Option<TokenStream> =
            (setting == Setting::Function).then(|| code!(self.span => .hides_no_cell(tape)));
        let mut checks: TokenStream = read
            .chain(given)
            .map(|it| {
                let exposed: TokenStream = self.only_its_type(&it);
                code!(self.span => #exposed.has_no_cell() #hidden;)
            })
            .collect();
        if setting == Setting::Function {
            checks.extend(self.closures_check(receiver, &operands));
        }
        checks
    }

    /// The same for an operator, an index or a loop, whose impl may be the user's.
    pub(super) fn overload_check(&self, expr: &Expr, setting: Setting) -> TokenStream {
        let is_suspect = |operand: &&Expr| {
            let place: &Expr = if let Expr::Reference(it) = syntax::ungrouped(operand) {
                &it.expr
            } else {
                operand
            };
            syntax::root_name(place).is_some()
        };
        let given = |operands: &[&Expr]| -> TokenStream {
            let check =
                |it: &&Expr| self.exposure_check(&syn::parse_quote!(operator(#it)), setting);
            operands.iter().filter(|it| is_suspect(it)).map(check).collect()
        };
        match expr {
            Expr::Binary(it) => given(&[&it.left, &it.right]),
            Expr::Unary(it) if !matches!(it.op, syn::UnOp::Deref(_)) => given(&[&it.expr]),
            Expr::Index(syn::ExprIndex { expr: base, .. })
            | Expr::ForLoop(syn::ExprForLoop { expr: base, .. })
                if is_suspect(&&**base) =>
            {
                self.exposure_check(&syn::parse_quote!((#base).len()), setting)
            }
            _ => TokenStream::new(),
        }
    }

    pub(super) fn no_cell_check(&self, value: &Expr) -> TokenStream {
        let exposed: TokenStream = self.only_its_type(&self.exposed(value));
        code!(self.span => #exposed.has_no_cell();)
    }

    /// A closure that calls something may be shown the receiver's items, and what it captures.
    fn closures_check(&self, receiver: Option<&Expr>, operands: &[&Expr]) -> TokenStream {
        let closures = operands.iter().filter(|it| matches!(it, Expr::Closure(_)));
        closures.map(|closure| self.reach_check(closure, receiver)).collect()
    }

    /// The check at run time of `code` that cannot hold one, and may be shown the items of `receiver`.
    pub(super) fn reach_check(&self, code: &Expr, receiver: Option<&Expr>) -> TokenStream {
        let calls = |it: &Expr| match it {
            Expr::MethodCall(call) => !self.is_reader(call),
            other => matches!(other, Expr::Call(_)) && passes_on(other).is_none(),
        };
        if !syntax::contains(code, calls) {
            return TokenStream::new();
        }
        let own = Names::bound_in(code);
        let captures = field_paths(code).into_iter().filter(|it| !own.own(it));
        let items = receiver.into_iter().flat_map(stores).map(|it| it.place.clone());
        let check = |place: Expr| {
            let exposed: TokenStream = self.only_its_type(&self.exposed(&place));
            code!(self.span => #exposed.hides_no_cell(tape);)
        };
        captures.chain(items).filter(|it| self.leaks.holders.own(it)).map(check).collect()
    }

    /// The check of code that may do anything with the variables that it names, as a macro may.
    pub(super) fn mentions_check(&self, tokens: TokenStream, setting: Setting) -> TokenStream {
        let check =
            |name: &Ident| self.exposure_check(&syn::parse_quote!(mentioned(#name)), setting);
        syntax::identifiers(tokens)
            .iter()
            .filter(|name| self.leaks.holders.has(name))
            .map(check)
            .collect()
    }

    /// An argument of `println!` or the like runs its `Display`, `Debug` or `PartialEq`.
    pub(super) fn shown_check(&self, argument: &Expr, setting: Setting) -> TokenStream {
        match argument {
            Expr::Lit(text) => self.mentions_check(text.to_token_stream(), setting),
            Expr::Assign(named) => self.shown_check(&named.right, setting),
            _ if syntax::root_name(argument).is_some()
                || matches!(argument, Expr::Reference(_)) =>
            {
                self.exposure_check(&syn::parse_quote!(shown(#argument)), setting)
            }
            _ => TokenStream::new(),
        }
    }

    /// What `without_derivative` gives must be no second way to a cell.
    pub fn unshared_check(&self, value: &Expr, setting: Setting) -> TokenStream {
        let check = |subject: Expr| {
            let exposed: TokenStream = self.only_its_type(&self.exposed(&subject));
            match setting {
                Setting::Function => code!(self.span => #exposed.shares_no_cell(tape);),
                Setting::Closure => code!(self.span => #exposed.has_no_cell();),
            }
        };
        self.subjects(value, true).into_iter().map(check).collect()
    }

    /// What a closure's `captures` lead to. It is worth asking only in a crate that has cells.
    pub fn contents_of(&self, captures: &tree::Vars) -> Option<TokenStream> {
        let part = |var: &tree::Var| {
            let name: &Ident = &self.program.variables[var.0].name;
            self.only_its_type(&self.exposed(&syn::parse_quote!(#name)))
        };
        let parts = captures.iter().map(part);
        (captures.is_empty() || source::declares(Declaration::Spelling, "Cell"))
            .then(|| code!(self.span => rt::Contents::PLAIN #(.and(#parts.contents()))*))
    }

    /// Nor must a variable that an operator's closure captures be one to a cell of its arguments.
    pub fn outsiders_check(&self, body: &tree::Expr) -> TokenStream {
        let (program, mentions) = (self.program, body.facts.effects.mentions.iter());
        let outsiders =
            Names::of(program, mentions.copied().filter(|var| var.0 < program.surrounding));
        if outsiders.is_empty() || !body.facts.effects.calls {
            return TokenStream::new();
        }
        let own = Names::bound_in(&body.source);
        let check = |place: &Expr| {
            let exposed: TokenStream = self.only_its_type(&self.exposed(place));
            code!(self.span => #exposed.shares_no_argument(tape);)
        };
        let is_outside = |place: &&Expr| outsiders.own(place) && !own.own(place);
        field_paths(&body.source).iter().filter(is_outside).map(check).collect()
    }

    /// The check of the `values` of a plain call's operands that are calls themselves, and may have run with
    /// their derivatives.
    pub(super) fn results_check(&self, call: &tree::Expr, rebuilt: &Expr) -> TokenStream {
        let (tree::Kind::Call(call), Some((_, values))) = (&call.kind, as_call(rebuilt)) else {
            return TokenStream::new();
        };
        let is_read = |position: usize| {
            position == 0 && matches!(rebuilt, Expr::MethodCall(it) if self.is_reader(it))
        };
        let has_run = |operand: &tree::Expr| {
            let changes = operand.facts.effects.changes.iter().map(|path| path.root);
            matches!(operand.kind, tree::Kind::Call(_))
                && self.program.activity.any_active(&changes.collect())
        };
        let results = call.operands.iter().zip(values).enumerate();
        let results =
            results.filter(|&(position, (operand, _))| has_run(operand) && !is_read(position));
        let check =
            |value: &Expr| self.only_its_type(&code!(self.span => rt::probe(&#value).exposed()));
        results
            .map(|(_, (_, value))| check(value))
            .map(|it| code!(self.span => #it.has_no_cell();))
            .collect()
    }

    /// A cell in a `#[no_derivative]` field is a constant. Rustc confirms that it is such a field.
    fn exposed(&self, value: &Expr) -> TokenStream {
        let exposed: TokenStream = code!(self.span => rt::probe(&#value).exposed());
        let Some(syn::ExprField { base, member, .. }) = constant_field(value) else {
            return exposed;
        };
        let key = names::key(&syntax::member_name(member));
        code!(self.span => rt::probe_field::<#key, _>(rt::probe(&#base).core(&#base)).unless_constant(#exposed))
    }

    fn only_its_type(&self, code: &TokenStream) -> TokenStream {
        code!(self.span => (if false { rt::UNTAKEN.enter(); #code } else { rt::default() }))
    }

    /// A function that is given by its name could do anything with the items.
    fn is_reader(&self, call: &syn::ExprMethodCall) -> bool {
        let name: String = syntax::name(&call.method);
        let takes_function: bool = crate::vocabulary::takes_predicate(&name)
            || crate::vocabulary::callback_arity(
                &name,
                call.args.len().saturating_sub(1),
                call.args.len(),
            )
            .is_some();
        let is_named: bool = takes_function && matches!(call.args.last(), Some(Expr::Path(_)));
        cells::leaves_alone(&name) && !is_named
    }

    /// Expressions whose types tell which cells `operand` leads to. If it cannot be written once more, those
    /// are the places that it is made from, or nothing unless `is_needed`.
    fn subjects(&self, operand: &Expr, is_needed: bool) -> Vec<Expr> {
        let places = || {
            stores(operand).into_iter().map(|it| it.place).filter(|it| self.leaks.holders.own(it))
        };
        let parts = |parts: Vec<&Expr>| {
            parts.into_iter().flat_map(|it| self.subjects(it, is_needed)).collect()
        };
        match syntax::ungrouped(operand) {
            Expr::Tuple(syn::ExprTuple { elems, .. })
            | Expr::Array(syn::ExprArray { elems, .. }) => parts(elems.iter().collect()),
            Expr::Call(_) => parts(passes_on(operand).unwrap_or_default()),
            _ if places().next().is_none() => Vec::new(),
            other => match (self.chain(operand), other) {
                (Chain::Checked, _) => Vec::new(),
                (Chain::Repeatable, _) => vec![operand.clone()],
                (Chain::Other, _) if !is_needed => Vec::new(),
                (Chain::Other, Expr::MethodCall(call)) => self.subjects(&call.receiver, true),
                (Chain::Other, _) => places().cloned().collect(),
            },
        }
    }

    fn chain(&self, operand: &Expr) -> Chain {
        match syntax::ungrouped(operand) {
            Expr::Path(_) => Chain::Repeatable,
            Expr::Reference(syn::ExprReference { expr, .. })
            | Expr::Unary(syn::ExprUnary { expr, op: syn::UnOp::Deref(_), .. })
            | Expr::Index(syn::ExprIndex { expr, .. })
            | Expr::Field(syn::ExprField { base: expr, .. }) => self.chain(expr),
            Expr::MethodCall(call) => {
                let name: String = syntax::name(&call.method);
                // The type of an iterator does not show what its items hold.
                let is_open: bool = cells::is_inferred(&name)
                    || crate::vocabulary::starts_iteration(&name)
                    || call
                        .args
                        .iter()
                        .any(|it| syntax::contains(it, |part| matches!(part, Expr::Closure(_))));
                match self.chain(&call.receiver) {
                    _ if !self.is_reader(call) || cells::gives_number(&name) => Chain::Checked,
                    Chain::Repeatable if is_open => Chain::Other,
                    inner => inner,
                }
            }
            Expr::Struct(_) => Chain::Checked,
            _ => Chain::Other,
        }
    }
}

/// The field on the way to `value` that the source seems to mark `#[no_derivative]`.
fn constant_field(value: &Expr) -> Option<&syn::ExprField> {
    match syntax::ungrouped(value) {
        Expr::Field(field) => {
            let is_marked: bool =
                source::declares(Declaration::ConstantField, &syntax::member_name(&field.member));
            constant_field(&field.base).or(is_marked.then_some(field))
        }
        Expr::Reference(syn::ExprReference { expr, .. })
        | Expr::Unary(syn::ExprUnary { expr, .. })
        | Expr::Index(syn::ExprIndex { expr, .. }) => constant_field(expr),
        _ => None,
    }
}

/// A chain of fields, indices and methods.
enum Chain {
    /// It passes through a call that is given no cell, or that gives none.
    Checked,
    Repeatable,
    Other,
}

/// The operands of a call that only hands them on in its result.
pub(super) fn passes_on(call: &Expr) -> Option<Vec<&Expr>> {
    let Expr::Call(syn::ExprCall { func, args, .. }) = syntax::ungrouped(call) else { return None };
    let Expr::Path(path) = syntax::ungrouped(func) else { return None };
    let name: String = syntax::segment(&path.path, 0)?;
    let applies: bool = match lower::qualifier(path) {
        _ if names::is_in_runtime(&path.path) => true,
        Some(owner) => cells::is_pointer_function(&owner, &name),
        None => ["Some", "Ok"].contains(&&*name),
    };
    applies.then(|| args.iter().collect())
}
