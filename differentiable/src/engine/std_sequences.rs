//! The sequences and iterators whose `filter`, `any`, `retain` and so on are std's.

#[diagnostic::on_unimplemented(
    message = "cannot differentiate a predicate of `{Self}` that changes a variable with a derivative",
    note = "write an `if let`, a `match` or a loop"
)]
pub trait StdSequence {}

macro_rules! std_sequences {
    ($($($module:ident)::+ { $($name:ident<$($parameter:tt),*>)* })*) => {$(
        std_sequences!(@each [$($module)::+] $($name<$($parameter),*>)*);
    )*};
    (@each $module:tt $($name:ident<$($parameter:tt),*>)*) => {$(std_sequences!(@one $module $name<$($parameter),*>);)*};
    (@one [$($module:tt)*] $name:ident<$($parameter:tt),*>) => {
        #[diagnostic::do_not_recommend]
        impl<$($parameter),*> StdSequence for $($module)*::$name<$($parameter),*> {}
    };
}
std_sequences! {
    alloc::vec { Vec<T> IntoIter<T> }
    alloc::collections { VecDeque<T> }
    alloc::collections::vec_deque { Iter<'a, T> }
    core::ops { Range<T> RangeFrom<T> RangeInclusive<T> }
    core::slice { Iter<'a, T> IterMut<'a, T> Windows<'a, T> Chunks<'a, T> ChunksExact<'a, T> }
    core::iter {
        Chain<A, B> Cloned<I> Copied<I> Enumerate<I> Filter<I, F> FilterMap<I, F> Fuse<I> Map<I, F> Rev<I> Skip<I>
        StepBy<I> Successors<T, F> Take<I> Zip<A, B>
    }
    super { Flow<'t, P> }
}
#[diagnostic::do_not_recommend]
impl<T, const N: usize> StdSequence for core::array::IntoIter<T, N> {}
#[diagnostic::do_not_recommend]
impl<T: StdSequence> StdSequence for &T {}
#[diagnostic::do_not_recommend]
impl<T: StdSequence> StdSequence for &mut T {}
