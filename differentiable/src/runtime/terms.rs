//! Takes the additions out of a sum's loop in forward mode, so that the rest can be vectorised.
//!
//! Each iteration adds its term to -0.0, which leaves the term as it is, and sets it aside. A full
//! block of terms is then added up in order. So the sum is the same, bit for bit.

use super::{Mode, OnFloats, Open, Real, Shut};
use crate::Scalar;
use core::{marker::PhantomData, mem::MaybeUninit};

const BLOCK: usize = 128;

/// Room for the values and the tangents. Apart from [`Terms`], it lets that stay in registers.
pub struct TermBlock<T>([MaybeUninit<T>; BLOCK], [MaybeUninit<T>; BLOCK]);

impl<T> Default for TermBlock<T> {
    #[inline(always)]
    fn default() -> Self {
        Self([const { MaybeUninit::uninit() }; BLOCK], [const { MaybeUninit::uninit() }; BLOCK])
    }
}

/// The terms that are yet to be added to `total`. `P` holds the pullback of the addition.
pub struct Terms<'a, M, T, P> {
    total: (T, T),
    block: &'a mut TermBlock<T>,
    len: usize,
    kind: PhantomData<(M, P)>,
}

impl Open {
    #[inline(always)]
    pub fn terms<'a, M: Mode, T: Scalar, P>(
        self,
        _tape: &M,
        block: &'a mut TermBlock<T>,
        (sum, tangent): (&mut T, &mut Real<T>),
    ) -> Terms<'a, M, T, P> {
        Terms { total: (*sum, tangent.0), block, len: 0, kind: PhantomData }
    }
}

impl<M: Mode, T: Scalar, P: OnFloats> Terms<'_, M, T, P> {
    /// A user's own `+` may do anything with the sum.
    const APPLIES: bool = M::SURELY_FORWARD && P::ALL;

    #[inline(always)]
    pub fn have_room(&self) -> bool {
        !Self::APPLIES || self.len < BLOCK
    }

    #[inline(always)]
    pub fn begin(&self, (sum, tangent): (&mut T, &mut Real<T>)) {
        if Self::APPLIES {
            (*sum, tangent.0) = (-T::zero(), -T::zero());
        }
    }

    #[inline(always)]
    pub fn set_aside(&mut self, (term, tangent): (&mut T, &mut Real<T>), _: P) {
        if Self::APPLIES {
            self.block.0[self.len].write(*term);
            self.block.1[self.len].write(tangent.0);
            self.len += 1;
        }
    }

    #[inline(always)]
    pub fn add_up(&mut self, (sum, tangent): (&mut T, &mut Real<T>)) {
        if Self::APPLIES {
            let len = core::mem::take(&mut self.len);
            // SAFETY: that many terms have been set aside.
            let (terms, tangents) = unsafe {
                (self.block.0[..len].assume_init_ref(), self.block.1[..len].assume_init_ref())
            };
            self.total = (terms.iter().zip(tangents))
                .fold(self.total, |(sum, d_sum), (&term, &d_term)| (sum + term, d_sum + d_term));
            (*sum, tangent.0) = self.total;
        }
    }
}

/// A sum of anything but floats stays in its loop.
impl Shut {
    #[inline(always)]
    pub fn terms<Sum>(self, _: &impl Mode, _: &mut TermBlock<()>, _: Sum) -> Self {
        self
    }
    #[inline(always)]
    pub fn have_room(self) -> bool {
        true
    }
    #[inline(always)]
    pub fn begin<Sum>(self, _: Sum) {}
    #[inline(always)]
    pub fn set_aside<Sum, P>(self, _: Sum, _: P) {}
    #[inline(always)]
    pub fn add_up<Sum>(self, _: Sum) {}
}
