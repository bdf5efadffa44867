//! What the bounds `V: Index<usize>` and `V: IndexMut<usize>` do if `V` is a sequence of std's.

use super::slice::SliceRules;
use crate::engine::{
    Erased, IndexMutRule, IndexRule, Maybe, Mirror, Mode, Mut, Pullback, Ref, Shadow, Slice,
    erased, pass, reflowed, root, route::Called,
};
use alloc::vec::Vec;

macro_rules! index {
    ([$($generics:tt)*] $sequence:ty) => {
        index!([$($generics)*] $sequence, IndexRule, Ref, __rule2_get,);
        index!([$($generics)*] $sequence, IndexMutRule, Mut, __rule2_get_mut, mut);
    };
    ([$($generics:tt)*] $sequence:ty, $rule:ident, $pointer:ident, $get:ident, $($mut:tt)?) => {
        impl<T: Mirror, $($generics)*> $rule<usize> for $sequence {
            type Route = Called;
            #[inline]
            fn index_rule(&$($mut)? self, tape: &impl Mode, mut this: $pointer<Self::Shadow>, index: usize)
                -> (&$($mut)? T, ($pointer<T::Shadow>, Erased<$pointer<T::Shadow>, $pointer<Self::Shadow>>))
            {
                let (cells, record): ($pointer<Slice<T::Shadow>>, _) = pass(tape, root(&mut this));
                let (_, Maybe(shadow), pullback) = self[..].$get(tape, (cells, Shadow::zero()), index);
                let back = move |seed| reflowed(record, pullback.run(Maybe(seed)).0);
                (&$($mut)? self[index], (shadow, erased(tape, back)))
            }
        }
    };
}
index!([][T]);
index!([] Vec<T>);
index!([const N: usize] [T; N]);
