//! The work behind [`MoveBy`](crate::MoveBy).

use super::derived::{InBox, InOptionalBox};
use crate::engine::differentiable::{Advance, Inline};
use crate::engine::tangent::Combine;
use crate::engine::{Contents, Mirror, Shadow, for_each_tuple};
use alloc::{borrow::Cow, boxed::Box, rc::Rc, sync::Arc, vec::Vec};
use core::iter::zip;

macro_rules! stays {
    ([$($generics:tt)*] $type:ty) => {
        impl<$($generics)*> Advance<()> for $type {
            #[inline]
            fn admits(_: &Self, (): &()) -> bool {
                true
            }
            #[inline]
            fn advance(_: &mut Self, (): &(), _: &mut impl crate::engine::tangent::Combine) {}
        }
    };
}
pub(super) use stays;

stays!([T: ?Sized] &T);
stays!([] Rc<str>);
stays!([] Arc<str>);
stays!([] Cow<'_, str>);

impl<T: Advance<D>, D> Advance<Vec<D>> for [T] {
    fn admits(this: &Self, direction: &Vec<D>) -> bool {
        (direction.is_empty() || this.len() == direction.len())
            && zip(this, direction).all(|(element, step)| T::admits(element, step))
    }
    fn advance(this: &mut Self, direction: &Vec<D>, how: &mut impl Combine) {
        zip(this, direction).for_each(|(element, step)| T::advance(element, step, how));
    }
}

impl<T: Advance<D>, D, const N: usize> Advance<[D; N]> for [T; N] {
    fn admits(this: &Self, direction: &[D; N]) -> bool {
        zip(this, direction).all(|(element, step)| T::admits(element, step))
    }
    fn advance(this: &mut Self, direction: &[D; N], how: &mut impl Combine) {
        zip(this, direction).for_each(|(element, step)| T::advance(element, step, how));
    }
}

macro_rules! options {
    ($($value:ty, $full:ident, $direction:ty, $storage:ty $(, $error:ident)?;)*) => {$(
        impl<T: Advance<D>, D $(, $error)?> Advance<$direction, $storage> for $value {
            fn admits(this: &Self, direction: &$direction) -> bool {
                match (this, direction) {
                    ($full(value), Some(step)) => T::admits(value, step),
                    _ => direction.is_none(),
                }
            }
            fn advance(this: &mut Self, direction: &$direction, how: &mut impl Combine) {
                if let ($full(value), Some(step)) = (this, direction) {
                    T::advance(value, step, how);
                }
            }
        }
    )*};
}
options! {
    Option<T>, Some, Option<D>, Inline;
    Option<T>, Some, Option<Box<D>>, InOptionalBox;
    Result<T, E>, Ok, Option<D>, Inline, E;
}

impl<T: Advance<D>, D> Advance<Box<D>, InBox> for T {
    fn admits(this: &Self, direction: &Box<D>) -> bool {
        <T as Advance<D>>::admits(this, direction)
    }
    fn advance(this: &mut Self, direction: &Box<D>, how: &mut impl Combine) {
        <T as Advance<D>>::advance(this, direction, how);
    }
}

macro_rules! owners {
    ($([$($bounds:tt)*] $owner:ty, $direction:ty => $target:ty, $unique:expr $(, $owners:expr)?;)*) => {$(
        impl<T: Advance<D> $($bounds)*, D> Advance<$direction> for $owner {
            fn admits(this: &Self, direction: &$direction) -> bool {
                $(assert!(
                    $owners(this) == 1
                        || <$target as Advance<$direction>>::IS_CELL
                        || !T::Shadow::CONTENTS.has(Contents::OWN_CELL),
                    "cannot move a shared value with a `Cell` or a `RefCell` in it, as its owners would no longer \
                     share that: put the cell right behind the pointer, as in `Rc<RefCell<Layer>>`"
                );)?
                <$target as Advance<$direction>>::admits(this, direction)
            }
            fn advance(this: &mut Self, direction: &$direction, how: &mut impl Combine) {
                if <$target as Advance<$direction>>::IS_CELL {
                    <$target as Advance<$direction>>::advance_cell(this, direction, how);
                } else {
                    <$target as Advance<$direction>>::advance($unique(this), direction, how);
                }
            }
        }
    )*};
}
owners! {
    [] Vec<T>, Vec<D> => [T], Vec::as_mut_slice;
    [+ ?Sized] &mut T, D => T, core::ops::DerefMut::deref_mut;
    [+ ?Sized] Box<T>, D => T, Box::as_mut;
    [+ Clone + Mirror] Rc<T>, D => T, Rc::make_mut, Rc::strong_count;
    [+ Clone + Mirror] Arc<T>, D => T, Arc::make_mut, Arc::strong_count;
    [+ Clone] Cow<'_, T>, D => T, Cow::to_mut;
    [+ Clone] Cow<'_, [T]>, Vec<D> => [T], Cow::to_mut;
    [+ Clone + Mirror] Rc<[T]>, Vec<D> => [T], Rc::make_mut, Rc::strong_count;
    [+ Clone + Mirror] Arc<[T]>, Vec<D> => [T], Arc::make_mut, Arc::strong_count;
}

macro_rules! tuple {
    ($($type:ident $index:tt)*) => {
        impl<$($type: crate::MoveBy),*> Advance<($($type::TangentVector,)*)> for ($($type,)*) {
            fn admits(this: &Self, direction: &($($type::TangentVector,)*)) -> bool {
                $($type::admits(&this.$index, &direction.$index))&&*
            }
            fn advance(this: &mut Self, direction: &($($type::TangentVector,)*), how: &mut impl Combine) {
                $($type::advance(&mut this.$index, &direction.$index, how);)*
            }
        }
    };
}
for_each_tuple!(tuple);
