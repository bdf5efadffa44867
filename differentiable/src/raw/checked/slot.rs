//! A slot with one more byte, which says whether it was filled.
//!
//! The runtime takes other paths for records of size zero, so their slots must keep that size.

use core::convert::Infallible;
use core::mem::{self, MaybeUninit};

/// A record that is filled only if its statement is reached. All zero bytes are an empty slot.
#[derive(Clone, Copy)]
#[repr(C)]
pub union Slot<R: Copy> {
    bare: Unaligned<R>,
    room: MaybeUninit<Room<R>>,
}

#[derive(Clone, Copy)]
#[repr(C, packed)]
struct Unaligned<R: Copy>(MaybeUninit<R>);

/// One byte larger than `R`, unless that has size zero: rustc drops an uninhabited variant, and with
/// it the tag, only if the variant takes no room. Were that to change, only the check would be lost.
#[derive(Clone, Copy)]
#[expect(dead_code, reason = "only its size is used")]
enum Room<R: Copy> {
    Inhabited,
    Uninhabited(Infallible, Unaligned<R>),
}

#[derive(Clone, Copy)]
#[repr(C, packed)]
struct Flagged<R: Copy> {
    is_filled: bool,
    record: R,
}

/// The views of a slot. `flagged` is one only if the slot has room for it.
#[repr(C)]
union View<R: Copy> {
    slot: Slot<R>,
    is_filled: bool,
    flagged: Flagged<R>,
    bare: R,
}

impl<R: Copy> Slot<R> {
    const HAS_FLAG: bool = size_of::<Self>() > size_of::<R>();
    // SAFETY: any bytes are a slot.
    pub const EMPTY: Self = unsafe { mem::zeroed() };

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn new(record: R) -> Self {
        let view = match Self::HAS_FLAG {
            true => View { flagged: Flagged { is_filled: true, record } },
            false => View { bare: record },
        };
        // SAFETY: any bytes are a slot.
        unsafe { view.slot }
    }

    /// Contract: it was filled.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn get(self) -> R {
        let view = View { slot: self };
        // SAFETY: `new` wrote this view, and `EMPTY` its flag. A record without one has no bytes.
        unsafe {
            match Self::HAS_FLAG {
                true if view.is_filled => view.flagged.record,
                true => never_filled(),
                false => view.bare,
            }
        }
    }
}

#[cold]
fn never_filled() -> ! {
    panic!("internal error: a read of a record that was never made")
}
