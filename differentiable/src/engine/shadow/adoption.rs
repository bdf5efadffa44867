//! Starts to track the constant cells of a value that has just been made, so that they can be written to.
//!
//! That is right only for a cell that nothing else leads to. One that the value owns is such a cell, and so
//! is one behind an `Rc` whose owners are all in the value.

use super::{Address, Boxed, Contents, Mirror, Origin, Shadow, Slice};
use crate::engine::{Flag, Tape};
use alloc::{collections::BTreeMap, rc::Rc};

pub struct Adoption<'t> {
    tape: &'t Tape,
    /// The `Rc`s without a shadow, by the addresses of their contents.
    shared: BTreeMap<usize, Owners>,
    /// The first walk counts their owners, and the second gives them shadows.
    has_counted: bool,
}

struct Owners {
    unseen: usize,
    shadow: Option<Address>,
}

impl<'t> Adoption<'t> {
    pub(crate) fn run<T: Mirror>(tape: &'t Tape, value: &T, shadow: &mut T::Shadow) {
        let mut this = Self { tape, shared: BTreeMap::new(), has_counted: false };
        this.part(value, shadow);
        if !this.shared.is_empty() && this.shared.values().all(|owners| owners.unseen == 0) {
            this.has_counted = true;
            this.part(value, shadow);
        }
    }

    pub(super) fn tape(&self) -> &'t Tape {
        self.tape
    }

    #[inline]
    pub fn part<T: Mirror + ?Sized>(&mut self, part: &T, shadow: &mut T::Shadow) {
        if const { T::Shadow::CONTENTS.has(Contents::CELL) } {
            T::adopt(part, shadow, self);
        }
    }

    pub(super) fn slice<T: Mirror>(&mut self, elements: &[T], cells: Slice<T::Shadow>) {
        // Without a vector that owns them, a constant's cells would be those of all constants.
        if cells.count() > 0 || cells.0.origin == Origin::Buffer {
            self.elements(elements, cells.filled(elements.len(), self.tape));
        }
    }

    pub(super) fn elements<T: Mirror>(&mut self, elements: &[T], cells: Slice<T::Shadow>) {
        for (index, element) in elements.iter().enumerate() {
            self.at(element, cells.start().at(index).into());
        }
    }

    pub(super) fn boxed<T: Mirror + ?Sized>(
        &mut self,
        contents: &T,
        shadow: &mut Boxed<T::Shadow>,
    ) {
        if shadow.0.is_null() {
            shadow.0 = T::Shadow::zero().settle(self.tape);
        }
        self.at(contents, shadow.0);
    }

    /// One that has a shadow may have had it from a constant, whose other owners are unknown.
    pub(super) fn counted<T: Mirror + ?Sized, Shared: Flag>(
        &mut self,
        pointer: &Rc<T>,
        shadow: &mut Boxed<T::Shadow, Shared>,
    ) {
        if !shadow.0.is_null() {
            return;
        }
        let unseen: usize = Rc::strong_count(pointer) + Rc::weak_count(pointer);
        let key: usize = Rc::as_ptr(pointer).addr();
        let owners: &mut Owners = self.shared.entry(key).or_insert(Owners { unseen, shadow: None });
        if !self.has_counted {
            owners.unseen -= 1;
            if owners.unseen + 1 == unseen {
                self.at::<T>(pointer, T::Shadow::zero().settle(self.tape));
            }
        } else if let Some(address) = owners.shadow {
            shadow.0 = address;
        } else {
            shadow.0 = *owners.shadow.insert(T::Shadow::zero().settle(self.tape));
            self.at::<T>(pointer, shadow.0);
        }
    }

    fn at<T: Mirror + ?Sized>(&mut self, part: &T, address: Address) {
        let mut shadow = T::Shadow::fetch(address);
        self.part(part, &mut shadow);
        if T::Shadow::SIZED {
            address.cell().set(shadow);
        }
    }
}
