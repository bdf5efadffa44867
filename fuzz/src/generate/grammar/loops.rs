//! Loops. Those over indices get the most care, as the transform treats them specially.

use super::{Table, table};

#[rustfmt::skip]
pub const TABLES: &[Table] = &[
    table("index_loop", &[
        (6, "`extent` `counted`"),
        (1, "`extent` `counted` `statement` `counted`"),
        (24, "`counted`"),
        (2, "`a = read Sequence``pin $a`'$l: for $i in 0..$a.len() { \
             `let Family $i``alias Member$i $a``let Cursor$i $i``let Index $i``let Jump break '$l, continue '$l``iteration` }"),
        (1, "`a = share Sequence``b = read Sequence``pin $b`\
             for ($i, $e) in $a.iter().enumerate().take($b.len()) { \
             `let Family $i``alias Member$i $a``alias Member$i $b``let Cursor$i $i``let Float *$e``iteration` }"),
        (4, "`m = read Grid``pin $m`for $i in 0..$m.len() { '$l: for $j in 0..3 { \
             `let Family $j``alias Member$j $m[$i]``alias Member$j $m[0]``let Cursor$j 2 - $j, $j``let Index $i`\
             `let Jump break '$l``iteration` } }"),
        (3, "`m = read Grid``pin $m`for $j in 0..3 { for $i in 1..$m.len() { \
             `alias Float $m[$i - 1][$j]``alias Float $m[$i][$j]``iteration` } }"),
        (4, "`q = read Points``pin $q`for $i in 1..$q.len() { `alias Point $q[$i - 1]``alias Point $q[$i]`\
             `alias Float $q[$i - 1].y``alias Float $q[$i].x``iteration` }"),
    ]),
    // A length, and the family of the sequences that are at least that long.
    table("extent", &[
        (2, "`a = read Sequence``pin $a`let $n = $a.len(); `let Extent $n``let Family $n``alias Member$n $a`"),
        (4, "`a = write Sequence``b = read Sequence``pin $a``pin $b`let $n = $a.len().min($b.len()); \
             `let Extent $n``let Family $n``alias Member$n $b``alias Member$n $a`"),
        (2, "`a = read Long``b = read Long``c = read Long``pin $a``pin $b``pin $c`let $n = 3_usize; \
             `let Extent $n``let Family $n``alias Member$n $a``alias Member$n $b``alias Member$n $c`"),
        // Buffers that move, or are made anew, while a loop runs over them.
        (1, "`a = resize Vector``b = read Long``pin $a``pin $b`let $n = $a.len().min($b.len()); \
             `let Extent $n``let Family $n``alias Member$n $b``alias Member$n $a`\
             `action $a = $a.iter().map(|e| e.sin()).collect();``action $a.push(0.5);``action $a = $b.to_vec();`"),
        (2, "`a = resize Vector``pin $a`let $n = $a.len(); let mut $b = vec![0.5_f64; $n]; \
             `var Vector $b``pin $b``let Extent $n``let Family $n``alias Member$n $b``alias Member$n $a`\
             `action std::mem::swap(&mut $a, &mut $b);``action $a[..$n].copy_from_slice(&$b[..$n]);`"),
        (1, "`a = share Long``b = share Long`let $n = $a.len().min($b.len()); let mut $r = &$a[..]; \
             `let Extent $n``let Family $n``let Member$n *$r``action $r = &$b[..];`"),
    ]).open(),
    table("counted", &[
        (12, "'$l: `counter` { `let Jump break '$l, continue '$l``iteration` }"),
        (2, "`n = read Extent`let $r = $n / 2; let $c = 2; \
             '$l: for $i in 0..$r { for $j in 0..$c { \
             `let Cursor$n $i, $j, $j * $r + $i, $i * $c + $j``let Jump break '$l, continue '$l``iteration` } }"),
        (1, "`n = read Extent`let $c = $n / 2; for $i in 0..2 { let $o = $i * $c; for $j in (0..$c).rev() { \
             `let Cursor$n $j, $j * 2 + $i, $o + $j``iteration` } }"),
        (1, "`n = read Extent`'$l: for $i in 0..$n { `let Cursor$n $i``forget NearJump``statement` for $j in 0..$i { \
             `let Cursor$n $i - $j - 1, $i - $j, $j``let Jump break '$l, continue '$l``iteration` } }"),
        (1, "`n = read Extent`for $i in 0..$n { for $j in $i + 1..$n { `let Cursor$n $i, $j - $i, $j``iteration` } }"),
        (1, "`n = read Extent`let mut $i = 0; '$l: while $i < $n { \
             `forget NearJump``let Jump break '$l``let Cursor$n $n - 1 - $i, $i``block` $i += 1; }"),
        (1, "`n = read Extent`let mut $j = 0; for $i in 0..$n { `let Cursor$n $i, $j``iteration` \
             if `condition` { $j = $i; } }"),
        (1, "`n = read Extent`for mut $i in 0..$n { `let Cursor$n $i``forget NearJump``statement` $i /= 2; `iteration` }"),
        (1, "`n = read Extent`for $i in 1..$n { let $j = $i - 1; `let Cursor$n $i, $j``iteration` }"),
        (2, "for _ in 0..2 { `begin``counter` { `iteration` }`end` `let NearJump break, continue``statement` }"),
    ]),
    table("counter", &[
        (8, "`n = read Extent`for $i in 0..$n `let Index $i``let Cursor$n $i`"),
        (3, "`n = read Extent`for $i in 0..$n `let Index $i``let Cursor$n $i / 2, ($i + 1) % $n, $n - 1 - $i, $i`"),
        (4, "`n = read Extent`for $i in (0..$n).rev() `let Index $i``let Cursor$n $n - $i - 1, $i`"),
        (4, "`n = read Extent`for $i in 0..$n - 1 `let Index $i``let Cursor$n 1 + $i, $i, $i + 1`"),
        (3, "`n = read Extent`for $i in 1..$n `let Index $i``let Cursor$n $n - $i, $i, $i - 1`"),
        (2, "`n = read Extent`for $i in (1..$n).rev() `let Index $i``let Cursor$n $i, $i - 1`"),
        (2, "`n = read Extent`for $i in 1..$n - 1 `let Index $i``let Cursor$n $i, $i - 1, $i + 1`"),
        (1, "`n = read Extent`for $i in 1..=$n `let Index $i``let Cursor$n $n - $i, $i - 1`"),
        (1, "`n = read Extent`for $i in (0..$n).step_by(2) `let Index $i``let Cursor$n $i`"),
        (2, "`n = read Extent`for $i in 0..$n / 2 `let Cursor$n $i, $i + $i, $i + $n / 2, 2 * $i, 2 * $i + 1`"),
        (1, "`n = read Extent`for $i in `read Index`..$n `let Cursor$n $i`"),
        (1, "`n = read Extent`for ($i, $j) in (0..$n).zip((0..$n).rev()) `let Cursor$n $i, $j`"),
        (1, "`n = read Extent`for ($i, $j) in (1..$n).rev().enumerate() `let Cursor$n $i + $j, $i, $j`"),
        (1, "`n = read Extent`for $i in (0..$n).filter(|$j| $j % 3 != 1) `let Cursor$n $i`"),
    ]).open(),
    table("iteration", &[
        (4, "`let NearJump break, continue``block`"),
        (3, "`forget NearJump``assignment` `assignment`"),
        (2, "`let NearJump break, continue``assignment` `step` `absorb`"),
    ]),
    table("other_loop", &[
        (4, "'$l: for $i in 0..3_usize { `let Index $i``let Jump break '$l, continue '$l``iteration` }"),
        (2, "for _ in 0..`read Index` % 3 { `iteration` }"),
        (1, "for _ in 0..bucket(`float`) { `iteration` }"),
        (3, "let mut $i = 0_usize; '$l: while `begin``seal`$i < 3 && `condition``end` { $i += 1; \
             `let Index $i``let Jump break '$l, continue '$l``iteration` }"),
        (2, "let mut $i = 0_usize; '$l: loop { $i += 1; if $i > 3 { break; } \
             `let Index $i``let Jump break '$l, continue '$l``iteration` }"),
        (1, "let mut $v = `vector`; while let Some($a) = $v.pop() { `let Float $a``iteration` }"),
        (4, "'$l: for $a in `any_chain` { `let Float $a``let Jump break '$l, continue '$l``iteration` }"),
        (2, "for $a in `slice` { `let Float *$a``iteration` }"),
        (3, "for $a in `slice_mut` { `var Float *$a``iteration` }"),
        (3, "for ($a, $b) in `slice_mut`.iter_mut().zip(`slice`) { `let Float *$b``var Float *$a``iteration` }"),
        (1, "for ($a, $b) in `chain`.zip(`slice_mut`.iter_mut().rev()) { `let Float $a``var Float *$b``iteration` }"),
        (2, "for ($i, $a) in `slice_mut`.iter_mut().enumerate() { `let Index $i``var Float *$a``iteration` }"),
        (1, "for $c in `slice`.windows(2) { `let Float $c[0], $c[1]``iteration` }"),
        (1, "for $c in `slice`.chunks(2) { `let Part *$c``iteration` }"),
        (1, "for $c in `slice_mut`.chunks_mut(2) { `var Part *$c``iteration` }"),
        (1, "for $c in `slice_mut`.chunks_exact_mut(2) { `var Float $c[0], $c[1]``iteration` }"),
        (4, "for $r in &mut `own Grid` { `var Vector *$r``iteration` }"),
        (3, "for ($r, $a) in `share Grid`.iter().zip(`slice_mut`) { `let Vector *$r``var Float *$a``iteration` }"),
        (4, "for $q in `borrow Points`.iter_mut() { `var Point *$q``iteration` }"),
        (2, "`slice_mut`.iter_mut().for_each(|$a| { `seal``var Float *$a``block` });"),
        (1, "let mut $t = `chain`; while let Some($a) = $t.next() { `let Float $a``iteration` }"),
        (1, "let mut $t = `chain`; for $a in $t.by_ref().take(2) { `let Float $a``begin``iteration``end` } \
             if let Some($a) = $t.next() { `statement` }"),
    ]),
];
