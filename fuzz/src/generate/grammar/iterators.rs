//! Chains of adaptors, both those that become loops and those that do not. Each yields floats.

use super::{Table, table};

#[rustfmt::skip]
pub const TABLES: &[Table] = &[
    table("chain", &[
        (6, "`slice`.iter().copied()"),
        (1, "`slice`.iter().rev().cloned()"),
        (4, "`slice`.iter().map(|$a| `begin``let Float *$a``b = captured``end``freeze $b`$a * $b)"),
        (5, "`slice`.iter().zip(`slice`).map(|($a, $b)| $a * $b)"),
        (1, "`slice`.iter().zip(`slice`.iter().skip(1)).map(|(&$a, &$b)| $a * $b.sin())"),
        (2, "`slice`.windows(2).map(|$c| $c[0] * $c[1])"),
        (1, "`slice`.chunks(2).map(digest)"),
        (2, "(0..3_usize).map(|$i| `begin``let Index $i``b = captured``end``freeze $b`$b)"),
        (8, "`n = read Extent`(0..$n).map(|$i| `begin``let Cursor$n $n - 1 - $i, $i``b = captured``end``freeze $b`$b)"),
        (1, "`vector`.into_iter()"),
        (1, "`array`.into_iter()"),
        (5, "`share Grid`.iter().flatten().copied()"),
        (5, "`share Grid`.iter().flat_map(|$r| $r.iter().map(|$a| $a * $a))"),
        (8, "`share Points`.iter().map(|$q| $q.x * $q.y)"),
        (1, "std::iter::repeat_n(`float`, 2)"),
        (1, "std::iter::successors(Some(`float`), |$a| Some($a.cos())).take(3)"),
    ]).branch(&[55, 35, 20], &[
        (6, "`chain`.map(|$a| `begin``let Float $a``b = captured``end``freeze $b`$a * $b)"),
        (12, "`logged_chain`"),
        (1, "`chain`.map(f64::sin)"),
        (1, "`chain`.map(|$a| { if $a < 0.0 { return `captured`; } $a * $a })"),
        (3, "`chain`.filter(|$a| *$a > `captured`)"),
        (1, "`chain`.filter_map(|$a| ($a > 0.0).then_some($a * $a))"),
        (3, "`chain`.zip(`chain`).map(|($a, $b)| $a * $b)"),
        (2, "`chain`.enumerate().map(|($i, $a)| $a * (1.0 + $i as f64))"),
        (2, "`chain`.skip(1)"),
        (2, "`chain`.take(1 + `bit`)"),
        (1, "`chain`.step_by(2)"),
        (2, "`chain`.chain(`chain`)"),
        (1, "`chain`.take_while(|$a| *$a < 1.0)"),
        (1, "`chain`.skip_while(|$a| *$a < 0.0)"),
        (1, "`chain`.flat_map(|$a| [$a, $a * $a])"),
        (2, "`chain`.scan(`float`, |$s, $a| { *$s = (*$s * $a).cos(); Some(*$s) })"),
        (1, "`chain`.collect::<Vec<_>>().into_iter().rev()"),
    ]).open(),
    // Before a `zip`, such a closure is refused.
    table("any_chain", &[
        (6, "`chain`"),
        (1, "`s = borrow Float``chain`.map(|$a| { $s = ($s * $a).cos(); $s + $a })`shortened`"),
    ]).open(),
    table("shortened", &[(3, ""), (1, ".take(2)"), (1, ".skip(1)"), (1, ".step_by(2)"), (1, ".filter(|$a| *$a > 0.5)")]),
    table("reduction", &[
        (8, "`any_chain`.sum::<f64>()"),
        (2, "`slice`.iter().sum::<f64>()"),
        (2, "`chain`.product::<f64>()"),
        (4, "`any_chain`.fold(`float`, |$s, $a| `let Float $s, $a`($s * `captured` + $a).sin())"),
        (1, "`chain`.fold(-1.0, f64::max)"),
        (1, "`chain`.fold((0.0_f64, 1.0_f64), |($s, $t), $a| ($s + $a * $t, $a)).0"),
        (2, "`search`.unwrap_or(0.5)"),
        (1, "({ let ($u, $v): (Vec<f64>, Vec<f64>) = `chain`.partition(|$a| *$a > 0.0); digest(&$u) * digest(&$v) })"),
        (1, "({ let ($u, $v): (Vec<f64>, Vec<f64>) = `chain`.map(|$a| ($a, $a * $a)).unzip(); dot(&$u, &$v) })"),
    ]),
    table("search", &[
        (1, "`any_chain`.last()"),
        (1, "`any_chain`.nth(`bit`)"),
        (1, "`any_chain`.find(|$a| *$a > 0.0)"),
        (1, "`chain`.reduce(|$a, $b| $a * $b.cos())"),
        (1, "`chain`.min_by(|$a, $b| $a.total_cmp($b))"),
    ]),
];
