//! The methods that std has and `num_traits::Float` lacks, or computes in another way.

pub trait StdFloat: Copy {
    fn std_round_ties_even(self) -> Self;
    fn std_midpoint(self, other: Self) -> Self;
    fn std_rem_euclid(self, other: Self) -> Self;
    fn std_div_euclid(self, other: Self) -> Self;
    fn std_next_up(self) -> Self;
    fn std_next_down(self) -> Self;
}

macro_rules! std_floats {
    ($($float:ty)*) => {$(
        impl StdFloat for $float {
            std_floats!(@methods std_round_ties_even round_ties_even, std_next_up next_up, std_next_down next_down,
                std_midpoint midpoint other, std_rem_euclid rem_euclid other, std_div_euclid div_euclid other);
        }
    )*};
    (@methods $($name:ident $std:ident $($other:ident)?),*) => {$(
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn $name(self $(, $other: Self)?) -> Self {
            self.$std($($other)?)
        }
    )*};
}
std_floats!(f32 f64);

/// The three of them that `core` lacks, as std defines them.
#[cfg(not(feature = "std"))]
#[allow(dead_code, reason = "std's own take precedence if another crate links it")]
trait BeyondCore: num_traits::Float {
    fn round_ties_even(self) -> Self {
        let two = Self::one() + Self::one();
        if self.fract().abs() == two.recip() { two * (self / two).round() } else { self.round() }
    }

    fn rem_euclid(self, other: Self) -> Self {
        let remainder = self % other;
        if remainder < Self::zero() { remainder + other.abs() } else { remainder }
    }

    fn div_euclid(self, other: Self) -> Self {
        let quotient = (self / other).trunc();
        if self % other < Self::zero() { quotient - other.signum() } else { quotient }
    }
}
#[cfg(not(feature = "std"))]
impl<T: num_traits::Float> BeyondCore for T {}
