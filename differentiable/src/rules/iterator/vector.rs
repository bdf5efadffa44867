//! The methods of `Vec` that take or give an iterator.

use super::collection::{Collection, Filling};
use super::draws::{Draws, Yields};
use crate::engine::{
    Any, Buffer, Cursor, EachValue, Erased, Mirror, Mode, Mut, Nil, Shadow, ShadowOf, Slice, erased,
};
use crate::rules::cells::{Undone, permute, undoable};
use alloc::vec::{Drain, Vec};
use core::ops::{Bound, RangeBounds};
use differentiable_macros::rules;

type Owner<T> = Mut<Buffer<ShadowOf<T>>>;

#[rules]
impl<T: Mirror> VectorIterators<T> for Vec<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn extend<J: IntoIterator, M: Mode, S: Yields<J::IntoIter, E>, E: Shadow>(
        &mut self,
        tape: &M,
        (owner, Any(shadow)): (Owner<T>, Any<S>),
        items: J,
    ) -> ((), (), Erased<(), (Owner<T>, Any<S>)>)
    where
        Vec<T>: Extend<J::Item> + Collection<J::Item, E, Element = T::Shadow>,
    {
        let (len, mut filling) = (self.len(), Filling::<Vec<T>, _, _>::new(tape));
        let mut draws = Draws::all(tape, shadow, items.into_iter());
        self.reserve(draws.size_hint().0);
        for (item, shadow) in &mut draws {
            filling.push(tape, shadow);
            self.extend(Some(item));
        }
        let resize = || owner.cell(tape).with(|buffer| buffer.resize(tape, len, self.len()));
        let (start, growth) = tape.in_hindsight(|| tape.collect(resize));
        let (drawing, filled) = (draws.finish(), filling.write(tape, start.at(len)));
        let back = move |()| {
            growth.run();
            let mut adjoints = filled.adjoints();
            (Mut::zero(), drawing.reverse(|_| adjoints.next()))
        };
        ((), (), erased(tape, back))
    }

    /// The drained cells are rotated past the vector's new end, where the cursor reads them.
    #[track_caller]
    fn drain<'a, R: RangeBounds<usize>, M: Mode>(
        &'a mut self,
        tape: &M,
        (owner, _): (Owner<T>, Nil),
        range: R,
    ) -> Undone<Drain<'a, T>, Cursor<T::Shadow, EachValue>, (Owner<T>, Nil)> {
        let (len, bound) = (self.len(), range.start_bound().cloned());
        let drain = self.drain(range);
        let first = match bound {
            Bound::Included(first) => first,
            Bound::Excluded(before) => before + 1,
            Bound::Unbounded => 0,
        };
        let count = drain.len();
        undoable(tape, || {
            let start = owner.cell(tape).with(|buffer| buffer.resize(tape, len, len - count));
            let tail = Slice::new(start.at(first), len - first, false);
            permute(
                tape,
                tail,
                |cells| cells.rotate_left(count),
                move |cells| cells.rotate_right(count),
            );
            let cursor = Cursor::over(
                tape,
                Slice::new(start.at(len - count), count, false),
                drain.as_slice(),
            );
            (drain, cursor)
        })
    }
}
