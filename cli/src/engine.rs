//! The flags that set up the engine, which every subcommand that builds or runs a kernel shares.

use spirloom::{Context, Device, Limit};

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
    #[command(flatten)]
    device: DeviceFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Limits, and imitating another device")]
pub struct DeviceFlags {
    /// Raise or lower a limit, as in `private-memory=16M`; `spirloom info` lists them
    #[arg(long = "limit", value_name = "NAME=N", env = LIMITS, value_parser = listed_limits)]
    limits: Vec<String>,
    /// The most work-items in a work-group
    #[arg(long, value_name = "N", env = "SPIRLOOM_MAX_GROUP_SIZE", value_parser = group_size)]
    max_group_size: Option<Size>,
    /// The bytes of local memory, as in 49152 or 48K
    #[arg(long, value_name = "BYTES", env = "SPIRLOOM_LOCAL_MEMORY", value_parser = local_memory)]
    local_memory: Option<Size>,
    /// The work-items in a sub-group, unless a kernel or a job requires another size
    #[arg(long, value_name = "N", env = "SPIRLOOM_SUB_GROUP_SIZE", value_parser = sub_group_size)]
    sub_group_size: Option<Size>,
}

const LIMITS: &str = "SPIRLOOM_LIMITS";

/// `None` if its variable is set to nothing.
type Size = Option<usize>;
type Setter = fn(Device, usize) -> Option<Device>;

const LOCAL_MEMORY: Setter = |device, bytes| device.with_limit(Limit::LocalMemory, bytes as u64);

fn limit(text: &str, set: Setter, allowed: String) -> Result<Size, String> {
    let number = text.parse().ok().filter(|&number| set(Device::default(), number).is_some());
    if number.is_some() || text.is_empty() { Ok(number) } else { Err(allowed) }
}

fn listed_limits(text: &str) -> Result<String, String> {
    Device::default().with_listed_limits(text).map(|_| text.to_owned())
}

fn group_size(text: &str) -> Result<Size, String> {
    limit(text, Device::with_max_work_group_size, format!("give 1 to {}", Device::default().max_work_group_size()))
}

fn local_memory(text: &str) -> Result<Size, String> {
    let device = Device::default().with_listed_limits(&format!("{}={text}", Limit::LocalMemory.name()));
    match device.ok().filter(|_| !text.contains(',')) {
        Some(device) => Ok(Some(device.local_memory_size() as usize)),
        None if text.is_empty() => Ok(None),
        None => Err(format!("give 0 to {}; the number may end in K, M or G", Limit::LocalMemory.most())),
    }
}

fn sub_group_size(text: &str) -> Result<Size, String> {
    limit(
        text,
        Device::with_sub_group_size,
        format!("give a power of two up to {}", Device::default().max_sub_group_size()),
    )
}

impl DeviceFlags {
    fn device(&self) -> Device {
        let device = Device::default().with_listed_limits(&self.limits.join(",")).unwrap_or_default();
        self.sizes().fold(device, |device, (_, set, size)| set(device, size).unwrap_or(device))
    }

    /// The same settings as the driver takes them.
    pub fn variables(&self) -> impl Iterator<Item = (&'static str, String)> {
        let limits = (!self.limits.is_empty()).then(|| (LIMITS, self.limits.join(",")));
        self.sizes().map(|(variable, _, size)| (variable, size.to_string())).chain(limits)
    }

    /// The sizes that are given, each with its variable.
    fn sizes(&self) -> impl Iterator<Item = (&'static str, Setter, usize)> {
        let all: [(_, Setter, _); 3] = [
            ("SPIRLOOM_MAX_GROUP_SIZE", Device::with_max_work_group_size, self.max_group_size),
            ("SPIRLOOM_LOCAL_MEMORY", LOCAL_MEMORY, self.local_memory),
            ("SPIRLOOM_SUB_GROUP_SIZE", Device::with_sub_group_size, self.sub_group_size),
        ];
        all.into_iter().filter_map(|(variable, set, limit)| Some((variable, set, limit??)))
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum OutOfBounds {
    /// Stop the launch
    #[value(alias = "")]
    Fault,
    /// Read zeros for the bytes outside and warn, as the driver does; a write stops the launch
    ZeroReads,
    /// Also drop writes
    Ignore,
}

/// A variable that is set to nothing counts as not set.
fn threads(text: &str) -> Result<usize, &'static str> {
    if text.is_empty() { Ok(0) } else { text.parse().map_err(|_| "--threads and SPIRLOOM_THREADS take a whole number") }
}

impl Engine {
    pub fn context(&self) -> Context {
        Context::new(self.device.device())
            .with_threads(self.threads)
            .with_chunk_width(self.chunk_width)
            .with_simd(!self.no_simd)
            .with_optimizer(!self.no_optimizer)
            .with_out_of_bounds(match self.out_of_bounds {
                OutOfBounds::Fault => spirloom::OutOfBounds::Fault,
                OutOfBounds::ZeroReads => spirloom::OutOfBounds::ZeroReads,
                OutOfBounds::Ignore => spirloom::OutOfBounds::Ignore,
            })
    }
}
