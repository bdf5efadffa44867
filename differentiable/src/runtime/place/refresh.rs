//! Keeps a loop's accumulator in a register, and its chain of dependences short.
//!
//! On x86-64 a call clobbers every float register. If one is near a loop, LLVM keeps the accumulator
//! on the stack throughout, which doubles the latency of each iteration. A copy that it cannot see
//! through, at either end of the loop, makes the accumulator a value of the loop's own.

use crate::Scalar;
use crate::runtime::{Mode, Open, Probe, SHUT, Shut};
use core::ptr;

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

/// Takes `previous` in place of an `extreme` that has the same bits, as a running one mostly does. The
/// next iteration then follows a predicted branch, and need not wait for this one's `min` or `max`.
///
/// Only for two floats of one type.
#[inline(always)]
pub fn expect_same<T, U>(extreme: &mut T, previous: &U) {
    macro_rules! expect {
        ($($float:ty),*) => {$(
            if (size_of::<T>(), size_of::<U>()) == (size_of::<$float>(), size_of::<$float>()) {
                let extreme = ptr::from_mut(extreme).cast::<$float>();
                // SAFETY: a scalar has no padding, and the same bytes are written back.
                unsafe {
                    let (mut new, old) = (extreme.read_unaligned(), ptr::from_ref(previous).cast::<$float>().read_unaligned());
                    if new.to_bits() == old.to_bits() {
                        new = old;
                    } else {
                        core::hint::cold_path();
                        copy_opaquely(&mut new);
                    }
                    extreme.write_unaligned(new);
                }
            }
        )*};
    }
    expect!(f32, f64);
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
