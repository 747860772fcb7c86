//! The same work in plain Rust, with the Fourier transform as it is defined.

use core::f32::consts::TAU;

use libm::{cosf, expf, hypotf, logf, sinf};

use crate::front_end::{BINS, FrontEnd, PLACES, SAMPLES, SCALE, TAPS};

pub fn agrees(frame: &[f32; SAMPLES], heard: &FrontEnd) -> bool {
    let feature = |i: usize| {
        let window = frame[i / BINS * BINS..][..BINS].iter().enumerate();
        let angle = |n: usize| TAU * (n * i % BINS) as f32 / BINS as f32;
        let [re, im] = [cosf, sinf].map(|wave| window.clone().map(|(n, sample)| sample * wave(angle(n))).sum());
        let magnitude = hypotf(re, im);
        logf(1.0 + magnitude) * expf(-0.01 * i as f32) + sinf(magnitude)
    };
    let score = |i: usize| {
        let (filter, place) = (i / PLACES, i % PLACES);
        let pairs = heard.levels[place * BINS..][..TAPS * BINS].iter().zip(&heard.weights[filter * TAPS * BINS..]);
        let sum = heard.bias[filter] + pairs.map(|(&a, &b)| i32::from(a) * i32::from(b)).sum::<i32>();
        ((i64::from(sum) * i64::from(SCALE.0)) >> SCALE.1).clamp(-128, 127) as i8
    };
    heard.features.iter().enumerate().all(|(i, found)| (found - feature(i)).abs() < 1e-4)
        && heard.scores.iter().enumerate().all(|(i, &found)| found == score(i))
}
