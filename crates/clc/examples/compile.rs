//! Compiles a file for a device that has everything that Spirloom does.
//!
//! ```sh
//! cargo run -p spirloom-clc --example compile -- KERNEL.cl OUT.spv [--32] [--link] [BUILD OPTIONS]
//! ```

use std::error::Error;
use std::io::ErrorKind;
use std::process::ExitCode;
use std::{env, fs};

use spirloom_clc::{Options, Source, Target, compile};

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [input, output, rest @ ..] = &arguments[..] else { return Err("give a source and a module to write".into()) };
    let mut target = Target::new(include_str!("../tests/clc/device.txt").lines());
    let mut options = Options::from_words(rest.iter().filter(|word| !word.starts_with("--")))?;
    for switch in rest.iter().filter(|word| word.starts_with("--")) {
        match switch.as_str() {
            "--32" => target = target.with_32_bit_addresses(),
            "--link" => options = options.for_linking(),
            _ => return Err(format!("unknown option `{switch}`").into()),
        }
    }
    let mut read = |path: &str| match fs::read(path) {
        Err(error)
            if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::IsADirectory) =>
        {
            Ok(None)
        }
        other => other.map(Some).map_err(|error| error.to_string()),
    };
    let compilation = compile(&Source::of_file(input, &fs::read(input)?), &options, &target, &mut read);
    eprint!("{}", compilation.log());
    let Some(spirv) = compilation.spirv else { return Ok(ExitCode::FAILURE) };
    fs::write(output, spirv)?;
    Ok(ExitCode::SUCCESS)
}
