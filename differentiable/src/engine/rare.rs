//! A rare call that leaves the floats of the loop around it in registers.
//!
//! In x86-64's usual convention a call clobbers every float register, so LLVM keeps a loop's floats on
//! the stack for the sake of a call that it hardly ever makes. The convention of Windows has the callee
//! save ten of them, and works on any system.

/// Defines such a function. A panic in it aborts, as unwinding on Unix would not restore those registers.
macro_rules! rare {
    (fn $($function:tt)*) => {
        #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
        #[cold]
        extern "win64" fn $($function)*

        #[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
        #[cold]
        fn $($function)*
    };
}
pub(crate) use rare;
