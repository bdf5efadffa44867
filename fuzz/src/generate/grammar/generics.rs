//! Generic functions. The float is always named `T`, and has only what `Float` and `AddAssign` give.

use super::{Table, table};

#[rustfmt::skip]
pub const TABLES: &[Table] = &[
    table("generic_call", &[
        (6, "`function`fn $f<T: `bound`>($a: &[T], mut $b: T, $i: usize) -> T { `let Reals $a``let Index $i``var Real $b`\
             `generic_block` $b * `real` }`end`$f(&`share Long`[..], `float`, `bit`)"),
        (2, "`function`fn $f<T>($a: &mut [T], mut $b: T) -> T where T: `bound` { `var Reals $a``let Index 1``var Real $b`\
             `generic_block` $b * `real` }`end`$f(&mut `borrow Long`[..], `float`)"),
        (2, "`function`fn $f<T: `bound`, const N: usize>(mut $a: [T; N], mut $b: T) -> T { `var Reals $a``let Index N``var Real $b`\
             `generic_block` $b * `real` }`end`$f(`array`, `float`)"),
        (1, "`function`fn $f<T: `bound`>($g: impl Fn(T) -> T, $a: &[T]) -> T { `let Reals $a``let Index 2`let mut $b = $g($a[0]); `var Real $b`\
             `generic_block` $g($b) }`end`$f(|$e: f64| `begin``let Float $e``c = captured``end``freeze $c`$e * $c, &`share Long`[..])"),
        (1, "`function`fn $f<M: Measure>($m: &M, mut $a: f64) -> f64 { `var Float $a``block` $a * $m.measure() }`end`\
             $f(&`point`, `float`)"),
        (1, "`function`fn $f<T: `bound`, I: std::ops::Add<usize, Output = usize> + Copy>($a: &[T], #[no_derivative] $r: I) -> T { \
             let mut $b = T::one(); for $i in 0..2 { `let Index $i``let Real $a[$r + $i]``var Real $b`$b += $a[$r + $i] * `real`; } $b }`end`\
             $f(&`share Long`[..], `any Ring::MAX 1_usize`)"),
    ]),
    table("bound", &[(2, "num_traits::Float + std::ops::AddAssign"), (1, "Scalar + std::ops::AddAssign")]),
    table("Real", &[(2, "`variable Real`"), (1, "`of Reals`[`digit`]"), (1, "`of Reals`[`read Index` % 3]")]),
    table("real", &[(20, "`read Real`"), (1, "T::`any zero one`()"), (2, "T::from(`any 0.5 1.25 weight(\"$n\")`).unwrap()")]).branch(&[85, 35, 10], &[
        (8, "(`real` * `real`)"),
        (4, "(`real` `any + -` `real`)"),
        (1, "(`real` / (`real`.abs() + T::one()))"),
        (3, "`real`.`any sin cos tanh atan`()"),
        (1, "T::sin(`real`)"),
        (1, "`real`.powi(2)"),
        (1, "`real`.`extreme`(`real`)"),
        (1, "`real`.mul_add(`real`, `real`)"),
        (1, "(if `read Real` > `read Real` { `real` } else { -`real` })"),
        (1, "(`real` * T::from(guard(\"$n\").half()).unwrap() * T::from(scale()).unwrap())"),
        (2, "`a = read Reals`$a.iter().fold(T::one(), |$s, &$e| ($s * $e).cos())"),
        (1, "`a = read Reals`$a.iter().zip(&$a[1..]).map(|(&$d, &$e)| $d * $e).fold(T::zero(), |$s, $e| $s + $e)"),
    ]),
    table("generic_block", &[(2, "`generic_statement`"), (1, "`generic_statement` `generic_statement`")]),
    table("generic_statement", &[
        (2, "`write Real` = `real`;"),
        (4, "let $t = `real`; `write Real` += $t;"),
    ]).branch(&[80, 25], &[
        (4, "`a = read Reals`for $i in 0..$a.len() { `let Index $i``alias Real $a[$i]``generic_block` }"),
        (2, "`a = read Reals`for $i in 1..$a.len() { `alias Real $a[$i - 1]``alias Real $a[$i]``generic_block` }"),
        (1, "`a = read Reals`for $i in 0..3 { `let Real $a[Ring::MAX + $i]``generic_block` }"),
        (2, "for &$e in `share Reals`.iter() { `let Real $e``generic_block` }"),
        (2, "for $e in `borrow Reals`.iter_mut() { `var Real *$e``generic_block` }"),
        (1, "`s = write Real`for $i in 0..`trips` { `let Index $i`$s = ($s + `real`).sin(); }"),
        (2, "if `read Real` < `read Real` { `generic_block` } else { note(\"$n\"); }"),
        (2, "let mut $v = `read Reals`.to_vec(); $v.push(`real`); `var Reals $v``generic_block` let $t = $v[1] * $v[3]; `write Real` += $t;"),
    ]),
];
