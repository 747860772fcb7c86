//! The kernels of `keyword.cl`, at the sizes of a keyword spotter. Each runs in slices, and gives its longest.

use core::array;

use spirloom::{Buffer, Context, Error, Program, Queue};

use crate::{compare, count, noise, slices::longest};

pub static LOWERED: Program = spirloom::include_program!("keyword.rs");
static MODULE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/keyword.spv"));

/// A second of sound, in frames 20 ms apart.
pub const FRAMES: usize = 49;
const CHANNELS: usize = 16;
const TAPS: usize = 3;
const FILTERS: usize = 16;
const TRANSFORMS: usize = 64;
const BINS: usize = 16 * TRANSFORMS;

pub type Activations = [i8; FILTERS * FRAMES];
pub type Spectrum = [[f32; 2]; BINS];

pub struct Layer {
    pub input: [i8; (FRAMES + TAPS - 1) * CHANNELS],
    pub weights: [i8; FILTERS * TAPS * CHANNELS],
    pub biases: [i32; FILTERS],
    pub channels: i32,
    pub taps: i32,
    pub multiplier: i32,
    pub shift: i32,
}

impl Layer {
    pub fn new() -> Self {
        Self {
            input: array::from_fn(|i| noise(i) as i8),
            weights: array::from_fn(|i| noise(i * i) as i8),
            biases: array::from_fn(|i| noise(i) as i16 as i32),
            channels: CHANNELS as i32,
            taps: TAPS as i32,
            multiplier: 1_518_500_250,
            shift: 39,
        }
    }

    pub fn run(&self, queue: &mut Queue, out: &mut Activations, steps: u64) -> Result<u32, Error> {
        let (input, weights) = (Buffer::read_only(&self.input)?, Buffer::read_only(&self.weights)?);
        let (biases, out) = (Buffer::read_only(&self.biases)?, Buffer::borrowed(out));
        let mut kernel = LOWERED.kernel("conv1d")?;
        kernel.set_arg(0, &input)?;
        kernel.set_arg(1, &weights)?;
        kernel.set_arg(2, &biases)?;
        kernel.set_arg(3, &out)?;
        for (index, value) in (4..).zip([self.channels, self.taps, self.multiplier, self.shift]) {
            kernel.set_arg(index, value)?;
        }
        longest(queue.start(&kernel, [FRAMES, FILTERS])?, steps)
    }
}

pub fn build() -> Program {
    Program::build(&Context::default(), MODULE).unwrap()
}

#[inline(never)]
pub fn fft(program: &Program, queue: &mut Queue, out: &mut Spectrum, steps: u64) -> Result<(u32, u32), Error> {
    const COSINES: [f32; 5] = [1.0, 0.923_879_5, core::f32::consts::FRAC_1_SQRT_2, 0.382_683_43, 0.0];
    let twiddles: [[f32; 2]; 8] =
        array::from_fn(|k| if k < 4 { [COSINES[k], -COSINES[4 - k]] } else { [-COSINES[8 - k], -COSINES[k - 4]] });
    let sound: [f32; BINS] = array::from_fn(|i| f32::from(noise(i) as i8));
    let (sound, twiddles, out) = (Buffer::read_only(&sound)?, Buffer::read_only(&twiddles)?, Buffer::borrowed(out));
    let mut slice = Ok(0);
    let mut kernel = program.kernel("fft16")?;
    kernel.set_arg(0, &sound)?;
    kernel.set_arg(1, &twiddles)?;
    kernel.set_arg(2, &out)?;
    let whole = count(|| slice = queue.start(&kernel, TRANSFORMS).and_then(|launch| longest(launch, steps)));
    Ok((whole, slice?))
}

#[inline(never)]
pub fn features(queue: &mut Queue, spectrum: &Spectrum, steps: u64) -> Result<u32, Error> {
    let mut out = [0f32; BINS];
    let (spectrum, out) = (Buffer::read_only(spectrum)?, Buffer::borrowed(&mut out));
    let mut kernel = LOWERED.kernel("features")?;
    kernel.set_arg(0, &spectrum)?;
    kernel.set_arg(1, &out)?;
    longest(queue.start(&kernel, BINS)?, steps)
}

#[inline(never)]
pub fn race_fft(queue: &mut Queue) {
    let mut spectra = [[[0.0; 2]; BINS]; 2];
    let (lowered, _) = fft(&LOWERED, queue, &mut spectra[0], u64::MAX).unwrap();
    let (built, _) = fft(&build(), queue, &mut spectra[1], u64::MAX).unwrap();
    assert!(spectra[0] == spectra[1], "fft16 gives other results when it is built here");
    compare("fft16, built here", built, ("lowered", lowered), 5.0);
}
