//! The flags that set up the engine, which every subcommand that builds or runs a kernel shares.

use spirloom::Context;

#[derive(clap::Args)]
#[command(next_help_heading = "Engine")]
pub struct Engine {
    /// Worker threads; 0 means one for each core
    #[arg(long, value_name = "N", env = "SPIRLOOM_THREADS", default_value = "0", value_parser = threads)]
    threads: usize,
    /// Work-items that one instruction runs for; 0 lets each kernel choose
    #[arg(long, value_name = "N", default_value_t = 0)]
    chunk_width: usize,
    /// Use the portable loops even where the CPU has SIMD
    #[arg(long)]
    no_simd: bool,
    /// Run kernels as the module gives them, without Spirloom's optimiser
    #[arg(long, alias = "no-optimiser")]
    no_optimizer: bool,
    /// What an access outside its buffer does
    #[arg(long, value_name = "ACTION", env = "SPIRLOOM_OUT_OF_BOUNDS", default_value = "fault")]
    out_of_bounds: OutOfBounds,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum OutOfBounds {
    /// Stop the launch
    #[value(alias = "")]
    Fault,
    /// Read zeros, drop writes and warn
    Ignore,
}

/// A variable that is set to nothing counts as not set.
fn threads(text: &str) -> Result<usize, &'static str> {
    if text.is_empty() { Ok(0) } else { text.parse().map_err(|_| "--threads and SPIRLOOM_THREADS take a whole number") }
}

impl Engine {
    pub fn context(&self) -> Context {
        Context::default()
            .with_threads(self.threads)
            .with_chunk_width(self.chunk_width)
            .with_simd(!self.no_simd)
            .with_optimizer(!self.no_optimizer)
            .with_out_of_bounds(match self.out_of_bounds {
                OutOfBounds::Fault => spirloom::OutOfBounds::Fault,
                OutOfBounds::Ignore => spirloom::OutOfBounds::Ignore,
            })
    }
}
