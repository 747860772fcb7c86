//! How far a launch is to go.

/// How far the focus is to go, [forwards](super::Stop::go) or [backwards](super::Stop::go_back). A breakpoint, a
/// watchpoint or a fault may stop it sooner. A count of 0 is taken as 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Motion {
    /// To the end, as it does if nothing is said; or back to the beginning.
    Continue,
    /// This many lines, into calls.
    Step(usize),
    /// This many lines of the chosen call.
    Next(usize),
    /// This many SPIR-V instructions.
    Instructions(usize),
    /// Until the chosen call returns; or back to where it was made.
    Finish,
    /// To a line of the chosen call that is further down than its own, which leads out of a loop; or back to one that
    /// is further up.
    Until,
}

/// A file and a line in it.
pub type Line = (u32, u32);

/// What a session waits for, besides breakpoints and watchpoints.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Goal {
    /// Any work-item's next step.
    #[default]
    Anything,
    /// The focus begins a line in a call that is no deeper than this.
    Line(usize),
    /// The focus comes to a step in a call that is less deep than this.
    Instruction(usize),
    /// The focus begins a line that is after, before or at this one; or leaves the call of this depth.
    After(usize, Line),
    Before(usize, Line),
    At(usize, Line),
    /// A work-item of a later group starts.
    Item(u64, usize),
    Nothing,
    /// Not even those, or a fault.
    Detached,
}

impl Goal {
    /// With its count, for a focus whose chosen call has this depth and line.
    pub fn of(motion: Motion, depth: usize, line: Line, is_backwards: bool) -> (Self, usize) {
        match motion {
            Motion::Continue => (Self::Nothing, 1),
            Motion::Step(count) => (Self::Line(usize::MAX), count),
            Motion::Next(count) => (Self::Line(depth), count),
            Motion::Instructions(count) => (Self::Instruction(usize::MAX), count),
            Motion::Finish => (Self::Instruction(depth), 1),
            Motion::Until if is_backwards => (Self::Before(depth, line), 1),
            Motion::Until => (Self::After(depth, line), 1),
        }
    }

    /// Whether it is about the steps of the focus.
    pub fn follows_focus(self) -> bool {
        !matches!(self, Self::Anything | Self::Item(..) | Self::Nothing | Self::Detached)
    }

    /// Whether a step of the focus meets it.
    pub fn is_met(self, depth: usize, line: Line, begins_line: bool) -> bool {
        match self {
            Self::Line(most) => begins_line && depth <= most,
            Self::Instruction(limit) => depth < limit,
            Self::After(own, from) => depth < own || begins_line && depth == own && line > from,
            Self::Before(own, from) => depth < own || begins_line && depth == own && line < from,
            Self::At(own, wanted) => depth < own || begins_line && line == wanted,
            Self::Anything | Self::Item(..) | Self::Nothing | Self::Detached => false,
        }
    }
}
