//! Maps that are collected or extended from pairs.

use super::table::{Fingerprint, Table, fingerprint};
use crate::engine::{
    Any, Constant, Inert, Live, Mirror, Mode, Mut, No, Shadow, Slice, Tape, erased, recast,
};
use crate::rules::cells::Outcome;
use crate::rules::iterator::collect::Halves;
use crate::rules::iterator::collection::{Collection, Filling};
use crate::rules::iterator::draws::{Draws, Yields};
use crate::rules::lift::Lift;
use alloc::collections::BTreeMap;
use core::{hash::Hash, mem::offset_of};

/// What the shadow of a pair keeps of its key. It counts as a pointer, to be kept on the way forward.
#[derive(Clone, Copy)]
pub struct Key(Fingerprint);

impl Shadow for Key {
    type Small = No;
    type Floats = No;
    type Real = No;
    const POINTERS: bool = true;
    fn zero() -> Self {
        Self(0)
    }
}

/// The shadow of a value that goes into a map as a `V`. The type of a constant needs none of its own.
pub trait Stored<V>: Shadow {
    type Shadow: Lift;
}
impl<V: Mirror, S: Live> Stored<V> for S {
    type Shadow = V::Shadow;
}
impl<V, Why: Copy + 'static> Stored<V> for Constant<Why> {
    type Shadow = Self;
}

type Value<E, V> = <<E as Halves>::Second as Stored<V>>::Shadow;

/// Makes the cell in each pair that of its key. Of equal keys the last wins.
fn adopt<S: Shadow>(tape: &Tape, mut table: Table<S>, pairs: Slice<(Key, S)>) -> Table<S> {
    let cells = (0..pairs.count()).map(|i| pairs.start().at(i));
    // A `None` or an error has no key.
    for pair in cells.filter(|pair| pair.get().0.0 != 0) {
        table.adopt(tape, pair.get().0.0, pair.part(offset_of!((Key, S), 1)));
    }
    table
}

macro_rules! collections {
    ($map:ty $(, $hasher:ident)?) => {
        impl<K: Hash, V, E: Halves<First: Inert, Second: Stored<V>> $(, $hasher)?> Collection<(K, V), E> for $map {
            type Element = (Key, Value<E, V>);
            type Shadow = <Value<E, V> as Lift>::Lifted<Table<Value<E, V>>>;
            type Kept = ();
            fn enter((key, _): &(K, V), item: E) -> (Self::Element, ()) {
                ((Key(fingerprint(key)), recast(item.split().1)), ())
            }
            fn leave((): (), (_, adjoint): Self::Element) -> E {
                E::join(Shadow::zero(), recast(adjoint))
            }
            fn holding(tape: &Tape, pairs: Slice<Self::Element>) -> Self::Shadow {
                <Value<E, V>>::lift(|| adopt(tape, Table::zero(), pairs))
            }
            fn confirm(&self, shadow: Self::Shadow) {
                <Value<E, V>>::lower::<Table<Value<E, V>>>(shadow).confirm(self.len());
            }
        }
    };
}
collections!(BTreeMap<K, V>);
#[cfg(feature = "std")]
collections!(std::collections::HashMap<K, V, H>, H);

pub type Extending<V, S> = (Mut<Table<<V as Mirror>::Shadow>>, Any<S>);

/// The outcome of `extend`. `insert` does it, and gives the map's new length.
pub fn extend<
    K: Hash,
    V: Mirror,
    I: Iterator<Item = (K, V)>,
    S: Yields<I, E>,
    E: Halves<First: Inert>,
>(
    tape: &impl Mode,
    (owner, Any(shadow)): Extending<V, S>,
    pairs: I,
    insert: impl FnOnce(&mut dyn Iterator<Item = (K, V)>) -> usize,
) -> Outcome<(), (), Extending<V, S>> {
    let mut draws = Draws::all(tape, shadow, pairs);
    let mut filling = Filling::<BTreeMap<K, V>, _, (E::First, V::Shadow)>::new(tape);
    let len: usize = insert(&mut draws.by_ref().map(|(pair, shadow)| {
        filling.push(tape, &pair, (Shadow::zero(), recast(shadow.split().1)));
        pair
    }));
    let added =
        Slice::new(tape.in_hindsight(|| tape.cells(filling.count())), filling.count(), false);
    let (drawing, filled) = (draws.finish(), filling.write(tape, added.start()));
    let table: Table<V::Shadow> = adopt(tape, owner.cell(tape).get(), added);
    table.confirm(len);
    owner.cell(tape).set(table);
    let back = move |()| {
        let mut adjoints = filled.adjoints().map(|(key, value)| E::join(key, recast(value)));
        (Mut::zero(), drawing.reverse(|_| adjoints.next()))
    };
    ((), (), erased(tape, back))
}
