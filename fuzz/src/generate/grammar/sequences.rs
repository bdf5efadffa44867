//! The less common methods of slices, `Vec` and `VecDeque`.
//!
//! A `Stack` is a vector and a `Deque` a queue, of any length, and both are a `List`. A `Twin` is the
//! suffix that tells a method from its mutable twin.

use super::{Table, table};

#[rustfmt::skip]
pub const TABLES: &[Table] = &[
    table("shared", &[(1, "`forget Twin``let Twin `")]).open(),
    table("mutable", &[(1, "`forget Twin``let Twin _mut`")]).open(),
    // The scope of a closure that is written as an argument. It may change one float that it captures.
    table("closed", &[(1, "`pure``seal`"), (2, "`s = borrow Float``pure``seal``var Float $s`")]).open(),
    table("key_of_float", &[(2, "|$a| bucket(*$a)"), (1, "|$a| noted(bucket(*$a))"), (1, "|$a| *$a > `captured`")]).open(),
    table("predicate", &[(2, "|$a| *$a > `captured`"), (1, "|$a| *$a < weight(\"$n\")")]).open(),

    // A call that borrows some of three or more elements, and never none.
    table("piece", &[
        (2, "`any split_first split_last``read Twin`().unwrap().1"),
        (1, "split_at`read Twin`_checked(2).unwrap().`any 0 1`"),
        (1, "`any first_chunk last_chunk``read Twin`::<2>().unwrap().as`read Twin`_slice()"),
        (1, "split_first_chunk`read Twin`::<2>().unwrap().1"),
        (1, "split_last_chunk`read Twin`::<1>().unwrap().0"),
        (1, "as_chunks`read Twin`::<2>().0.as_flattened`read Twin`()"),
        (1, "as_rchunks`read Twin`::<2>().1.as_flattened`read Twin`()"),
        (3, "`full_pieces`.`any next next_back last`().unwrap()"),
    ]).open(),
    table("full_pieces", &[
        (3, "`any rchunks rchunks_exact chunks_exact``read Twin`(2)"),
        (1, "chunk_by`read Twin`(|$a, $b| $a < $b)"),
        (1, "split_inclusive`read Twin`(`predicate`)"),
    ]).open(),
    table("pieces", &[
        (3, "`full_pieces`"),
        (1, "`any split rsplit``read Twin`(`predicate`)"),
        (1, "`any splitn rsplitn``read Twin`(2, `predicate`)"),
    ]).open(),
    table("rearrangement", &[
        (3, "`slice_mut`.`any sort_unstable_by_key sort_unstable_by_key sort_by_key sort_by_cached_key`(`key_of_float`);"),
        (1, "`slice_mut`.sort_unstable_by(|$a, $b| $b.total_cmp($a));"),
        (2, "let ($a, $m, $b) = `borrow Long`.select_nth_unstable_by_key(1, `key_of_float`); `var Part *$a, *$b``var Float *$m``statement`"),
        // The library sorts other elements than floats in another way.
        (2, "let mut $v: Vec<(f64, usize)> = `chain`.map(|$a| ($a, bucket($a))).collect(); $v.sort_unstable_by_key(|$a| $a.1); \
             `write Float` += $v.iter().fold(0.5, |$s: f64, $a| ($s + $a.0).sin());"),
        (1, "`slice_mut`.rotate_right(1);"),
        (1, "`slice_mut`.fill_with(|| `closed``float`);"),
        (1, "let mut $v = `vector`; `write Long`[..2].`any swap_with_slice clone_from_slice`(&mut $v[1..3]); `let Stack $v``absorb`"),
        (1, "let [$a, $b] = `borrow Long`.get_disjoint_mut([2, `bit`]).unwrap(); `var Float *$a, *$b``block`"),
        (1, "let [$a, _, $b] = `borrow Array`.each_mut(); `var Float *$a, *$b``block`"),
        (3, "for $r in `borrow Long`.`mutable``pieces` { if !$r.is_empty() { `var Part *$r``iteration` } }"),
    ]),

    table("container", &[
        (2, "let mut $v = `vector`; `var Stack $v``var List $v`"),
        (1, "let mut $v = std::collections::VecDeque::from(`vector`); `var Deque $v``var List $v`"),
        // It wraps around the end of its buffer.
        (1, "let mut $v: std::collections::VecDeque<f64> = `chain`.collect(); $v.push_front(`float`); `var Deque $v``var List $v`"),
        (3, "`map`"),
    ]).open(),
    table("with_container", &[
        (2, "`container` `use_of_container` `use_of_container` `absorb`"),
        (1, "`container` `use_of_container` `statement` `absorb`"),
        (1, "`container` `begin``repeat` { `forget NearJump``use_of_container` `use_of_container` }`end` `absorb`"),
    ]),
    table("use_of_container", &[
        (5, "`change_of_list`"),
        (5, "`change_of_map`"),
        (3, "let $o = `from_container`; `write Float` += $o.unwrap_or(0.5);"),
        (2, "let $r = `in_container`; `var Float *$r``assignment`"),
        (1, "let $t = `over_container`.fold(0.5, |$s: f64, $a| ($s + $a).sin()); `write Float` *= $t;"),
    ]),
    table("change_of_list", &[
        (2, "`own List`.retain_mut(|$a| { `closed``var Float *$a``assignment` `condition` });"),
        (1, "`own List`.resize_with(`any 2 5`, || `closed``float`);"),
        (1, "`own List`.extend(`iterable`);"),
        (1, "`v = own List`let mut $t = $v.split_off($v.len() / 2); $t.append(&mut $v); $v = $t;"),
        (1, "`resize List`.`any truncate(2) shrink_to_fit() reserve(9) clear()`;"),
        (1, "for $r in `borrow List`.iter_mut().rev() { `var Float *$r``iteration` }"),
        (3, "`own Stack`.dedup_by(|$a, $b| { `closed``var Float *$a, *$b``assignment` `condition` });"),
        (1, "`own Stack`.dedup_by_key(`key_of_float`);"),
        (1, "`v = own Stack`$v.extend_from_within(..$v.len().min(2)); $v.dedup();"),
        (2, "`borrow Deque`.`any push_front push_back`(`float`);"),
        (2, "`v = write Deque`$v.`any rotate_left rotate_right`($v.len() / 2);"),
        (1, "`write Deque`.make_contiguous().`any reverse() sort_by(f64::total_cmp)`;"),
        (2, "let ($a, $b) = `borrow Deque`.as_mut_slices(); add_scaled($a, `float`, $b); $b.reverse();"),
        (1, "`v = borrow Deque`for $r in $v.range_mut($v.len() / 2..) { `var Float *$r``iteration` }"),
    ]),
    // An `Option` of a float, a `&mut` to one, and a chain of them.
    table("from_container", &[
        (2, "`own Stack`.pop_if(|$a| { `closed``var Float *$a``assignment` `condition` })"),
        (2, "`resize Deque`.`any pop_front() pop_back() remove(1) swap_remove_back(0) swap_remove_front(2)`"),
        (1, "`own Deque`.`any pop_front_if pop_back_if`(`predicate`)"),
        (1, "`read Deque`.`any front() back() get(1)`.copied()"),
        (4, "`from_map`"),
    ]),
    table("in_container", &[
        (1, "`own Stack`.push_mut(`float`)"),
        (1, "`own Deque`.`any push_front_mut push_back_mut`(`float`)"),
        (1, "`own List`.insert_mut(0, `float`)"),
        (3, "`in_map`"),
    ]).open(),
    table("over_container", &[
        (1, "`share List`.iter().copied()"),
        (2, "`v = own List`$v.drain($v.len() / 2..)"),
        (1, "`read List`.clone().into_iter().rev()"),
        (4, "`over_map`"),
    ]).open(),
];
