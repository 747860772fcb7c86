//! Builds and launches modules. The header's reserved word seeds the settings, so each input is also a `.spv` file.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use spirloom_fuzz::module::Module;
use spirloom_fuzz::{launch, mutate};

fuzz_target!(|module: &[u8]| {
    if let Some(&seed) = module.as_chunks().0.get(4) {
        launch::exercise(module, u32::from_le_bytes(seed).into());
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mut rng = fastrand::Rng::with_seed(seed.into());
    let Some(mut module) = Module::parse(&data[..size]) else { return fuzzer_mutate(data, size, max_size) };
    (0..8).find_map(|_| mutate::mutate(&mut module, &mut rng));
    match module.bytes() {
        bytes if bytes.len() > max_size => size.min(max_size),
        bytes => {
            data[..bytes.len()].copy_from_slice(&bytes);
            bytes.len()
        }
    }
});
