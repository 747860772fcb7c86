//! What the profiler counts, and the one table of names by which text, JSON and a job's bounds refer to it.

use alloc::format;
use alloc::string::String;
use core::fmt;
use core::iter::Sum;
use core::ops::AddAssign;

use engine::interface::Space;

use super::numbers::{grouped, percent};

/// The counts of an access, a line, a kernel or several kernels. Each is added up over all work-items.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// SPIR-V instructions, without jumps and without the loads and stores of plain variables.
    pub instructions: u64,
    /// Arithmetic on floating-point scalars. A multiply-add is two.
    pub float_operations: u64,
    /// Arithmetic, shifts and bitwise logic on integer scalars.
    pub integer_operations: u64,
    /// For each instruction, the lanes that ran it.
    pub active_lanes: u64,
    /// For each instruction, all the lanes of the warps that ran it.
    pub occupied_lanes: u64,
    /// How often a work-item came to a barrier.
    pub barriers: u64,
    /// The accesses to global memory, images too.
    pub global: Transfers,
    /// The accesses to constant memory.
    pub constant: Transfers,
    /// The accesses to local memory.
    pub local: Transfers,
    /// The accesses to private arrays, and to private variables whose address is taken.
    pub private: Transfers,
    /// The passes over local memory that warps need beyond the fewest possible.
    pub bank_conflicts: u64,
    /// For each access of a warp to global or constant memory, the different bytes that it wants.
    pub bytes_used: u64,
    /// For the same accesses, the bytes of the blocks that those lie in.
    pub bytes_fetched: u64,
}

/// The accesses to one address space. A vector or a struct that is moved whole is one access.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Transfers {
    /// Loads.
    pub reads: u64,
    /// Stores.
    pub writes: u64,
    /// Atomic operations, which count as neither of those.
    pub atomics: u64,
    /// The bytes of them all.
    pub bytes: u64,
}

impl Transfers {
    /// Reads, writes and atomic operations together.
    pub fn accesses(&self) -> u64 {
        self.reads + self.writes + self.atomics
    }
}

impl AddAssign for Transfers {
    fn add_assign(&mut self, other: Self) {
        self.reads += other.reads;
        self.writes += other.writes;
        self.atomics += other.atomics;
        self.bytes += other.bytes;
    }
}

impl Counts {
    /// The accesses to an address space.
    pub fn transfers(&self, space: Space) -> Transfers {
        *{ *self }.transfers_mut(space)
    }

    pub(super) fn transfers_mut(&mut self, space: Space) -> &mut Transfers {
        match space {
            Space::Global => &mut self.global,
            Space::Constant => &mut self.constant,
            Space::Local => &mut self.local,
            Space::Private => &mut self.private,
        }
    }

    fn operations(&self) -> u64 {
        self.float_operations + self.integer_operations
    }

    pub(super) fn active_share(&self) -> f64 {
        ACTIVE_SHARE.of(self).unwrap_or(0.0)
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.instructions += other.instructions;
        self.float_operations += other.float_operations;
        self.integer_operations += other.integer_operations;
        self.active_lanes += other.active_lanes;
        self.occupied_lanes += other.occupied_lanes;
        self.barriers += other.barriers;
        self.global += other.global;
        self.constant += other.constant;
        self.local += other.local;
        self.private += other.private;
        self.bank_conflicts += other.bank_conflicts;
        self.bytes_used += other.bytes_used;
        self.bytes_fetched += other.bytes_fetched;
    }
}

impl Sum for Counts {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        let mut sum = Self::default();
        all.for_each(|counts| sum += counts);
        sum
    }
}

/// A figure that follows from [`Counts`], with the name that the profiler's text, its JSON and a job's bounds give it.
///
/// ```
/// # use spirloom_observe::profile::{Count, Counts};
/// let conflicts = Count::named("bank-conflicts").unwrap();
/// assert_eq!(conflicts.of(&Counts::default()), Some(0.0));
/// ```
#[derive(Clone, Copy)]
pub struct Count {
    name: &'static str,
    formula: Formula,
}

#[derive(Clone, Copy)]
enum Formula {
    Whole(fn(&Counts) -> u64),
    /// A part and the whole.
    Share(fn(&Counts) -> [u64; 2]),
    Ratio(fn(&Counts) -> [u64; 2]),
}

const fn whole(name: &'static str, formula: fn(&Counts) -> u64) -> Count {
    Count { name, formula: Formula::Whole(formula) }
}

const fn share(name: &'static str, formula: fn(&Counts) -> [u64; 2]) -> Count {
    Count { name, formula: Formula::Share(formula) }
}

const fn ratio(name: &'static str, formula: fn(&Counts) -> [u64; 2]) -> Count {
    Count { name, formula: Formula::Ratio(formula) }
}

const ACTIVE_SHARE: Count = share("active-share", |it| [it.active_lanes, it.occupied_lanes]);
pub(super) const USED_SHARE: Count = share("used-share", |it| [it.bytes_used, it.bytes_fetched]);

impl Count {
    /// Every one, in the order in which they are shown.
    pub const ALL: &[Self] = &[
        whole("instructions", |it| it.instructions),
        ACTIVE_SHARE,
        whole("barriers", |it| it.barriers),
        whole("operations", Counts::operations),
        whole("float-operations", |it| it.float_operations),
        whole("integer-operations", |it| it.integer_operations),
        whole("global-reads", |it| it.global.reads),
        whole("global-writes", |it| it.global.writes),
        whole("global-atomics", |it| it.global.atomics),
        whole("global-accesses", |it| it.global.accesses()),
        whole("global-bytes", |it| it.global.bytes),
        whole("constant-reads", |it| it.constant.reads),
        whole("constant-bytes", |it| it.constant.bytes),
        whole("local-reads", |it| it.local.reads),
        whole("local-writes", |it| it.local.writes),
        whole("local-atomics", |it| it.local.atomics),
        whole("local-accesses", |it| it.local.accesses()),
        whole("local-bytes", |it| it.local.bytes),
        whole("private-reads", |it| it.private.reads),
        whole("private-writes", |it| it.private.writes),
        whole("private-accesses", |it| it.private.accesses()),
        whole("private-bytes", |it| it.private.bytes),
        whole("bank-conflicts", |it| it.bank_conflicts),
        whole("bytes-used", |it| it.bytes_used),
        whole("bytes-fetched", |it| it.bytes_fetched),
        USED_SHARE,
        ratio("operations-per-byte", |it| [it.operations(), it.global.bytes]),
        ratio("float-operations-per-byte", |it| [it.float_operations, it.global.bytes]),
    ];

    /// The one with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|count| count.name == name)
    }

    /// Such as `global-reads`.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// Whether it is a whole number. Otherwise it is a quotient, which for a share is from 0 to 1.
    pub fn is_whole(self) -> bool {
        matches!(self.formula, Formula::Whole(_))
    }

    /// Its value. A quotient has none if it would divide by zero.
    pub fn of(self, counts: &Counts) -> Option<f64> {
        self.of_terms(self.terms(counts))
    }

    /// The number, and what it is divided by if it is a quotient. Those of several runs can be added.
    pub(super) fn terms(self, counts: &Counts) -> [u64; 2] {
        match self.formula {
            Formula::Whole(formula) => [formula(counts), 0],
            Formula::Share(formula) | Formula::Ratio(formula) => formula(counts),
        }
    }

    pub(super) fn of_terms(self, [above, below]: [u64; 2]) -> Option<f64> {
        if self.is_whole() { Some(above as f64) } else { (below != 0).then(|| above as f64 / below as f64) }
    }

    /// Its value for people: `4,096`, `50%` or `0.25`. With no value it is `-`.
    pub fn show(self, counts: &Counts) -> String {
        match (self.formula, self.of(counts)) {
            (_, None) => "-".into(),
            (Formula::Whole(formula), _) => grouped(formula(counts)),
            (Formula::Share(_), Some(share)) => percent(share),
            (Formula::Ratio(_), Some(ratio)) => format!("{ratio:.*}", if ratio > 0.0 && ratio < 0.1 { 3 } else { 2 }),
        }
    }

    /// Those that have something to say. That there are no bank conflicts is news, where local memory is used.
    pub(super) fn notable(counts: &Counts) -> impl Iterator<Item = Self> {
        let is_news = |count: &Self| count.name == "bank-conflicts" && counts.local.accesses() > 0;
        Self::ALL.iter().copied().filter(move |count| count.of(counts).is_some_and(|it| it > 0.0) || is_news(count))
    }
}

impl PartialEq for Count {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Count {}

impl fmt::Debug for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Count").field(&self.name).finish()
    }
}
