//! The shapes that the transform optimises: stencils, cheap arithmetic that it recomputes,
//! iterations that change nothing, updates that it puts off, long blocks whose records it packs, and
//! large temporaries whose cells it reuses.

use super::{Table, table};

#[rustfmt::skip]
pub const TABLES: &[Table] = &[
    table("kernel", &[
        (4, "`a = read Long``pin $a`for $i in 1..$a.len() - 1 { `let Index $i`\
             `let Tap $a[$i - 1], $a[$i], $a[$i + 1]``kernel_body` }"),
        (4, "`b = write Long``a = read Long``pin $a``pin $b`let $n = $a.len().min($b.len()); for $i in `interior` $n - 1 { \
             `let Tap $b[$i], $a[$i - 1], $a[$i], $a[$i + 1]`$b[$i] `op` `stencil`; `alias Float $b[$i - 1]``afterwards` }"),
        (1, "`a = read Long``pin $a`for $i in (2..$a.len()).rev() { `let Tap $a[$i - 2], $a[$i - 1], $a[$i]``kernel_body` }"),
        (4, "`b = write Array``a = read Long``pin $a`for $i in 0..2 { for $j in 0..3 { \
             $b[$j] `op` $a[$i] * $b[($i + $j) % 3] - $a[$j]; `write Float` += $b[$i] * $b[$j]; } }"),
        (1, "`a = read Long``pin $a`for $j in 0..2 { for $i in 0..$a.len() - 2 { \
             `let Tap $a[$j], $a[$i + $j], $a[$i + $j + 1], $a[$i + 1], $a[$i]``kernel_body` } }"),
        (3, "`m = read Grid``pin $m`for $i in 1..$m.len() { for $j in 1..3 { \
             `let Tap $m[$i - 1][$j - 1], $m[$i - 1][$j], $m[$i][$j - 1], $m[$i][$j]``kernel_body` } }"),
        (3, "`q = read Points``pin $q`for $i in 1..$q.len() { `let Tap $q[$i - 1].y, $q[$i - 1].x, $q[$i].x``kernel_body` }"),
        (2, "for $c in `slice`.windows(3)`stride` { `let Tap $c[0], $c[1], $c[2]``kernel_body` }"),
        (2, "for ($o, $c) in `slice_mut`.iter_mut().zip(`slice`.windows(3)`stride`) { \
             `let Tap *$o, $c[0], $c[1], $c[2]`*$o `op` `stencil`; `afterwards` }"),
        (1, "for $c in `slice`.chunks_exact(2)`stride` { `let Tap $c[0], $c[1]``kernel_body` }"),
        (1, "`write Float` += `slice`.windows(2)`stride`.map(|$c| `let Tap $c[0], $c[1]``stencil`).sum::<f64>();"),
        (1, "`write Float` += `slice`.iter()`stride`.fold(`float`, |$m: f64, $a| `let Tap *$a`$m.`extreme`(`stencil`));"),
        (2, "for ($a, $b) in `slice_mut`.iter_mut()`stride`.zip(`slice`) { `let Tap *$a, *$b``var Float *$a``kernel_body` }"),
        (4, "for $r in `borrow Grid`.iter_mut()`stride` { `let Tap $r[0], $r[1], $r[2]``var Float $r[1], $r[2]``kernel_body` }"),
        (4, "for $q in `borrow Points`.iter_mut()`stride` { `let Tap $q.x, $q.y``var Float $q.x, $q.y``kernel_body` }"),
        (8, "`a = read Long``pin $a`for $i in `rounds` { let $t = `literal` * $i as f64 + $a[1]; `let Tap $t, $a[0], $a[2]``updates` }"),
        (6, "`q = write Points``a = read Long``pin $a``pin $q`for $i in 0..2 { for $j in 0..2 { `let Tap $a[$i], $a[$j], $a[$j + 1]`\
             let $p = Point { x: `polynomial`, y: `polynomial` }; $q[$i] += $p * `polynomial`; $q[$j].x *= $p.cross($p * 0.5 + $p) + `polynomial`; } }"),
        (4, "`b = write Long``a = read Long``pin $a``pin $b`for $i in 0..3 { `let Tap $a[$i], $a[1]`\
             let $t = `polynomial`; `let Tap $t`$b[`digit`] `op` $t; $b[$i] `op` $t; `updates` }"),
    ]),
    table("rounds", &[(2, "0..3_usize"), (1, "0..16_usize"), (1, "(0..35_usize).rev()")]),
    table("updates", &[
        (4, "`write Float` += `polynomial`;"),
        (2, "let $t = `polynomial`; `let Tap $t``write Float` -= $t; `write Float` `op` `polynomial`; `write Float` += $t;"),
        (2, "`write Point` += Point { x: `polynomial`, y: `read Tap` } * `read Tap`;"),
        (1, "`m = write Float`$m = $m - Point { x: `read Tap`, y: 0.5 }.cross(Point { x: `polynomial`, y: `read Tap` });"),
    ]),
    table("polynomial", &[
        (2, "(0.1 * `read Tap` * `read Tap` * (`read Tap` - `read Tap` * `read Tap`))"),
        (1, "(`read Tap` * `read Tap` / (`read Tap`.powi(2) + 1.5).sqrt())"),
    ]),
    table("interior", &[(4, "1.."), (1, "2.."), (1, "1 + `read Index` % 3..")]),
    table("stride", &[(8, ""), (1, ".rev()"), (1, ".skip(1)"), (1, ".step_by(2)"), (1, ".take(2)")]),
    table("op", &[(3, "="), (3, "+="), (1, "-="), (1, "*=")]),
    table("kernel_body", &[
        (4, "`write Float` `op` `stencil`; `afterwards`"),
        (2, "let $t = `stencil`; `let Tap $t``afterwards` `write Float` += `stencil`;"),
        (1, "let ($a, $b) = (`read Tap` - `read Tap`, `stencil`); `let Tap $a, $b``write Float` += $a * $b; `afterwards`"),
        (1, "let mut $t = `read Tap`; `let Tap $t``write Float` += `stencil`; $t *= `read Tap`; `write Float` += `stencil`;"),
        (1, "if `condition` { `write Float` += `stencil`; } `write Float` += `stencil`;"),
        (2, "let $t = `stencil`; `let Tap $t`if $t > `read Tap` { `write Float` `op` `stencil`; `afterwards` }"),
        (1, "if `stencil` < `read Tap` { continue; } `write Float` `op` `stencil`; `afterwards`"),
        (2, "`m = write Float`$m = $m.`extreme`(`stencil`); `afterwards`"),
        (1, "`m = write Float`$m = $m.`extreme`(`read Tap`);"),
        (1, "`m = write Float`let $t = `read Tap`; $m = $t.`extreme`($m);"),
        (1, "`m = write Float``a = share Long`let $t = dot(&$a[1..], &$a[..]); `let Tap $t`if $t < $m { $m = $t; `afterwards` }"),
        (1, "`m = write Float``a = share Long`let $t = `read Tap`; $m = horner(&$a[..], $t).`extreme`($m);"),
        (1, "`m = write Float`$m = (`float` * `term`).`extreme`($m);"),
    ]),
    table("extreme", &[(1, "min"), (1, "max")]),
    table("afterwards", &[
        (4, ""),
        (2, "`write Float` `op` `stencil`;"),
        (2, "`let NearJump break, continue``statement`"),
    ]),
    table("stencil", &[
        (3, "(`term` * `term`)"),
        (2, "(`term` * `term` + `term`)"),
        (2, "(`term` + `term` * (`read Tap` - 2.0 * `read Tap` + `read Tap`))"),
    ]),
    table("term", &[(8, "`read Tap`"), (3, "`read Float`")]).branch(&[30, 15], &[
        (3, "(`term` - `term`)"),
        (2, "(`term` * `term`)"),
        (2, "(`literal` * `term`)"),
        (1, "(`term` + DATA[1])"),
        (1, "(`term` / 1.5)"),
        (1, "`term`.sin()"),
        (1, "`term`.tanh()"),
        (1, "`term`.cos().exp()"),
        (1, "(1.5 + `term`.sin()).sqrt()"),
    ]),
    table("long_block", &[(1, "`brief` `brief` `brief` `brief` `step` `brief` `brief` `brief` `brief` `brief` `absorb`")]),
    table("brief", &[
        (4, "`write Float` += `read Float`;"),
        (4, "`write Float` *= `read Float`;"),
        (3, "let $t = `read Float` * `read Float`; `let Float $t`"),
        (1, "if `condition` { `jump` }"),
    ]).open(),
    // Both lengths are enough to be reused, and one run of cells fits only its like.
    table("large", &[
        (3, "vec![`float`; 40]"),
        (1, "vec![0.0_f64; 40]"),
        (1, "vec![`float`; 33]"),
        (3, "`s = read Long`(0..40_usize).map(|$i| $s[$i % 3] * `captured`).collect::<Vec<f64>>()"),
        (2, "`s = read Long`(0..40_usize).map(|$i| digest(&vec![$s[$i % 3]; 40])).collect::<Vec<f64>>()"),
        (1, "`s = read Long`(0..40_usize).map(|$i| (digest(&vec![$s[$i % 3]; 40]), $i)).unzip::<f64, usize, Vec<f64>, Vec<usize>>().0"),
        (1, "`s = read Long`{ let mut $v: Vec<f64> = Vec::new(); $v.extend((0..40_usize).map(|$i| digest(&vec![$s[$i % 3]; 40]))); $v }"),
        (1, "`read Long`.iter().copied().cycle().take(40).collect::<Vec<f64>>()"),
        (6, "`read Large`.to_vec()"),
        (6, "`read Large`.iter().map(|$a| $a.sin()).collect::<Vec<f64>>()"),
    ]),
    table("temporaries", &[
        (3, "for _ in 0..3 { `let NearJump break, continue``with_large` }"),
        (1, "{ `with_large` } { `with_large` }"),
        (2, "let mut $v = `large`; `var Vector $v``var Large $v`\
             for _ in 0..3 { `let NearJump break, continue``with_large` } `absorb`"),
        (1, "for _ in 0..2 { `write Float` += dot(&`large`, &`large`).sin(); }"),
        (1, "for _ in 0..2 { `write Float` *= { let $v = `large`; `let Vector $v``let Large $v`$v[32] * `float` }; }"),
    ]),
    table("with_large", &[
        (6, "let mut $v = `large`; `var Vector $v``var Large $v``block` `write Float` += (digest(&$v) * $v[1]).sin();"),
        (1, "`w = resize Vector`let mut $v = `large`; $v[1] *= `float`; std::mem::swap(&mut $v, &mut $w); `write Float` += $v[2];"),
        (1, "`w = resize Vector`let mut $v = `large`; $v[1] *= `float`; if `condition` { $w = $v; }"),
    ]).branch(&[20], &[(1, "let $v = `large`; `let Large $v``let Vector $v`{ `with_large` } `write Float` *= $v[32];")]),
];
