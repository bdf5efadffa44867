//! A tangent that a pullback owns, and so may take to another thread.
//!
//! A tangent is floats in owned containers, but for the keys of its maps. Generic code cannot ask
//! whether those are `Send`, and the type of a pullback does not show the maps inside its function.

use crate::engine::tangent::Combine;
use crate::engine::{Mode, keep_on};
use crate::raw::{AssertSend, Confined, Ptr};
use crate::{Scalar, Tangent};
use alloc::{borrow::Cow, boxed::Box, string::String, vec::Vec};
use core::{any::TypeId, mem::needs_drop};

pub struct Sent<V>(Held<V>);

enum Held<V> {
    Anywhere(AssertSend<V>),
    /// The tape drops it, so that a pullback that holds only floats needs no destructor.
    OnOneThread(Ptr<Confined<V>>),
}

impl<V: Tangent> Sent<V> {
    #[inline]
    pub fn new(tape: &impl Mode, mut tangent: V) -> Self {
        let mut keys = Keys { may_be_shared: false };
        if const { needs_drop::<V>() } {
            V::update_floats(&mut tangent, None, &mut keys);
        }
        Self(match const { needs_drop::<V>() } && keys.may_be_shared {
            true => Held::OnOneThread(keep_on(tape, Confined::new(tangent))),
            false => Held::Anywhere(AssertSend(tangent)),
        })
    }

    #[inline]
    pub fn get(&self) -> &V {
        match &self.0 {
            Held::Anywhere(tangent) => &tangent.0,
            Held::OnOneThread(tangent) => tangent.shared().get().expect(
                "a map whose keys may not be `Send` went through a custom rule, a hook or a checkpoint: \
                 call the pullback on the thread that made it, or use keys that are `Copy` or strings",
            ),
        }
    }
}

/// Looks for keys whose clones may share something, as those of an `Rc` do.
struct Keys {
    may_be_shared: bool,
}

impl Combine for Keys {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn combine<F: Scalar>(&mut self, float: F, _: F) -> F {
        float
    }

    fn note_keys<K: 'static>(&mut self) {
        let strings = [
            TypeId::of::<String>(),
            TypeId::of::<Box<str>>(),
            TypeId::of::<alloc::sync::Arc<str>>(),
            TypeId::of::<Cow<str>>(),
            TypeId::of::<Vec<u8>>(),
        ];
        self.may_be_shared |= needs_drop::<K>() && !strings.contains(&TypeId::of::<K>());
    }
}
