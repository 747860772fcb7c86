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
