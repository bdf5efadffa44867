//! Loops, sequences and recursions that are long enough for every shortcut of the runtime.

use super::{Table, table};

#[rustfmt::skip]
pub const TABLES: &[Table] = &[
    table("trips", &[(1, "`any 33_usize 130_usize 700_usize 2500_usize`")]),
    table("long_loop", &[
        (4, "`a = share Long``forget Tap`let mut $s: f64 = 0.0; for $i in 0..`trips` { let $t = ($i as f64).sin(); \
             `let Tap $t, $a[$i % 3], $a[0]`$s += `long_term`; } `write Float` += ($s * 0.001).sin();"),
        (2, "`a = share Long``forget Tap`let $s: f64 = (0..`trips`).map(|$i| { `begin``pure``let Tap $a[$i % 3], DATA[$i % 6]``long_term``end` }).sum(); \
             `write Float` += $s * 0.001;"),
        (2, "`a = read Long``pin $a``forget Tap``s = write Float`for $i in 0..`trips` { `let Tap $a[$i % 3], DATA[$i % 6]`$s = ($s + 0.01 * `long_term`).sin(); }"),
        (3, "`a = read Long``forget Tap`let $v: Vec<f64> = (0..`any 140_usize 300_usize`).map(|$i| $a[$i % 3] * DATA[$i % 6]).collect(); \
             let mut $u = vec![0.5_f64; $v.len()]; for $i in 1..$v.len() - 1 { `let Tap $v[$i - 1], $v[$i], $v[$i + 1]`$u[$i] `op` `long_term`; } \
             `write Float` += digest(&$u[`any 0..3 60..70 130.. ..`]).sin();"),
        (1, "`function`fn $f($a: f64, $b: f64, depth: usize) -> f64 { if depth == 0 { return `let Float $a, $b``let Tap $a, $b``long_term`; } \
             0.5 * ($f($a.sin(), $b, depth - 1) + $f($b, $a.cos(), depth - 1)) }`end``write Float` += $f(`float`, `float`, 10);"),
    ]),
    table("long_term", &[(3, "`stencil`"), (2, "`polynomial`"), (1, "`stencil` * weight(\"$n\")")]),
];
