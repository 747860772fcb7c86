//! The checker: sends each probe to the part that judges it.
//!
//! | Part | Judges or keeps |
//! |---|---|
//! | `access`, `values` | One access, and one value |
//! | `race`, `advice` | Two accesses to one place, and what to say of them |
//! | `clock`, `handover`, `past` | Which accesses are ordered: by barriers, and through atomic operations and fences |
//! | `barriers`, `copies` | What a whole work-group must do together |
//! | `ledger`, `causes` | The sightings, and which of them are one mistake |

mod access;
mod advice;
mod barriers;
mod causes;
mod clock;
mod copies;
mod handover;
mod ledger;
mod past;
mod race;
mod values;

use alloc::vec::Vec;
use core::fmt;
use core::ops::{ControlFlow, Range};

use compiler::probes::{Detail, Piece, Placed, Probe};
use engine::exec::{Lanes, View};
use engine::interface::{Fault, FaultKind};

use self::access::Sighting;
use self::barriers::Barriers;
use self::copies::Copies;
use self::ledger::Ledger;
use self::race::Races;
use super::events::Events;
use super::finding::{Class, Finding};
use super::scene::Scene;
use super::shadow::Shadow;
use crate::events::TooLarge;

/// A loop that looks for something beyond the end of its buffer would never end if it were given zeros for ever.
const MAX_STRAYS_IN_A_GROUP: u32 = 1 << 16;

/// Finds the mistakes of every [`Class`] in the launches that it observes.
///
/// A launch goes on after a bad access, which reads zero or is dropped. It ends with a fault at a divergent barrier,
/// and when one work-group has gone astray tens of thousands of times.
#[derive(Default)]
pub struct Checker {
    ledger: Ledger,
    findings: Vec<Finding>,
    /// How many of the findings have been handed out.
    taken: usize,
    shadow: Shadow,
    races: Races,
    barriers: Barriers,
    copies: Copies,
    mappings: Vec<Mapping>,
    strays: u32,
}

/// Memory that the host has mapped, by the host's addresses. It is for the driver, and not a stable interface.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mapping {
    pub bytes: Range<usize>,
    pub is_for_writing: bool,
}

impl Checker {
    /// A checker that reports every class.
    pub fn new() -> Self {
        Self::default()
    }

    /// Leaves a class out of the findings.
    #[must_use]
    pub fn allow(mut self, class: Class) -> Self {
        self.ledger.allowed.push(class);
        self
    }

    /// The findings of the launches that have ended since the last call, in the order in which they were seen.
    /// A mistake that has been handed out once is not handed out again.
    pub fn take_findings(&mut self) -> Vec<Finding> {
        self.findings[core::mem::replace(&mut self.taken, self.findings.len())..].to_vec()
    }

    /// Says what is mapped during the launches that follow.
    #[doc(hidden)]
    pub fn set_mappings(&mut self, mappings: Vec<Mapping>) {
        self.mappings = mappings;
    }

    /// A compare-and-exchange has been seen as a read, and has turned out to be a write in some lanes.
    fn exchanged(&mut self, seen: &Sighting, lanes: Lanes) {
        let (area, offsets, truths) = (seen.area(), seen.offsets(), seen.view.operand(2));
        let [lanes, _] = lanes.partition(|lane| area.holds(offsets(lane), seen.access.size));
        let [writers, _] = lanes.partition(|lane| truths.get(lane) != 0);
        if writers.count() > 0 {
            let offset_bits = seen.view.operand(1).union(writers, |offset| offset);
            self.races.access(seen, writers, offset_bits, &mut self.ledger);
        }
        self.races.clock.atomic(seen, lanes, writers);
    }
}

impl Events for Checker {
    fn detail(&self) -> Detail {
        Detail::Check
    }

    fn begin(&mut self, scene: &Scene) -> Result<(), TooLarge> {
        // A launch that was dropped has left its sightings.
        self.ledger.clear();
        (self.shadow, self.races) = (Shadow::new(scene)?, Races::new(scene));
        Ok(())
    }

    fn begin_group(&mut self, scene: &Scene) {
        self.shadow.begin_group(scene);
        self.races.clock.begin_group(scene);
        (self.barriers, self.copies, self.strays) = Default::default();
    }

    fn probe(&mut self, scene: &Scene, placed: &Placed, view: &mut View) -> ControlFlow<()> {
        self.shadow.probe(scene, placed, view);
        let each = |access: Piece, f: &mut dyn FnMut(&Sighting, _)| {
            scene.each_region(view, |region, lanes| {
                f(&Sighting { scene, placed, access, region, start: 0, view }, lanes)
            });
        };
        let (clock, ledger) = (&mut self.races.clock, &mut self.ledger);
        match placed.probe {
            Probe::Memory(access) => {
                each(access, &mut |seen, lanes| self.access(seen, lanes));
                view.forgive(self.strays < MAX_STRAYS_IN_A_GROUP);
            }
            Probe::Exchanged(access) => each(access, &mut |seen, lanes| self.exchanged(seen, lanes)),
            Probe::Vector(access) => each(access, &mut |seen, lanes| seen.note_misaligned(ledger, lanes)),
            Probe::Subscript(subscript) => {
                let access = Piece { touch: subscript.touch, ..Piece::default() };
                each(access, &mut |seen, lanes| seen.note_subscript(ledger, lanes, subscript));
            }
            Probe::Pixel { touch, axes, is_float } => {
                each(Piece { touch, ..Piece::default() }, &mut |seen, lanes| {
                    seen.note_pixel(ledger, lanes, axes, is_float)
                });
            }
            Probe::Use(how) => self.unset(scene, placed, view, (how, None), view.operand(0), view.lanes()),
            Probe::Hazard(hazard) => values::hazard(ledger, scene, placed, view, hazard),
            Probe::Barrier(fences) => {
                if self.barriers.arrive(scene, placed, view) {
                    self.copies.settle(scene, clock, ledger);
                    clock.barrier(placed.index, fences);
                }
            }
            Probe::SubGroupBarrier(fences) => clock.sub_group_barrier(view, fences),
            Probe::Fence(order) => clock.fence(view, order),
            Probe::Copy => self.copies.copy(scene, placed, view, clock, ledger),
            Probe::Issue => self.copies.issue(scene, placed, view, ledger),
            Probe::Wait | Probe::Await => self.copies.wait(scene, placed, view, ledger),
            Probe::Start | Probe::Step(_) | Probe::Assign { .. } | Probe::Forget { .. } => {}
            Probe::OriginOf { .. } | Probe::UnsetBitsOf { .. } | Probe::Padding(_) => {}
            Probe::Turn { .. } | Probe::Replacement { .. } | Probe::Bulk(..) => {}
        }
        ControlFlow::Continue(())
    }

    fn end_group(&mut self, scene: &Scene) {
        self.copies.end_group(scene, &mut self.races.clock, &mut self.ledger);
    }

    fn end(&mut self, scene: &Scene, fault: Option<(&Fault, View)>) {
        if let Some((fault, _)) = fault.filter(|(fault, _)| fault.kind() == FaultKind::BarrierDivergence) {
            self.barriers.divergence(scene, fault, &mut self.ledger);
        }
        (self.shadow, self.races) = Default::default();
        let earlier = self.findings.len();
        for finding in self.ledger.close(scene) {
            match self.findings[..earlier].iter_mut().find(|earlier| earlier.covers(&finding)) {
                Some(earlier) => earlier.count += finding.count,
                None => self.findings.push(finding),
            }
        }
    }
}

impl fmt::Debug for Checker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checker").field("allowed", &self.ledger.allowed).finish_non_exhaustive()
    }
}
