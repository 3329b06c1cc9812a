//! The networks' vectors. Each operation is a plain loop that compiles to vector instructions, and
//! gives the same bits on every CPU.

/// Defines a vector of `$width` numbers, which is a multiple of 16. It is a macro because bytemuck
/// cannot tell that an aligned type has no padding if its width is generic.
macro_rules! vector {
    ($name:ident, $width:expr) => {
        #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(C, align(64))]
        pub(crate) struct $name(pub(crate) [f32; $width]);

        impl Default for $name {
            fn default() -> Self {
                Self::ZERO
            }
        }

        impl $name {
            pub(crate) const ZERO: Self = Self([0.0; $width]);

            #[inline(always)]
            pub(crate) fn zip(mut self, other: &Self, join: impl Fn(f32, f32) -> f32) -> Self {
                for lane in 0..$width {
                    self.0[lane] = join(self.0[lane], other.0[lane]);
                }
                self
            }

            #[inline(always)]
            pub(crate) fn plus(self, other: &Self) -> Self {
                self.zip(other, |a, b| a + b)
            }

            #[inline(always)]
            pub(crate) fn minus(self, other: &Self) -> Self {
                self.zip(other, |a, b| a - b)
            }

            #[inline(always)]
            pub(crate) fn times(self, other: &Self) -> Self {
                self.zip(other, |a, b| a * b)
            }

            #[inline(always)]
            pub(crate) fn max(self, other: &Self) -> Self {
                self.zip(other, |a, b| if a > b { a } else { b })
            }

            #[inline(always)]
            pub(crate) fn relu(self) -> Self {
                self.max(&Self::ZERO)
            }

            #[inline(always)]
            pub(crate) fn dot(self, other: &Self) -> f32 {
                let products = self.times(other).0;
                let parts = products.as_chunks::<16>().0;
                let mut sums = parts[0];
                for part in &parts[1..] {
                    for lane in 0..16 {
                        sums[lane] += part[lane];
                    }
                }
                for half in [8, 4, 2, 1] {
                    for lane in 0..half {
                        sums[lane] += sums[lane + half];
                    }
                }
                sums[0]
            }
        }
    };
}
pub(super) use vector;

/// The width of the threat search's network.
pub(crate) const WIDTH: usize = 48;

vector!(Lanes, WIDTH);

/// For each lane of an input, what 1 there adds to the output.
pub(crate) type Matrix = [Lanes; WIDTH];

impl Lanes {
    #[inline(always)]
    pub(crate) fn scaled(self, factor: f32) -> Self {
        self.times(&Self([factor; WIDTH]))
    }
}
