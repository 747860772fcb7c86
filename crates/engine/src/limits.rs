//! The limits that a user can change, each with its name, its default and the most that it can be.

const KIB: u32 = 1 << 10;
const MIB: u32 = 1 << 20;
const GIB: u32 = 1 << 30;

macro_rules! limits {
    ($($(#[$doc:meta])* $variant:ident $name:literal = $default:expr, at most $most:expr;)*) => {
        /// Something that a module or a launch could otherwise take without end.
        /// `Device::with_limit` raises or lowers it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Limit {
            $($(#[$doc])* $variant,)*
        }

        impl Limit {
            /// Every limit.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in messages, on the command line and in `SPIRLOOM_LIMITS`.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The most that it can be raised to.
            pub const fn most(self) -> u64 {
                (match self {
                    $(Self::$variant => $most,)*
                }) as u64
            }
        }

        const DEFAULTS: [u32; Limit::ALL.len()] = [$($default),*];
    };
}

limits! {
    /// The bytes in a module.
    ModuleSize "module-size" = 256 * MIB, at most GIB;
    /// A module's bound on ids. The default is what every SPIR-V consumer must accept.
    IdBound "id-bound" = 4 * MIB - 1, at most 64 * MIB;
    /// The types, or the constants, that lie inside one another. Each level takes some of the host's stack.
    TypeDepth "type-depth" = if crate::SMALL { 16 } else { 64 }, at most 255;
    /// The scalar operations in one kernel, once its calls are inlined.
    KernelSize "kernel-size" = 2_000_000, at most 32_000_000;
    /// The same, in all of a module's kernels together. It also bounds the work of reading the module.
    ProgramSize "program-size" = 8_000_000, at most 128_000_000;
    /// The bytes of a module's program-scope variables.
    ProgramData "program-data" = GIB, at most GIB;
    /// The bytes of private memory for one work-item.
    PrivateMemory "private-memory" = 4 * MIB, at most 64 * MIB;
    /// The bytes of local memory for one work-group.
    LocalMemory "local-memory" = 256 * KIB, at most 256 * MIB;
    /// The bytes that a launch takes for the registers, private memory and local memory of its work-items in flight.
    WorkingMemory "working-memory" = 2 * GIB, at most u32::MAX;
    /// The bytes that one launch prints. The rest are dropped. The default, which is the most, stands for no limit.
    PrintfOutput "printf-output" = u32::MAX, at most u32::MAX;
}

/// A value for each limit. Without `std` it takes no room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    #[cfg(feature = "std")]
    values: [u32; Limit::ALL.len()],
}

#[allow(missing_docs)]
impl Settings {
    pub const DEFAULT: Self = Self {
        #[cfg(feature = "std")]
        values: DEFAULTS,
    };

    #[inline(always)]
    pub const fn get(&self, limit: Limit) -> usize {
        #[cfg(feature = "std")]
        return self.values[limit as usize] as usize;
        #[cfg(not(feature = "std"))]
        return DEFAULTS[limit as usize] as usize;
    }

    #[cfg(feature = "std")]
    pub fn with(mut self, limit: Limit, value: u64) -> Option<Self> {
        self.values[limit as usize] = value.try_into().ok().filter(|_| value <= limit.most())?;
        Some(self)
    }
}
