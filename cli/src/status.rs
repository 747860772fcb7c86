//! The exit status.

/// How something ended. A batch ends as its worst job did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Passed = 0,
    Failed = 1,
    Error = 2,
    /// What a shell reports for a program that Ctrl-C ended.
    Interrupted = 130,
}

impl Status {
    pub const ALL: [Self; 4] = [Self::Passed, Self::Failed, Self::Error, Self::Interrupted];

    pub fn name(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Error => "error",
            Self::Interrupted => "interrupted",
        }
    }

    /// How many passed, failed, and could not be run to their end.
    pub fn tally(statuses: impl Iterator<Item = Self>) -> [usize; 3] {
        let mut tally = [0; 3];
        statuses.for_each(|status| tally[status.min(Self::Error) as usize] += 1);
        tally
    }
}
