//! Names that hide what kind of item they are, and unusual parameters and results.

use super::{Table, table};

#[rustfmt::skip]
pub const TABLES: &[Table] = &[
    table("odd_call", &[
        // A function beside a module of its name.
        (2, "`item`mod $f { use super::*; #[differentiable] pub fn $f(a: f64) -> f64 { `let Float a``formula` } } use $f::`any $f *`;`end`\
             `any $f $f::$f`(`float`)"),
        (1, "`item`mod $f { pub const POWER: i32 = 3; }`end``function`fn $f(a: f64) -> f64 { a.sin().powi($f::POWER) }`end`$f(`float`)"),
        (2, "`function`fn $F(a: f64) -> f64 { `let Float a``formula` }`end``forget Callee``let Callee $F``by_name`"),
        (1, "`t = newtype``function`impl $t { fn New(a: f64) -> Self { Self(a.sin(), a) } fn At(&self, a: f64) -> f64 { `formula_of_self` } }`end`\
             $t::New(`float`).At(`float`)"),
        // A constant would turn a generated `let` of its name into a pattern.
        (2, "`c = any tape value seed shadow pullback result mode item index this``item`mod $m { use super::*; const $c: f64 = 0.75; \
             #[differentiable] pub fn $f(mut $a: f64, $b: &[f64]) -> f64 { `let Part *$b``var Float $a``statement` $a * $c } }`end`\
             $m::$f(`float`, `slice`)"),
        (2, "`item`#[differentiable] fn $z($a: f64, $b: f64, $c: usize, $d: f64, $e: f64, $f: f64, $g: f64, $h: f64, $i: f64, $j: f64, $k: f64, \
             $l: &mut f64, $m: f64, $n: &[f64]) -> f64 { `let Index $c``let Part *$n``let Float $m``var Float *$l``assignment` \
             digest(&[$a, $b, $d, $e, $f, $g, $h, $i, $j, $k, $m, $n[0]]) }`end`\
             $z(`start`, `start`, `bit`, `start`, 0.5, `start`, 1.25, `start`, 0.25, `start`, `start`, `float_mut`, `float`, `slice`)"),
        (2, "`function`fn $f(mut $o: Option<f64>, $a: f64) -> f64 { `let Float $a``var Maybe $o``statement` $a * $o.unwrap_or(`float`) }`end`\
             $f(None, `float`)"),
        (1, "`t = newtype``function`impl $t { fn at(&self, a: Option<f64>, b: Option<&[f64]>) -> f64 { a.unwrap_or(self.0) * b.map_or(self.1, digest) } }`end`\
             $t(`float`, `start`).at(`any None Some(0.5)`, None)"),
    ]),
    table("by_name", &[(2, "`read Callee`(`float`)"), (1, "twice(`read Callee`, `float`)"), (1, "`chain`.map(`read Callee`).sum::<f64>()")]),
    table("with_returning_closure", &[
        (2, "let $g = |$a: f64| move |$b: f64| `isolate``let Float $a, $b``formula``end`; let $f = $g(`float`); \
             `write Float` += $g(`float`)(`float`); `let Function $f``assignment` `block`"),
        (1, "let $g = |mut $a: f64| move |$b: f64| { `isolate``let Float $b``var Float $a``assignment` $a`end` }; let mut $f = $g(`float`); \
             `var Procedure $f``assignment` `write Float` += $f(`float`);"),
        (2, "`s = share Long`let $g = |$a: f64| $s.iter().map(move |$b| `isolate``let Float $a, *$b``formula``end`); \
             for $c in $g(`float`).take(3) { `let Float $c``iteration` }"),
    ]),
];
