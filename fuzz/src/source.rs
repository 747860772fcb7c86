//! Compiles any bytes as OpenCL C, and checks what the compiler promises of every source.

use clc::{Options, Severity, Source, Target, compile};

const DEVICE: &str = include_str!("../../crates/clc/tests/clc/device.txt");
const STACK_BYTES: usize = 256 << 10;

/// The bits of `choices` pick the options. `headers` are the files `0.h`, `1.h` and so on, in any folder.
pub fn check(choices: u8, text: &[u8], headers: &[&[u8]]) {
    let is_chosen = |bit: u8| choices >> bit & 1 == 1;
    let words = ["-cl-std=CL3.0", "-g", "-Werror"].into_iter().zip(0..).filter(|&(_, bit)| is_chosen(bit));
    let options = Options::from_words(words.map(|(word, _)| word).chain(["-Ia", "-Ib"])).unwrap();
    let options = if is_chosen(3) { options.for_linking() } else { options };
    let target = Target::new(DEVICE.lines().filter(|_| !is_chosen(4)));
    let target = if is_chosen(5) { target.with_32_bit_addresses() } else { target };
    let mut read = |path: &str| {
        let number = path.rsplit('/').next().and_then(|name| name.strip_suffix(".h")?.parse::<usize>().ok());
        Ok(number.and_then(|number| headers.get(number)).map(|text| text.to_vec()))
    };
    let run = || compile(&Source::of_file("fuzz.cl", text), &options, &target, &mut read);
    let compilation = std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, run).unwrap().join().unwrap()
    });
    let (log, has_error) = (compilation.log(), compilation.diagnostics.iter().any(|it| it.severity == Severity::Error));
    assert_eq!(compilation.spirv.is_none(), has_error, "{log}");
    assert!(!log.contains(|c: char| c.is_control() && c != '\n'), "{log:?}");
}
