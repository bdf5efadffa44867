//! The operands of a call, for both of its arms.

use crate::check::Handover;
use crate::flatten::operands::Around;
use crate::flatten::place::Reached;
use crate::flatten::{Flattener, Operand, Use, plain};
use crate::ir::{Argument, Code, Name, Op, Reach, Transfer};
use crate::names::code;
use crate::syntax;
use crate::tree::{Expr, Kind, Lending, Path};

/// The operands of a call, evaluated.
pub(super) struct Arguments<'e> {
    pub call: &'e Expr,
    pub usage: Use,
    /// The type that the call is known to have.
    pub result: Option<&'e syn::Type>,
    /// The type of a copy of the call, which may need the real one to be inferred.
    pub foreseen: Option<Name>,
    /// Their values, for the plain call and for the rule.
    pub plain: Vec<Code>,
    pub ruled: Vec<Argument>,
    /// The types of the shadows that a plain call could get at.
    pub kinds: Vec<Code>,
    pub shadows: Vec<Name>,
    /// The type of each operand's own shadow.
    pub given: Vec<Code>,
    pub has_closure: bool,
    /// The plain call needs the selectors `as_written` or `read_only`.
    pub selects: bool,
    /// One for each operand, if they are to be checked.
    pub handovers: Option<Vec<Handover>>,
}

impl<'e> Arguments<'e> {
    pub fn new(
        call: &'e Expr,
        usage: Use,
        result: Option<&'e syn::Type>,
        are_checked: bool,
    ) -> Self {
        let (plain, ruled, kinds, shadows, given) = Default::default();
        let handovers: Option<Vec<Handover>> = are_checked.then(Vec::new);
        Self {
            call,
            usage,
            result,
            foreseen: None,
            plain,
            ruled,
            kinds,
            shadows,
            given,
            has_closure: false,
            selects: false,
            handovers,
        }
    }
}

impl Flattener<'_> {
    /// Passes a shadow on, if a later check allows it.
    pub(in crate::flatten) fn hand_over(
        &mut self,
        from: &Reached,
        handovers: &mut Vec<Handover>,
    ) -> Name {
        let witness: Option<Name> = from.site.root.map(|_| self.name("has_room"));
        witness.into_iter().for_each(|witness| self.push(Op::Witness { witness }));
        let (shadow, kind) =
            (self.transfer(from, witness.map_or(Transfer::Pass, Transfer::Admit)), from.kind());
        let question: Code = code!(from.site.span => rt::handover(#kind, &#shadow));
        handovers.push(Handover {
            question,
            parts: [from.value.clone(), kind, code!(self.span => #shadow)],
            witness: witness.map(|it| code!(self.span => #it)),
        });
        shadow
    }

    fn add_shadow(&mut self, from: &Reached, arguments: &mut Arguments) -> Name {
        let shadow: Name = match &mut arguments.handovers {
            Some(handovers) => self.hand_over(from, handovers),
            None => self.transfer(from, Transfer::Pass),
        };
        arguments.shadows.push(shadow);
        arguments.given.push(from.kind());
        shadow
    }

    pub(super) fn add_reached(&mut self, from: &Reached, arguments: &mut Arguments) {
        self.add_shadow(from, arguments);
        arguments.kinds.push(from.kind());
        arguments.plain.push(from.value.clone());
        arguments.ruled.push(Argument::Code(from.value.clone()));
    }

    /// Returns its value.
    pub(super) fn add_argument(&mut self, operand: Operand, arguments: &mut Arguments) -> Code {
        let reached: Reached = self.reach(operand, Reach::Shared);
        self.add_reached(&reached, arguments);
        reached.value
    }

    /// Evaluates all but closure literals, which are left for [`Self::add_arguments`].
    pub(super) fn evaluate(&mut self, receiver: Option<&Expr>, exprs: &[Expr]) -> Vec<Operand> {
        self.operands_with(
            Around { borrowed: receiver.and_then(Expr::path).as_ref(), ..Around::default() },
            exprs,
            Use::Value,
            |this, expr, _| match expr.kind {
                Kind::Closure(_) if !this.expected.contains_key(&expr.id) => {
                    Operand::bare(None, expr.span)
                }
                // In one variable, a `None` has the same type in all arms of the call.
                Kind::Constant if matches!(syntax::ungrouped(&expr.source), syn::Expr::Path(_)) => {
                    let constant: Operand = this.expr(expr, Use::Value);
                    this.hold(constant)
                }
                _ => this.expr(expr, Use::Value),
            },
        )
    }

    /// Whether `expr` is a variable that is declared as a `&mut`, or as a reference that leads to one.
    pub(in crate::flatten) fn is_unique_reference(&self, expr: &Expr) -> bool {
        let whole: Option<Path> = expr.path().filter(|path| *path == Path::whole(path.root));
        let variable = whole.map(|path| &self.program.variables[path.root.0]);
        variable.is_some_and(|variable| variable.reference && variable.lending != Lending::No)
    }

    /// A `&mut` that is active reaches a plain callee as a `&`, which is all that most of them want.
    fn offer_read_only(&self, expr: &Expr, arguments: &mut Arguments) {
        if self.is_unique_reference(expr)
            && arguments.usage != Use::Discarded
            && let (Some(value), Some(kind)) =
                (arguments.plain.last_mut(), arguments.kinds.last_mut())
        {
            *value = code!(expr.span => _read_only.lend(&mut *#value));
            *kind = code!(expr.span => rt::shared_kind(#kind));
            arguments.selects = true;
        }
    }

    /// A plain callee may do as it likes with a buffer of constants.
    pub(super) fn offer_unwritten(&self, expr: &Expr, arguments: &mut Arguments) {
        if let Some(kind) = arguments.kinds.last_mut().filter(|_| self.unwritten.contains(&expr.id))
        {
            *kind = code!(expr.span => rt::NIL_KIND);
        }
    }

    /// In an arm that has no rule, nothing would tell a predicate the types of its parameters. So its
    /// copy there takes them from the plain arm's, through a constant that it need not borrow.
    fn type_predicate(&mut self, expr: &Expr, arguments: &mut Arguments) {
        let (Kind::Observer { .. }, syn::Expr::Closure(_), Some(plain), Some(ruled)) =
            (&expr.kind, &expr.source, arguments.plain.last_mut(), arguments.ruled.last_mut())
        else {
            return;
        };
        let Ok(mut closure) = syn::parse2::<syn::ExprClosure>(plain.clone()) else { return };
        let (mut ties, mut bindings): (Code, Code) = Default::default();
        for input in closure.inputs.iter_mut().filter(|input| !matches!(input, syn::Pat::Type(_))) {
            let (witness, value): (Name, Name) = (self.name("witness"), self.name("given"));
            plain!(self, let #witness = &::core::marker::PhantomData;);
            ties.extend(code!(self.span => rt::tie(*#witness, &#value);));
            bindings.extend(code!(self.span => let #input = #value;));
            *input = syn::parse_quote!(#value);
        }
        let syn::ExprClosure { capture, inputs, output, body, .. } = &closure;
        *plain = code!(self.span => #capture |#inputs| #output { if false { rt::UNTAKEN.enter(); #ties } #bindings #body });
        *ruled = Argument::Code(plain.clone());
    }

    pub(super) fn add_arguments(
        &mut self,
        exprs: &[Expr],
        operands: Vec<Operand>,
        beside_plain: bool,
        arguments: &mut Arguments,
    ) {
        for (expr, operand) in exprs.iter().zip(operands) {
            let (Kind::Closure(closure), false) =
                (&expr.kind, self.expected.contains_key(&expr.id))
            else {
                self.add_argument(operand, arguments);
                self.offer_read_only(expr, arguments);
                self.offer_unwritten(expr, arguments);
                if beside_plain {
                    self.type_predicate(expr, arguments);
                }
                continue;
            };
            let wanted: Option<Name> = arguments.handovers.is_some().then(|| self.name("wanted"));
            let inline =
                self.at(expr.span, |this| this.inline_closure(expr, closure, beside_plain, wanted));
            let reached: Reached =
                self.reach(Operand::temporary(inline.shadow, expr.span), Reach::Shared);
            let shadow: Name = self.add_shadow(&reached, arguments);
            wanted
                .into_iter()
                .for_each(|wanted| plain!(self, let #wanted = rt::type_of(&#shadow);));
            arguments.plain.push(inline.plain);
            arguments.ruled.push(Argument::Closure(inline.derivative));
            arguments.kinds.extend(inline.captures);
            arguments.has_closure = true;
        }
    }

    pub(super) fn arguments(
        &mut self,
        exprs: &[Expr],
        beside_plain: bool,
        arguments: &mut Arguments,
    ) {
        let operands: Vec<Operand> = self.evaluate(None, exprs);
        self.add_arguments(exprs, operands, beside_plain, arguments);
    }
}
