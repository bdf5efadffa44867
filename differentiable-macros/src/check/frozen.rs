//! Has the borrow checker confirm that plain code leaves alone the variables that it is taken to read.
//!
//! A copy of the call, which never runs, is given those variables behind a `&`.

use super::carriers::{Names, first_place};
use super::{ACTIVE, Blame, Checker, Fault};
use crate::lookup::read_only;
use crate::names::code;
use crate::tree::{self, Lending, Var};
use crate::{names, syntax, vocabulary};
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident};
use syn::{Expr, Ident, parse::ParseStream, spanned::Spanned};

/// The mutable variables that some plain code mentions.
pub(super) struct Watched {
    /// These have shadows, which a change would leave behind.
    active: Names,
    /// These have none, so they must not be changed by what is given a varied float.
    constant: Names,
    /// Those of either kind that may be a `&mut`.
    lending: Names,
    /// The code's own variables, if they could be a `&mut` into a constant.
    own: Names,
}

impl Watched {
    pub fn in_code(checker: &Checker, code: &tree::Expr) -> Self {
        let program = checker.program;
        let lends = |var: &Var| program.variables[var.0].lending != Lending::No;
        let mutable = || {
            let mentioned = code.facts.effects.mentions.iter().copied();
            mentioned.filter(|var| program.variables[var.0].assignable || lends(var))
        };
        let is_constant =
            |&var: &Var| !program.activity.is_varied(var) && program.activity.is_needed(var);
        let constant = Names::of(program, mutable().filter(is_constant));
        Self {
            active: Names::of(program, mutable().filter(|&var| program.activity.is_active(var))),
            lending: Names::of(program, mutable().filter(lends)),
            own: if constant.is_empty() { Names::default() } else { Names::bound_in(&code.source) },
            constant,
        }
    }
}

/// Part of a copy: what it needs beforehand, and the condition under which it counts.
#[derive(Default)]
struct Freezing {
    bindings: TokenStream,
    carriers: Vec<Expr>,
    count: usize,
}

/// The borrow checker's error shows this name.
fn frozen_name(number: usize, span: Span) -> Ident {
    format_ident!("changed_without_a_derivative{number}", span = names::generated(span))
}

impl Freezing {
    /// Puts a value that can be moved, but not changed, for `place`. With `is_own`, only what is
    /// behind a `&mut` cannot.
    fn replace(&mut self, place: &mut Expr, is_own: bool) {
        self.count += 1;
        let (name, span) = (frozen_name(self.count, place.span()), place.span());
        let mutability = is_own.then(|| code!(span => mut));
        self.bindings.extend(code!(span => let #mutability #name = rt::probe(&#place).frozen();));
        *place = Expr::Verbatim(code!(span => (*#name)));
    }

    fn freeze(&mut self, place: &mut Expr, is_borrowed: bool, is_own: bool) {
        if is_borrowed && !is_own {
            self.count += 1;
            let guard = read_only(&*place);
            *place = Expr::Verbatim(code!(place.span() => (*#guard)));
        } else {
            self.replace(place, is_own);
        }
    }
}

/// A function in a field is like a receiver, as an `FnMut` changes what holds it.
fn is_field(function: &Expr) -> bool {
    matches!(syntax::ungrouped(function), Expr::Field(_) | Expr::Index(_))
}

/// The operands of a call or an assignment. The first is borrowed, if the second says so.
fn operands(call: &mut Expr) -> (Vec<&mut Expr>, bool) {
    match call {
        Expr::MethodCall(call) => {
            let borrows = !vocabulary::consumes(&syntax::name(&call.method));
            ([&mut *call.receiver].into_iter().chain(&mut call.args).collect(), borrows)
        }
        Expr::Call(call) => match is_field(&call.func) {
            true => ([&mut *call.func].into_iter().chain(&mut call.args).collect(), true),
            false => (call.args.iter_mut().collect(), false),
        },
        Expr::Assign(syn::ExprAssign { left, right, .. }) => (vec![left, right], true),
        Expr::Binary(binary) if syntax::is_assigning(binary.op) => {
            (vec![&mut binary.left, &mut binary.right], true)
        }
        _ => (Vec::new(), false),
    }
}

impl Checker<'_> {
    /// The copies of `call`, each as an expression that has the `PhantomData` of its type. `written` is
    /// the call as the user wrote it.
    pub(super) fn frozen_copies(
        &self,
        watched: &Watched,
        call: &Expr,
        written: &Expr,
    ) -> Vec<TokenStream> {
        let is_method = matches!(call, Expr::MethodCall(_))
            || matches!(call, Expr::Call(it) if is_field(&it.func));
        let has_receiver = is_method || !matches!(call, Expr::Call(_));
        let original = written;
        let written =
            operands(&mut written.clone()).0.into_iter().map(|it| it.clone()).collect::<Vec<_>>();
        let written: Vec<_> = written.iter().collect();
        let copy = |of_constants: bool| {
            let (mut copy, mut freezing) = (call.clone(), Freezing::default());
            let (operands, borrows) = operands(&mut copy);
            for (i, operand) in operands.into_iter().enumerate().take(written.len()) {
                let (is_receiver, is_place) =
                    (i == 0 && has_receiver, syntax::root_name(operand).is_some());
                let Some(place) = first_place(operand) else { continue };
                let is_own = watched.own.own(place);
                if is_place && !is_receiver && !is_own && !watched.lending.own(place) {
                    continue;
                }
                if !of_constants {
                    if is_place && (is_method || !is_receiver) && watched.active.own(place) {
                        freezing.freeze(place, is_receiver && borrows, false);
                    }
                } else if is_own || watched.constant.own(place) {
                    let carriers = self.leaks.carriers_beside(original, &written, i);
                    if !carriers.is_empty() {
                        freezing.carriers.extend(carriers);
                        freezing.freeze(place, is_place && is_receiver && borrows, is_own);
                    }
                }
            }
            (freezing.count > 0).then(|| self.unrun(&freezing, &copy))
        };
        [false, true].into_iter().filter_map(copy).collect()
    }

    fn unrun(
        &self,
        Freezing { bindings, carriers, .. }: &Freezing,
        copy: &impl ToTokens,
    ) -> TokenStream {
        let selector = (!carriers.is_empty()).then(|| {
            let flag = self.any_floats(carriers);
            code!(self.span => (if false { rt::UNTAKEN.enter(); #flag } else { rt::default() }).enter_if_set();)
        });
        code!(self.span => if false {
            #selector
            #bindings
            match (#copy) {
                value => {
                    rt::UNTAKEN.enter();
                    rt::type_of(&value)
                }
            }
        } else {
            rt::unknown()
        })
    }

    /// What `write!` writes to is changed by plain code, and so must have no derivative.
    pub(super) fn writer_check(&self, watched: &Watched, call: &syn::Macro) -> TokenStream {
        let first =
            |input: ParseStream| Ok((input.parse::<Expr>()?, input.parse::<TokenStream>()?));
        let Ok((mut writer, _)) = call.parse_body_with(first) else { return TokenStream::new() };
        let blame: Blame = Blame::of(&writer);
        let Some(place) = first_place(&mut writer).filter(|it| watched.active.own(it)) else {
            return TokenStream::new();
        };
        let fault = Fault {
            wanted: "Constant",
            message: "cannot differentiate writing text to a value that has a derivative",
            label: ACTIVE,
            advice: "write to a field that has none, or call an annotated method",
            blame,
        };
        let judgement: TokenStream = code!(self.span => rt::question(rt::probe(rt::probe(&#place).core(&#place)).shadow_kind()).judgement());
        self.check(&fault, &[judgement])
    }

    /// The copy of a macro whose `arguments` have been checked. It may be anyone's, and assign to
    /// a place that it is given. The first `skipped` are meant to be changed.
    pub(super) fn frozen_macro(
        &self,
        watched: &Watched,
        call: &syn::Macro,
        skipped: usize,
    ) -> Option<TokenStream> {
        let mut tokens: Vec<_> = call.tokens.clone().into_iter().collect();
        let (mut freezing, mut commas) = (Freezing::default(), 0);
        let is_given_floats = self.leaks.mentions_varied(&call.tokens);
        for i in 0..tokens.len() {
            commas += usize::from(is_sign(tokens.get(i), ","));
            let TokenTree::Ident(name) = &tokens[i] else { continue };
            let is_watched =
                watched.active.has(name) || (is_given_floats && watched.constant.has(name));
            if is_watched && commas >= skipped && starts_place(&tokens, i) {
                freezing.count += 1;
                // The error would not show a name of the macro's hygiene.
                let mut frozen = frozen_name(freezing.count, name.span());
                frozen.set_span(name.span());
                freezing.bindings.extend(code!(name.span() =>
                    let #frozen = rt::frozen_like(if false { rt::UNTAKEN.enter(); rt::probe(&#name).frozen_kind() } else { rt::unknown() });
                ));
                tokens[i] = frozen.into();
            }
        }
        let copy = syn::Macro { tokens: tokens.into_iter().collect(), ..call.clone() };
        let copy = code!(self.span => { #copy; });

        (freezing.count > 0).then(|| self.unrun(&freezing, &copy))
    }
}

fn is_sign(token: Option<&TokenTree>, signs: &str) -> bool {
    matches!(token, Some(TokenTree::Punct(sign)) if signs.contains(sign.as_char()))
}

/// Whether the name at `start` is a variable, and no method is called on it or on its fields.
fn starts_place(tokens: &[TokenTree], start: usize) -> bool {
    let fields =
        tokens[start + 1..].chunks(2).take_while(|step| is_sign(step.first(), ".")).count();
    let next = tokens.get(start + 1 + 2 * fields);
    let is_call = matches!(next, Some(TokenTree::Group(it)) if it.delimiter() == proc_macro2::Delimiter::Parenthesis);
    let is_label = fields == 0 && is_sign(next, "=") && !is_sign(tokens.get(start + 2), "=>");
    !is_call
        && !is_label
        && !is_sign(next, ":!")
        && !is_sign(start.checked_sub(1).map(|at| &tokens[at]), ".:")
}
