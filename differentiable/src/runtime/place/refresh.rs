//! Keeps a loop's accumulator in a register.
//!
//! On x86-64 a call clobbers every float register. If one is near a loop, LLVM keeps the accumulator
//! on the stack throughout, which doubles the latency of each iteration. A copy that it cannot see
//! through, at either end of the loop, makes the accumulator a value of the loop's own.

use crate::Scalar;
use crate::runtime::{Mode, Open, Probe, SHUT, Shut};

/// Opens the gate of [`refresh`] for a float, which is sure not to have been moved out of.
pub trait FloatVariable {
    #[inline(always)]
    fn if_float(&self) -> Open {
        Open
    }
}
impl<T: Scalar> FloatVariable for Probe<T, 0> {}

pub trait OtherVariable {
    #[inline(always)]
    fn if_float(&self) -> Shut {
        SHUT
    }
}
impl<T> OtherVariable for Probe<T, 1> {}

/// Only for a float and its shadow.
#[inline(always)]
pub fn refresh<T, S>(tape: &impl Mode, value: &mut T, shadow: &mut S) {
    copy_opaquely(value);
    if tape.is_forward() {
        copy_opaquely(shadow);
    }
}

#[inline(always)]
fn copy_opaquely<T>(_float: &mut T) {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2", not(miri)))]
    {
        macro_rules! copy {
            ($([$float:ty; $count:literal]),*) => {$(
                if size_of::<T>() == size_of::<[$float; $count]>() {
                    for part in 0..$count {
                        // SAFETY: a scalar has no padding, and the same bytes are written back.
                        unsafe {
                            let place = core::ptr::from_mut(_float).cast::<$float>().add(part);
                            let copy: $float;
                            core::arch::asm!(
                                "movaps {}, {}", lateout(xmm_reg) copy, in(xmm_reg) place.read_unaligned(),
                                options(pure, nomem, nostack, preserves_flags),
                            );
                            place.write_unaligned(copy);
                        }
                    }
                }
            )*};
        }
        // The last is a dual number.
        copy!([f32; 1], [f64; 1], [f64; 2]);
    }
}
