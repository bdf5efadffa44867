//! Calls of other crates' functions, whose rules the runtime holds.

use super::{Arguments, with_mode};
use crate::emit::{Emitter, code, forward};
use proc_macro2::TokenStream;
use syn::{Ident, PathArguments};

/// Each has a twin for `f32`, whose name ends in `f`.
const LIBM: &str = "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp
    exp10 exp2 expm1 fabs fdim floor fma fmax fmin fmod hypot j0 j1 ldexp lgamma log log10 log1p
    log2 pow remainder rint round scalbn sin sincos sinh sqrt tan tanh tgamma trunc y0 y1";
const GLAM: &str =
    "vec2 vec3 vec3a vec4 quat mat2 mat3 mat3a mat4 dvec2 dvec3 dvec4 dquat dmat2 dmat3 dmat4";

/// Whether a crate that we support has a free function of this name.
pub(super) fn may_have_rule(name: &str) -> bool {
    LIBM.split_whitespace().any(|word| matches!(name.strip_prefix(word), Some("" | "f")))
        || GLAM.split_whitespace().any(|word| word == name)
}

impl Emitter<'_> {
    /// Replaces `companion` if `function` is that very function of the other crate. If its feature
    /// is off, the name falls through to the outer block.
    pub(super) fn choose_foreign(&mut self, name: &Ident) {
        let name = Ident::new(&crate::syntax::name(name), crate::names::generated(name.span()));
        forward!(self,
            let companion = {
                use rt::NoCompanion::__COMPANION as #name;
                let known = { use rt::foreign::functions::*; #name };
                rt::probe_std(&*function, known).choose(known, { use rt::foreign::rules::*; #name }, companion)
            };
        );
    }

    /// The arm of `Owner::function(..)` behind the gate `foreign`.
    pub(super) fn foreign_associated(
        &self,
        rule: &Ident,
        turbofish: &PathArguments,
        Arguments { ruled: values, shadows, .. }: &Arguments,
    ) -> TokenStream {
        let implementor =
            code!(self.span => struct AbsentRule; impl<V, S> NoRule<V, S> for AbsentRule {});
        let stand_in =
            self.stand_in(rule, turbofish, true, (values.len(), values.len()), implementor);
        let turbofish = with_mode(turbofish);
        code!(self.span =>
            #stand_in
            foreign.enter();
            foreign.called(foreign.companion(companion, AbsentRule).#rule #turbofish(tape, foreign.shadows((#(#shadows,)*)), #(#values),*))
        )
    }
}
