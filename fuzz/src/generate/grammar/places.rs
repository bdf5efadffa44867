//! Variables and their parts. A `Part` is a slice with at least one element, a `Grid` or `Points` has
//! at least two, and every other sequence at least three.

use super::{Table, table};

#[rustfmt::skip]
pub const TABLES: &[Table] = &[
    table("Float", &[
        (24, "`variable Float`"),
        // The cursors of a family are in bounds for each of its members.
        (48, "`f = read Family``of Member$f`[`read Cursor$f`]"),
        (6, "`of Long`[`digit`]"),
        (3, "`of Long`[`read Index` % 3]"),
        (1, "`of Long`[noted(`digit`)]"),
        (2, "`of Part`[0]"),
        (4, "`of Point`.x"),
        (4, "`of Point`.y"),
        (4, "`of Point`[`bit`]"),
        (1, "`of Array`[1..][`bit`]"),
        (4, "`of Body`.mass"),
        (2, "`of Body`[`digit`]"),
        (4, "`of Pair`.0"),
        (4, "`of Pair`.1"),
    ]),
    table("Vector", &[(2, "`of NearVector`"), (1, "`of Grid`[`bit`]")]),
    // One that the arguments of its own methods may read.
    table("NearVector", &[(4, "`variable Vector`"), (3, "`of Body`.trail")]),
    table("Point", &[
        (4, "`variable Point`"),
        (2, "`of Body`.at"),
        (3, "`of Points`[`bit`]"),
    ]),
    table("Long", &[(8, "`of Vector`"), (8, "`of Array`"), (6, "`of Slice`"), (1, "`of Data`")]),
    table("Sequence", &[(2, "`of Long`"), (2, "`of Part`")]),
    table("digit", &[(1, "0"), (1, "1"), (1, "2")]),
    table("bit", &[(1, "0"), (1, "1"), (1, "`read Index` % 2")]),
];
