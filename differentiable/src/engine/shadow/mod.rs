//! Shadows: what travels beside each value of a differentiated function.
//!
//! A shadow has the shape of its value. Where the value has a float, the shadow has one too: the
//! tangent in forward mode, the adjoint on the way back in reverse mode. Where the value has a
//! pointer, the shadow points at *cells* on the tape. Two references to one value therefore share
//! one adjoint, however they were made.

mod adoption;
mod buffer;
mod cell;
mod compound;
mod constant;
mod contents;
mod digest;
mod interior;
mod mirror;
mod pointer;
mod range;
mod recast;

pub use adoption::*;
pub use buffer::*;
pub use cell::*;
pub use compound::*;
pub use constant::*;
pub use contents::*;
pub use digest::*;
pub use interior::*;
pub use mirror::*;
pub use pointer::*;
pub use range::*;
pub use recast::recast;

use super::{Collector, Either, Flag, Mode, Tape};

/// All zero bytes must be a valid shadow, equal to [`Shadow::zero`].
pub trait Shadow: Copy + 'static {
    /// Whether a shared reference carries a copy of this shadow, in place of its address.
    type Small: Flag;
    /// Whether it holds floats by value.
    type Floats: Flag;
    /// Whether it is the shadow of a float.
    type Real: Flag;
    /// Whether it holds pointers.
    const POINTERS: bool;
    /// Whether no derivative can ever be reached from it.
    const INERT: bool = false;
    /// Whether its value owns one whose `Clone` may be written by hand.
    const OWN_CLONE: bool = false;
    /// Whether it is the shadow of a shared reference.
    const BORROWED: bool = false;
    /// False if derivatives would go missing through a constant of this type.
    const MAY_BE_CONSTANT: bool = true;
    /// Whether it has a cell of its own, as its value has a size. Only a constant's address is then null.
    const SIZED: bool = true;
    /// What its value leads to. A shadow with parts must say what those do.
    const CONTENTS: Contents = Contents::PLAIN;

    /// The shadow of a constant.
    fn zero() -> Self;

    /// The shadow of a `#[no_derivative]` field, or of a borrow of one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn cut_off(_tape: &Tape) -> Self {
        Self::zero()
    }

    /// Adds the floats that `other` holds by value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn accumulate(&mut self, _other: Self) {}

    /// Its pointers alone. A shadow that holds both must say which is which.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn without_floats(self) -> Self {
        const { assert!(!(Self::POINTERS && Self::Floats::SET)) };
        if Self::POINTERS { self } else { Self::zero() }
    }

    /// Whether it is the shadow of a float, and is zero.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_zero_float(self) -> bool {
        false
    }

    /// The shadow of a clone: what is owned gets new cells, and the way back to the old ones is
    /// deferred.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn duplicate(self, tape: &Either) -> Self {
        if Self::POINTERS {
            tape.note_entangled();
        }
        self
    }

    /// The shadow after a pass of the `collector`, which is shown every pointer that it holds.
    fn relocate(self, collector: &mut Collector) -> Self {
        collector.give_up();
        self
    }

    /// The same for the shadow at `address`.
    fn relocate_at(address: Address, collector: &mut Collector) {
        if Self::POINTERS {
            collector.note_loan::<Self>(address.start);
            collector.on_stack(|| Self::fetch(address), |moved| address.cell().set(moved));
        } else {
            collector.require_flat::<Self>();
        }
    }

    /// Element `index` of a tuple or an option, recast as a `To`.
    fn element<To: Shadow>(self, _index: usize) -> To {
        recast::refuse()
    }

    /// The tuple or option whose elements are those of `from`.
    fn assemble<From: Shadow>(_from: From) -> Self {
        recast::refuse()
    }

    /// Puts the shadow on the tape.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn settle(self, tape: &Tape) -> Address {
        tape.cell(self).into()
    }

    /// The shadow that was put at `address`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fetch(address: Address) -> Self {
        address.cell().get()
    }

    /// Where a shared reference to a constant points.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn nowhere<M: Mode>(tape: &M) -> Address {
        // Forward mode only reads it, so it can be zeros that the optimiser knows of.
        const ZEROS: &[u128; 32] = &[0; 32];
        if !M::MAY_GO_BACK
            && size_of::<Self>() <= size_of_val(ZEROS)
            && align_of::<Self>() <= align_of_val(ZEROS)
        {
            return Cell::of(ZEROS).part::<Self>(0).into();
        }
        tape.sink::<Self>(1).into()
    }

    /// What a shared reference to the shadow at `address` holds. It must never allow a write.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn shared_address(address: Address) -> Address {
        address
    }

    /// Follows every pointer from the shadow at `address`, to the value that methods are called on.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn innermost(address: Address, _writable: bool, _tape: &Tape) -> Address {
        address
    }

    /// The inverse: the address of new pointers that lead to `innermost`. Their reverse is deferred.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn around(innermost: Address, _tape: &Either) -> Address {
        innermost
    }
}

/// Every shadow but `Constant`.
pub trait Live: Shadow {}

/// The shadow of a user's struct or enum.
pub trait Derived: Live {}

/// A shadow that no field access, index or pattern looks through.
pub trait Terminal: Shadow {}

/// A shadow that carries no derivative.
#[diagnostic::on_unimplemented(
    message = "this value has a derivative, which would be lost here",
    label = "depends on a differentiated parameter",
    note = "wrap it in `without_derivative(..)` to treat it as a constant"
)]
pub trait Inert: Shadow {}

/// A shadow through which nothing with a derivative can be changed.
pub trait ReadOnly: Shadow {}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn zero<S: Shadow>() -> S {
    S::zero()
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn accumulate<S: Shadow>(sum: &mut S, term: S) {
    sum.accumulate(term);
}
