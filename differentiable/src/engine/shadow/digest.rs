//! Checks that a clone is a copy, as its shadow is. A hand-written `Clone` need not make one.

use super::{Constant, Contents, Live, Mirror, Shadow};
use core::any::type_name;

const REPLAY_TOLERANCE: f64 = 1e-5;

/// A hash of a value's floats, bit for bit, and of its lengths and variants.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Digest {
    hash: u64,
    /// Whether what has no derivative counts too.
    is_whole: bool,
    /// Whether a part has a `Clone` that is not seen to take each float from its own place.
    may_be_reset: bool,
    /// If floats only have to agree roughly: a sum with arbitrary weights, and that of their sizes.
    rough: Option<(f64, f64)>,
}

impl Digest {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of<T: Mirror + ?Sized>(value: &T) -> Self {
        Self::default().with(value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn with<T: Mirror + ?Sized>(mut self, value: &T) -> Self {
        self.part(value);
        self
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn part<T: Mirror + ?Sized>(&mut self, part: &T) {
        if self.is_whole || !T::Shadow::INERT {
            T::digest_into(part, self);
        }
    }

    /// The step is a bijection, so a change of one word always shows.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn word(&mut self, word: u64) {
        self.hash = (!self.hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn float(&mut self, value: f64) {
        if self.rough.is_some() && value.is_nan() {
            self.word(1);
        } else if let Some((sum, sizes)) = self.rough.filter(|_| value.is_finite()) {
            let size: f64 = if value < 0.0 { -value } else { value };
            self.word(0);
            let weight = 1.0 + self.hash as f64 / u64::MAX as f64;
            self.rough = Some((sum + value * weight, sizes + size));
        } else {
            self.word(value.to_bits());
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn note_unknown_clone(&mut self) {
        self.may_be_reset = true;
    }

    /// For code that runs more than once. A custom rule or rayon may round differently each time.
    pub fn rough() -> Self {
        Self { is_whole: true, rough: Some((0.0, 0.0)), ..Self::default() }
    }

    pub(crate) fn is_near(self, other: Self) -> bool {
        let ((sum, sizes), (other_sum, _)) =
            (self.rough.unwrap_or_default(), other.rough.unwrap_or_default());
        let differs = (sum - other_sum).max(other_sum - sum) > REPLAY_TOLERANCE * sizes;
        self.hash == other.hash && !differs
    }

    #[track_caller]
    pub fn confirm_replay(self, replay: Self) {
        assert!(
            self.is_near(replay),
            "cannot differentiate this `checkpoint!`, whose code gave another result when it ran again: \
             it must not depend on a global, on a capacity or on the order of a `HashMap` that it makes"
        );
    }

    /// A clone points at the same value, and another run at one like it.
    #[inline]
    pub(super) fn shared<T: Mirror + ?Sized>(&mut self, shared: &T) {
        if self.rough.is_some() {
            return self.part(shared);
        }
        self.word(core::ptr::from_ref(shared).addr() as u64);
        self.word(size_of_val(shared) as u64);
    }

    #[inline]
    pub(crate) fn sequence<'a, T: Mirror + 'a>(
        &mut self,
        parts: impl ExactSizeIterator<Item = &'a T>,
    ) {
        self.word(parts.len() as u64);
        parts.for_each(|part| self.part(part));
    }

    /// The parts of a map, in any order, each with a hash of its key.
    pub(crate) fn unordered<'a, T: Mirror + 'a>(
        &mut self,
        parts: impl Iterator<Item = (u64, &'a T)>,
    ) {
        let mut sum = 0_u64;
        for (hash, part) in parts {
            let entry = Self { hash, ..*self }.with(part);
            sum = sum.wrapping_add(entry.hash);
            *self = Self { hash: self.hash, ..entry };
        }
        self.word(sum);
    }
}

/// Numbers for the lowest bits of floats, which set each apart from the others and from any constant.
#[derive(Default)]
pub struct Tags(u16);

impl Tags {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn next(&mut self) -> u16 {
        self.0 = self.0.checked_add(1).unwrap_or(1);
        self.0
    }
}

/// What the clones of a value must be. It is free for a type whose `Clone` is derived throughout.
#[derive(Clone, Copy)]
pub struct Original(Digest);

impl Original {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of<T: Mirror + ?Sized>(value: &T) -> Self {
        const {
            assert!(
                !T::Shadow::CONTENTS.has(Contents::CLONE_MAY_WRITE),
                "cannot differentiate a hand-written `Clone` that could write to a `Cell` or a `RefCell`: \
                 derive it, or make the copy in an annotated method"
            );
        }
        Self(if T::Shadow::OWN_CLONE { Digest::of(value) } else { Digest::default() })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn confirm<T: Mirror + Clone>(self, clone: &T) {
        self.confirm_all(core::slice::from_ref(clone));
    }

    /// After `clone_from`, which may have skipped a float that had the right value already.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn confirm_assigned<T: Mirror + Clone>(self, clone: &T) {
        self.confirm(clone);
        if T::Shadow::OWN_CLONE && self.0.may_be_reset {
            let (mut target, mut tagged): (T, T) = (clone.clone(), clone.clone());
            T::tag_floats(&mut tagged, &mut Tags::default());
            target.clone_from(&tagged);
            if Digest::of(&target) != Digest::of(&tagged) {
                refuse::<T>();
            }
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn confirm_all<T: Mirror + Clone>(self, clones: &[T]) {
        if !T::Shadow::OWN_CLONE {
            return;
        }
        if clones.iter().any(|clone| Digest::of(clone) != self.0) {
            refuse::<T>();
        }
        // A float that is reset to the value that it had loses its derivative, and no bit shows it.
        if let Some(clone) = clones.first().filter(|_| self.0.may_be_reset) {
            let mut tagged = clone.clone();
            T::tag_floats(&mut tagged, &mut Tags::default());
            // It may also write to a `Cell` of its original.
            let before: Digest = Digest::of(&tagged);
            if Digest::of(&tagged.clone()) != before || Digest::of(&tagged) != before {
                refuse::<T>();
            }
        }
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn checked_clone<T: Mirror + Clone>(value: &T) -> T {
    let clone = value.clone();
    Original::of(value).confirm(&clone);
    clone
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn confirm_clones<T: Mirror + Clone>(originals: &[T], clones: &[T]) {
    if T::Shadow::OWN_CLONE {
        originals.iter().zip(clones).for_each(|(it, clone)| Original::of(it).confirm(clone));
    }
}

/// For a clone that stands in for its original when code runs again. Its integers count, and it does
/// not matter where its floats came from.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn confirm_equal<T: Mirror + ?Sized>(original: &T, clone: &T) {
    let whole = Digest { is_whole: true, ..Digest::default() };
    if T::Shadow::OWN_CLONE && whole.with(original) != whole.with(clone) {
        refuse::<T>();
    }
}

#[cold]
fn refuse<T: ?Sized>() -> ! {
    panic!(
        "cannot differentiate the clone of a `{}`, which is no copy: derive `Clone`, and make the \
         change in an annotated method",
        type_name::<T>()
    )
}

/// The shadow of a `T` that a rule clones. The type of a constant need not be differentiable.
pub trait Confirms<T>: Shadow {
    fn original(value: &T) -> Original;
    fn confirm_all(original: Original, clones: &[T]);
}

impl<S: Live, T: Mirror + Clone> Confirms<T> for S {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn original(value: &T) -> Original {
        Original::of(value)
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn confirm_all(original: Original, clones: &[T]) {
        original.confirm_all(clones);
    }
}

impl<Why: Copy + 'static, T> Confirms<T> for Constant<Why> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn original(_: &T) -> Original {
        Original(Digest::default())
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn confirm_all(_: Original, _: &[T]) {}
}

/// An iterator does not show the items that it holds, so their clones cannot be checked.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn confirm_iterator_clone<S: Shadow>() {
    assert!(
        !S::OWN_CLONE,
        "cannot differentiate the clone or the `cycle` of an iterator whose items have their own \
         `Clone`: derive it, or iterate over references, as in `.iter().cycle().cloned()`"
    );
}
