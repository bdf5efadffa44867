//! Calls of the harness's library, of functions written for the occasion, and of closures.

use super::{Table, table};

#[rustfmt::skip]
pub const TABLES: &[Table] = &[
    table("call", &[
        (3, "digest(`slice`)"),
        (3, "dot(`slice`, `slice`)"),
        (2, "`s = read Long`dot(&$s, &$s[1..])"),
        (1, "horner(`slice`, `float`)"),
        (2, "twice(|$a| `let Float $a``captured` * $a, 0.7)"),
        (3, "`share Body`.measure()"),
        (1, "({ let $d: &dyn Measure = if `condition` { &`share Point` } else { &`share Body` }; $d.measure() })"),
    ]).branch(&[50, 30], &[
        (3, "`function`fn $f(mut $a: f64, $b: f64) -> f64 { `let Exit return``let Float $b``var Float $a`\
             `block` `total` }`end`$f(`float`, `float`)"),
        (4, "`function`fn $f($a: &[f64], $b: &[f64], $i: usize) -> f64 { `let Exit return``let Index $i``let Part *$a, *$b`\
             let mut $s = `float`; `var Float $s``block` `total` }`end``c = slice`$f($c, `slice`, `bit`)"),
        (2, "`function`fn $f($a: &mut f64, $b: &f64) -> f64 { `let Exit return``let Float *$b``var Float *$a`\
             `block` `float` }`end`$f(`float_mut`, `float_ref`)"),
        (2, "`function`fn $f(mut $v: Vec<f64>) -> f64 { `let Exit return``var Vector $v``var Owned $v`\
             `block` `total` }`end`$f(`vector`)"),
        (2, "`function`fn $f($a: &mut [f64], $b: f64, $i: usize) -> f64 { `let Index $i``let Float $b``var Part *$a`\
             if $i == 0 { return `float`; } `statement` let $t = `float`; $f($a, $t, $i - 1) * `float` }\
             `end`$f(`slice_mut`, `float`, 2)"),
        (1, "`function`fn $f($g: impl Fn(f64) -> f64, mut $a: f64) -> f64 { `let Function $g``var Float $a`\
             `block` $g($a) }`end`$f(|$e| `begin``let Float $e``b = captured``end``freeze $b`$e * $b, `float`)"),
    ]),
    table("fallible_call", &[
        (2, "`function`fn $f($a: &[f64], mut $b: f64) -> Option<f64> { `let Try ?``let Exit return Some``let Part *$a``var Float $b`\
             `block` Some($b * `maybe`?) }`end`$f(`slice`, `float`)"),
        (2, "`function`fn $f($a: &mut [f64]) -> Option<f64> { `let Try ?``let Jump return None``var Part *$a`\
             `block` `maybe` }`end`$f(`slice_mut`)"),
        (1, "`function`fn $f(mut $a: f64) -> Result<f64, usize> { `let Try .ok_or(1_usize)?``let Exit return Ok``var Float $a`\
             `block` Ok($a * `maybe`.ok_or(2_usize)?) }`end`$f(`float`).ok()"),
    ]),
    table("call_for_effect", &[
        (3, "add_scaled(`slice_mut`, `float`, `slice`);"),
        (1, "stir(`float_mut`, `float`);"),
    ]).branch(&[70, 30], &[
        (4, "`function`fn $f($a: &mut [f64], $b: &[f64]) { `let Jump return``let Part *$b``var Part *$a``block` }\
             `end`$f(`slice_mut`, `slice`);"),
        (3, "`function`fn $f($v: &mut Vec<f64>, $a: f64) { `let Jump return``let Float $a``var Vector *$v``block` }\
             `end`$f(&mut `own Vector`, `float`);"),
        (4, "`function`fn $f($b: &mut Body, $a: &mut f64) { `let Jump return``var Float *$a``var Body *$b``block` }\
             `end`$f(&mut `own Body`, `float_mut`);"),
        (1, "`function`fn $f(mut $v: Vec<f64>, $a: f64) -> Vec<f64> { `let Float $a``var Vector $v``block` $v }\
             `end``w = own Owned``seal`$w = $f($w, `float`);"),
        (1, "`function`fn $f($a: &mut [f64]) -> &mut f64 { `var Part *$a``statement` `float_mut` }\
             `end`*$f(`slice_mut`) *= 1.5;"),
    ]),
    table("with_closure", &[
        (3, "`begin``let Float $a``b = captured``end``freeze $b`let $f = |$a: f64| $a * $b; \
             `let Function $f``assignment` `block`"),
        (4, "`s = borrow Float``begin``pure``seal``let Float $a``var Float $s``b = block``c = float``end``freeze $b $c`\
             let mut $f = |$a: f64| { $b $c }; `var Procedure $f``assignment` `block` $f(0.5);"),
        (3, "`begin``let Float $a``b = captured``end``freeze $b`let $f = |$a: f64| $a * $b; \
             for $i in 0..2_usize { `let Index $i``let Function $f``write Float` += $f(`float`) * `slice`.iter().copied().map($f).sum::<f64>(); }"),
        (2, "`s = borrow Float`let mut $f = |$a: f64| $s = ($s * $a).cos(); for $i in 0..2_usize { `let Index $i`$f(`float`); }"),
        (2, "`v = borrow NearVector`let mut $f = |$a: f64| { $v.push($a * $v[0]); $v[1] }; `var Procedure $f``block` $f(0.5);"),
        (2, "let mut $s = `float`; let $f = move |$a: f64| `isolate``let Float $s, $a``float` * $s`end`; \
             `var Float $s``let Function $f``statement` `assignment` `absorb`"),
        (2, "let mut $s = `float`; let mut $f = move |$a: f64| { `isolate``let Float $a``var Float $s``statement` $s`end` }; \
             `var Procedure $f``assignment` `block`"),
        (1, "let $f = |$r: &mut f64, $a: f64| { `isolate``let Float $a``var Float *$r``block``end` }; $f(`float_mut`, `float`);"),
        (1, "`s = borrow Float`let $t = twice(|$a| { $s *= $a; $s + $a }, `float`); $s += $t;"),
        (1, "let $s = `float`; let $f: Box<dyn Fn(f64) -> f64> = if `condition` { Box::new(move |$a| $a * $s) } \
             else { Box::new(|$a: f64| $a.sin()) }; `let Function $f``assignment` `block`"),
    ]),
];
