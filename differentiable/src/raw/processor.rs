//! Hints to the processor and to the optimiser, none of which changes a value.

use super::Ptr;
use core::ptr;

/// Asks for the cache line at any address.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn prefetch(_line: Ptr<u8>) {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse", not(miri)))]
    {
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: a prefetch reads nothing, whatever the address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(_line.raw.cast()) };
    }
}

/// Takes `previous` in place of an `extreme` that has the same bits, as a running one mostly does. The
/// next iteration then follows a predicted branch, and need not wait for this one's `min` or `max`.
///
/// Contract: both are scalars of one type.
#[cfg_attr(not(debug_assertions), inline(always))]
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

/// A copy that the optimiser cannot see through. Contract: it is a scalar or its shadow.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn copy_opaquely<T>(_float: &mut T) {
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
                            // Amid AVX code, an instruction in SSE's encoding stalls an AMD processor.
                            core::arch::asm!(
                                #[cfg(target_feature = "avx")]
                                "vmovaps {}, {}",
                                #[cfg(not(target_feature = "avx"))]
                                "movaps {}, {}",
                                lateout(xmm_reg) copy, in(xmm_reg) place.read_unaligned(),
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
