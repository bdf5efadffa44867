//! An array in a serialized tangent.

use crate::integrations::serde::{
    Deserialize, Deserializer, In, Out, Serial, Serialize, Serializer,
};
use alloc::vec::Vec;
use ndarray::{Array, ArrayD, Dimension};
use serde::de::Error;

/// A pair of the shape and the floats.
impl<T: Serial, D: Dimension> Serial for Array<T, D> {
    fn write<S: Serializer>(this: &Self, to: S) -> Result<S::Ok, S::Error> {
        (this.shape(), this.iter().map(Out).collect::<Vec<_>>()).serialize(to)
    }
    fn read<'de, From: Deserializer<'de>>(from: From) -> Result<Self, From::Error> {
        let (shape, In(floats)) = <(Vec<usize>, In<Vec<T>>)>::deserialize(from)?;
        ArrayD::from_shape_vec(shape, floats)
            .and_then(ArrayD::into_dimensionality)
            .map_err(Error::custom)
    }
}
