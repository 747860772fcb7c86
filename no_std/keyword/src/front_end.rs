//! The three kernels, one after another.

use core::f32::consts::TAU;
use core::mem::MaybeUninit;

use spirloom::{Buffer, Context, Error, Queue, Sizing};

mod kernels {
    spirloom::include_bindings!("keyword.rs");
}

/// A frame is this many windows, and each gives as many bins as it has samples.
pub const WINDOWS: usize = 16;
pub const BINS: usize = 16;
pub const SAMPLES: usize = WINDOWS * BINS;
/// The convolution's filters, the windows that each spans, and the places where it fits.
pub const FILTERS: usize = 8;
pub const TAPS: usize = 3;
pub const PLACES: usize = WINDOWS - TAPS + 1;
/// A sum is scaled by the first, over two to the power of the second.
pub const SCALE: (i32, i32) = (1187, 16);

const WORKING_MEMORY: usize = {
    const fn larger(a: usize, b: usize) -> usize {
        if a > b { a } else { b }
    }
    let sizing = Sizing::lanes(16);
    let transform = larger(kernels::fft16::working_memory(sizing), kernels::features::working_memory(sizing));
    larger(transform, kernels::conv1d::working_memory(sizing))
};

pub struct FrontEnd {
    memory: [MaybeUninit<u8>; WORKING_MEMORY],
    twiddles: [[f32; 2]; BINS / 2],
    pub weights: [i8; FILTERS * TAPS * BINS],
    pub bias: [i32; FILTERS],
    pub features: [f32; SAMPLES],
    pub levels: [i8; SAMPLES],
    pub scores: [i8; FILTERS * PLACES],
}

impl FrontEnd {
    /// With made-up weights.
    pub fn new() -> Self {
        let twiddle = |k| -TAU * k as f32 / BINS as f32;
        Self {
            memory: [MaybeUninit::uninit(); _],
            twiddles: core::array::from_fn(|k| [libm::cosf(twiddle(k)), libm::sinf(twiddle(k))]),
            weights: core::array::from_fn(|i| (i * i * 29 % 61) as i8 - 30),
            bias: core::array::from_fn(|i| 100 * i as i32 - 400),
            features: [0.0; _],
            levels: [0; _],
            scores: [0; _],
        }
    }

    /// Each frame is a fresh buffer, which the kernels read where it lies.
    pub async fn hear(&mut self, frame: &[f32; SAMPLES], slice: u64) -> Result<(), Error> {
        let mut queue = Queue::with_memory(&Context::default(), &mut self.memory);
        let (frame, twiddles) = (Buffer::read_only(frame)?, Buffer::read_only(&self.twiddles)?);
        let mut spectrum = [[0f32; 2]; SAMPLES];
        let mut spectrum = Buffer::borrowed(&mut spectrum);
        queue.start(&kernels::fft16(&frame, &twiddles, &mut spectrum)?, WINDOWS)?.with_slice(slice).await?;

        let mut features = Buffer::borrowed(&mut self.features);
        queue.start(&kernels::features(&spectrum, &mut features)?, SAMPLES)?.with_slice(slice).await?;
        drop(features);

        self.levels.iter_mut().zip(&self.features).for_each(|(level, feature)| *level = (feature * 32.0) as i8);
        let (levels, weights) = (Buffer::read_only(&self.levels)?, Buffer::read_only(&self.weights)?);
        let (bias, mut scores) = (Buffer::read_only(&self.bias)?, Buffer::borrowed(&mut self.scores));
        let kernel =
            kernels::conv1d(&levels, &weights, &bias, &mut scores, BINS as i32, TAPS as i32, SCALE.0, SCALE.1)?;
        queue.start(&kernel, [PLACES, FILTERS])?.with_slice(slice).await?;
        Ok(())
    }
}
