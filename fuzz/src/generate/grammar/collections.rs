//! Vectors, arrays and maps: how they are made, grow, shrink and are rearranged.

use super::{Table, table};

#[rustfmt::skip]
pub const TABLES: &[Table] = &[
    table("vector", &[
        (5, "`read Long`.to_vec()"),
        (3, "`read Vector`.clone()"),
        (2, "vec![`float`; 4]"),
        (2, "vec![0.0_f64; `read Long`.len()]"),
        (2, "vec![`float`, `literal`, `float`]"),
        (3, "`share Long`.iter().map(|$a| `let Float *$a``captured` * $a).collect::<Vec<f64>>()"),
        (1, "(0..4_usize).map(|$i| `let Index $i``captured`).collect::<Vec<_>>()"),
        (1, "`chain`.chain(`share Long`.iter().copied()).collect::<Vec<f64>>()"),
        (1, "[`slice`, &`share Long`[..]].concat()"),
        (1, "`share Long`[..2].repeat(2)"),
        (1, "vec![`array`, `array`].into_flattened()"),
    ]).branch(&[15], &[
        (1, "(if `condition` { `vector` } else { `vector` })"),
        (1, "std::mem::replace(&mut `own Vector`, `vector`)"),
        (1, "`function`fn $f($a: &[f64], $b: f64) -> Vec<f64> { `let Slice *$a``let Float $b`\
             let mut $v = `vector`; `var Vector $v``block` $v }`end`$f(&`share Long`, `float`)"),
    ]),
    table("array", &[
        (3, "`read Array`"),
        (4, "[`float`, `float`, `literal`]"),
        (2, "[`float`; 3]"),
        (1, "[0.0_f64; 3]"),
        (2, "`read Array`.map(|$a| `let Float $a``captured` * $a)"),
        (1, "std::array::from_fn::<f64, 3, _>(|$i| `let Index $i``captured`)"),
        (2, "({ let $v: [f64; 3] = std::array::from_fn(|$i| `let Index $i``captured` * `captured`); $v })"),
    ]),
    table("grid", &[
        (2, "vec![`vector`; 3]"),
        (2, "vec![`vector`, `vector`]"),
        (1, "(0..2_usize).map(|$i| `let Index $i``pure``seal``vector`).collect::<Vec<_>>()"),
    ]),
    table("change_of_collection", &[
        (6, "`v = write NearVector``freeze $v`$v.push(`float`);"),
        (2, "`borrow Vector`.push(`float`);"),
        (3, "`v = resize Vector`if $v.len() > 3 { `write Float` = $v.pop().unwrap(); }"),
        (1, "`v = resize Vector`if $v.len() > 3 { $v.remove(`digit`); }"),
        (1, "`v = resize Vector`if $v.len() > 3 { `write Float` = $v.swap_remove(`digit`); }"),
        (1, "`borrow Vector`.insert(`digit`, `float`);"),
        (2, "`resize Vector`.truncate(3);"),
        (2, "`own Vector`.resize(3 + `read Index` % 4, `float`);"),
        (1, "`borrow Vector`.extend_from_slice(&`share Long`[..2]);"),
        (1, "`borrow Vector`.extend(`chain`.take(3));"),
        (1, "`borrow Vector`.append(&mut vec![`float`, `float`]);"),
        (1, "`v = own Vector`let $t = $v.split_off(1); $v.extend($t.into_iter().rev());"),
        (1, "`v = own Vector`let $t: Vec<f64> = $v.drain(..2).collect(); $v.extend_from_slice(&$t);"),
        (1, "`v = own Vector`$v.retain(|$a| *$a > `literal`); while $v.len() < 3 { `seal`$v.push(`float`); }"),
        (3, "`v = own Vector``seal`$v.clear(); for $i in 0..4_usize { `let Index $i`$v.push(`float`); }"),
        (3, "`resize Vector` = `vector`;"),
        (2, "std::mem::swap(&mut `own Vector`, &mut `own Vector`);"),
        (1, "`v = own Vector``seal`let mut $t = std::mem::take(&mut $v); `var Vector $t``statement` $v = $t;"),
        (1, "`v = own Owned``seal`$v = $v.into_iter().map(|$a| `let Float $a``captured` * $a).collect();"),
        (1, "`own Vector`.clone_from(&`share Vector`);"),
        (3, "`write Long`.swap(`digit`, `bit`);"),
        (2, "`slice_mut`.reverse();"),
        (1, "`slice_mut`.rotate_left(1);"),
        (2, "`slice_mut`.fill(`float`);"),
        (1, "`slice_mut`.fill(0.0);"),
        (2, "`borrow Long`[1..3].copy_from_slice(&`share Long`[..2]);"),
        (1, "`write Long`.copy_within(0..2, 1);"),
        (2, "`slice_mut`.sort_by(|$a, $b| $a.total_cmp($b));"),
        (4, "`borrow Grid`.push(`vector`);"),
        (8, "`resize Grid`.swap(0, 1);"),
        (1, "let mut $d = std::collections::VecDeque::new(); $d.push_back(`float`); $d.push_front(`float`); \
             `var Float $d[0], $d[1]``statement` `write Float` *= $d.pop_back().unwrap();"),
        (1, "let mut $h = std::collections::BTreeMap::<usize, f64>::new(); \
             for $i in 0..3_usize { `begin``seal``let Index $i`*$h.entry($i % 2).or_insert(0.5) *= `float`;`end` } \
             `write Float` += $h[&0] * $h[&1];"),
    ]),
];
