//! The threat search's network with its layers' matrix products in 16-bit integers, which is how it is run.
//!
//! One instruction multiplies two pairs of such numbers and adds the products. So each of a cell's numbers,
//! or *lanes*, is paired with the same lane of the [message](super::network) that the cell has had, and their
//! weights are paired likewise. Whole numbers give the same bits on every CPU.
//!
//! A number that is too large is cut down, and a sum would wrap. Either could only spoil a guess, and the
//! tests hold the outputs close to those of the network in floats.

#![allow(unsafe_code)]

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};

use super::features::Input;
use super::lanes::{Lanes, WIDTH};
use super::network::{Activations, FILE_SCALE, LAYERS, Layer, Network, Networks, Update};
use crate::runtime::{Cpu, CpuPath, Kernel};

/// A cell's and a message's numbers are rounded to multiples of one over this, which leaves room for ±128.
/// The weights lose nothing, since they keep the scale of their file.
const INPUT_SCALE: f32 = 256.0;

/// For each lane, a number of the cell's and one of the message's, or their weights.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Pairs([[i16; 2]; WIDTH]);

/// For each lane of the inputs, the weights that take its pair to each lane of the output.
type PairMatrix = [Pairs; WIDTH];

/// A network for the turns of each [`Side`](super::Side).
pub(crate) struct QuantisedNetworks(pub(crate) [QuantisedNetwork; 2]);

pub(crate) struct QuantisedNetwork {
    network: Box<Network>,
    matrices: Box<[PairMatrix; LAYERS]>,
}

impl QuantisedNetworks {
    pub(crate) fn new(networks: &Networks) -> Self {
        Self(networks.0.each_ref().map(QuantisedNetwork::new))
    }

    /// Of [`Networks::fitted`].
    pub(crate) fn fitted() -> &'static Self {
        static FITTED: LazyLock<QuantisedNetworks> =
            LazyLock::new(|| QuantisedNetworks::new(&Networks::fitted()));
        &FITTED
    }
}

impl QuantisedNetwork {
    fn new(network: &Network) -> Self {
        let mut matrices: Box<[PairMatrix; LAYERS]> = bytemuck::zeroed_box();
        for (matrix, layer) in matrices.iter_mut().zip(&network.layers) {
            let [from_cell, from_message] = &layer.update;
            for (lane, pairs) in matrix.iter_mut().enumerate() {
                *pairs = Pairs::rounded(&from_cell[lane], &from_message[lane], FILE_SCALE);
            }
        }
        Self {
            network: Box::new(*network),
            matrices,
        }
    }

    pub(crate) fn evaluate(&self, path: CpuPath, input: &Input, activations: &mut Activations) {
        path.dispatch(Forward {
            network: self,
            input,
            activations,
        });
    }
}

struct Forward<'a> {
    network: &'a QuantisedNetwork,
    input: &'a Input,
    activations: &'a mut Activations,
}

impl Kernel for Forward<'_> {
    type Output = ();

    #[inline(always)]
    fn run<C: Cpu>(self, cpu: C) {
        let QuantisedNetwork { network, matrices } = self.network;
        let update = IntegerUpdate { matrices, cpu };
        network.forward(self.input, &update, self.activations);
    }
}

struct IntegerUpdate<'a, C> {
    matrices: &'a [PairMatrix; LAYERS],
    cpu: C,
}

impl<C: Cpu> Update for IntegerUpdate<'_, C> {
    #[inline(always)]
    fn of(&self, depth: usize, layer: &Layer, cell: &Lanes, message: &Lanes) -> Lanes {
        let inputs = Pairs::rounded(cell, message, INPUT_SCALE);
        let sums = multiply(self.cpu, &inputs, &self.matrices[depth]);
        let products = Lanes(std::array::from_fn(|lane| sums[lane] as f32));
        let scale = (INPUT_SCALE * FILE_SCALE).recip();
        products.scaled(scale).plus(&layer.bias)
    }
}

impl Pairs {
    /// The nearest whole numbers to two vectors times `scale`.
    #[inline(always)]
    fn rounded(firsts: &Lanes, seconds: &Lanes, scale: f32) -> Self {
        let mut pairs = [0; WIDTH];
        for (lane, pair) in pairs.iter_mut().enumerate() {
            let first = nearest_i16(firsts.0[lane] * scale);
            let second = nearest_i16(seconds.0[lane] * scale);
            *pair = u32::from(first as u16) | u32::from(second as u16) << 16;
        }
        bytemuck::cast(pairs)
    }
}

/// `round` and `as` would not compile to vector instructions on every path.
#[inline(always)]
fn nearest_i16(number: f32) -> i16 {
    /// Floats near this are whole numbers, and their low bits are their distance from it.
    const WHOLE: f32 = (3 << 22) as f32;
    let most = f32::from(i16::MAX);
    (number.clamp(-most, most) + WHOLE).to_bits() as i16
}

/// For each lane of the output, the sum of the products of the `inputs` with their weights.
#[inline(always)]
fn multiply<C: Cpu>(_: C, inputs: &Pairs, matrix: &PairMatrix) -> [i32; WIDTH] {
    /// The same, in the vectors of one instruction set. The sums must keep that type until the end. If they
    /// are cast to numbers on the way, the compiler takes them apart and rebuilds them at every step.
    #[allow(unused_macros)]
    macro_rules! in_vectors {
        ($vector:ty, $splat:ident, $multiply:ident, $add:ident) => {{
            const VECTORS: usize = size_of::<Pairs>() / size_of::<$vector>();
            let mut sums = [$splat(0); VECTORS];
            for (&pair, weights) in inputs.0.iter().zip(matrix) {
                let pair = $splat(bytemuck::cast(pair));
                let weights: &[$vector; VECTORS] = bytemuck::cast_ref(weights);
                for (sum, &weights) in sums.iter_mut().zip(weights) {
                    *sum = $add(*sum, $multiply(pair, weights));
                }
            }
            bytemuck::cast(sums)
        }};
    }
    cfg_select! {
        target_arch = "x86_64" => {
            use std::arch::x86_64::*;
            // SAFETY: a value of `C` proves that the CPU has the instructions of its path, and every
            // x86-64 has SSE2.
            unsafe {
                match C::PATH {
                    CpuPath::Avx512 => {
                        in_vectors!(__m512i, _mm512_set1_epi32, _mm512_madd_epi16, _mm512_add_epi32)
                    }
                    CpuPath::Avx2 => {
                        in_vectors!(__m256i, _mm256_set1_epi32, _mm256_madd_epi16, _mm256_add_epi32)
                    }
                    CpuPath::Portable | CpuPath::Neon => {
                        in_vectors!(__m128i, _mm_set1_epi32, _mm_madd_epi16, _mm_add_epi32)
                    }
                }
            }
        }
        all(target_arch = "wasm32", target_feature = "simd128") => {
            use std::arch::wasm32::*;
            in_vectors!(v128, i32x4_splat, i32x4_dot_i16x8, i32x4_add)
        }
        _ => {
            let mut sums = [0_i32; WIDTH];
            for (pair, weights) in inputs.0.iter().zip(matrix) {
                for (sum, weights) in sums.iter_mut().zip(weights.0) {
                    let product = |half: usize| i32::from(pair[half]) * i32::from(weights[half]);
                    *sum = sum.wrapping_add(product(0) + product(1));
                }
            }
            sums
        }
    }
}
