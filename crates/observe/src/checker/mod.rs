//! The checker: sends each probe to the part that judges it, and judges single accesses and values itself.

mod clock;
mod group;
mod ledger;
mod race;

use alloc::string::{String, ToString};
use alloc::{format, vec, vec::Vec};
use core::fmt;
use core::ops::ControlFlow;

use compiler::probes::{Detail, Hazard, Piece, Placed, Probe, Touch, Use};
use engine::exec::{Column, Lanes, View};
use engine::interface::{Fault, FaultKind, MemoryAccess, Space};

use self::group::Together;
use self::ledger::{Ledger, Words};
use self::race::Races;
use super::events::Events;
use super::finding::{Action, Class, Finding, Memory};
use super::scene::{Area, Scene};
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
    together: Together,
    strays: u32,
}

/// An access to one region.
#[derive(Clone, Copy)]
struct Sighting<'a> {
    scene: &'a Scene<'a>,
    placed: &'a Placed,
    access: Piece,
    region: usize,
    /// Where in the region the probe's offsets count from.
    start: u64,
    view: &'a View<'a>,
}

impl<'a> Sighting<'a> {
    /// Gives each lane's offset in the region.
    #[inline(always)]
    fn offsets(&self) -> impl Fn(usize) -> u64 + Copy + use<'a> {
        let (column, start) = (self.view.operand(1), self.start);
        move |lane| column.get(lane).wrapping_add(start)
    }

    fn area(&self) -> &Area<'_> {
        &self.scene.areas[self.region]
    }

    /// `words` gives the message, the label and the cure.
    fn note(&self, ledger: &mut Ledger, class: Class, lane: usize, words: impl Fn() -> (String, String, &'static str)) {
        let place = self.placed.place;
        ledger.note(self.scene, (class, [place; 2], self.region), self.view.first() + lane, || {
            let (message, label, help) = words();
            Words {
                message,
                marks: vec![(place, label)],
                variable: self.area().info.name.known().map(String::from),
                help,
                action: Some(Action::of(self.access.touch)),
                is_copy: self.access.is_async,
                other: None,
                memory: Some(Memory::new(self.area(), self.signed_offset(lane), self.access.size.into())),
            }
        });
    }

    fn signed_offset(&self, lane: usize) -> i64 {
        let offset = self.offsets()(lane);
        if self.scene.probed.symbols.address_bytes == 4 { (offset as i32).into() } else { offset as i64 }
    }

    fn note_misaligned(&self, ledger: &mut Ledger, lanes: Lanes) {
        let (Piece { touch, align, .. }, offsets) = (self.access, self.offsets());
        for lane in lanes.iter().filter(|&lane| !offsets(lane).is_multiple_of(align.into())) {
            self.note(ledger, Class::Misaligned, lane, || {
                let verb = if touch.writes() { "write to" } else { "read from" };
                let label = format!("offset {} is not a multiple of {align}", offsets(lane));
                let help = "a pointer that is cast must suit its new type; `vload` and `vstore` need less alignment";
                (format!("misaligned {verb} {}", self.area().quoted()), label, help)
            });
        }
    }

    /// Notes what the engine would have faulted on, in the engine's words.
    fn note_fault(&self, ledger: &mut Ledger, lane: usize) {
        let (area, offset) = (self.area(), self.offsets()(lane));
        let (kind, class, help) = if area.holds(offset, self.access.size) {
            (
                FaultKind::ReadOnly,
                Class::ReadOnly,
                "write to another buffer, or make this one without its read-only flag",
            )
        } else if area.address == 0 {
            (FaultKind::NullPointer, Class::NullPointer, "pass a buffer, or test the pointer before using it")
        } else if area.host.is_some() {
            let help = "guard the access, as in `if (i < n)`, or correct the index or the buffer's size";
            (FaultKind::OutOfBounds, Class::OutOfBounds, help)
        } else {
            (FaultKind::OutOfBounds, Class::OutOfBounds, "correct the index, or make the array large enough for it")
        };
        self.note(ledger, class, lane, || {
            let offset = self.signed_offset(lane);
            let access = MemoryAccess::new(area.info, area.len, offset, self.access.size, self.access.touch.writes());
            let fault = Fault::of_access(kind, access);
            (fault.headline().to_string(), fault.detail().to_string(), help)
        });
    }
}

/// `element 3`, or the byte if the region has no elements.
fn element_of(area: &Area, offset: u64) -> String {
    match area.info.element {
        0 => format!("byte {offset}"),
        size if offset.is_multiple_of(size.into()) => format!("element {}", offset / u64::from(size)),
        size => format!("byte {} of element {}", offset % u64::from(size), offset / u64::from(size)),
    }
}

/// The lanes in which a column is not zero. There are hardly ever any.
fn flagged(column: Column, lanes: Lanes) -> impl Iterator<Item = usize> {
    let lanes = if column.union(lanes, |value| value) == 0 { Lanes::default() } else { lanes };
    lanes.iter().filter(move |&lane| column.get(lane) != 0)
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

    fn access(&mut self, seen: &Sighting, mut lanes: Lanes) {
        let (access, area, column, offsets) = (seen.access, seen.area(), seen.view.operand(1), seen.offsets());
        let last = (area.len as u64).wrapping_sub(access.size.into());
        let offset_bits = column.union(lanes, |offset| offset.wrapping_add(seen.start));
        if offset_bits >> 63 != 0
            && let Some((region, start)) = seen.scene.allocation_of(seen.region)
        {
            let [before, within] = lanes.partition(|lane| offsets(lane) >> 63 != 0);
            self.access(&Sighting { region, start, ..*seen }, before);
            if within.count() > 0 {
                self.access(seen, within);
            }
            return;
        }
        let room = last.wrapping_sub(seen.start);
        let is_refused = access.touch.writes() && !area.is_writable;
        // The top bit is set by an offset that is negative or after the last, and by a region that is too short.
        if (offset_bits | last | column.union(lanes, |offset| room.wrapping_sub(offset))) >> 63 != 0 || is_refused {
            let [fine, stray] = lanes.partition(|lane| area.holds(offsets(lane), access.size) && !is_refused);
            stray.iter().for_each(|lane| seen.note_fault(&mut self.ledger, lane));
            (lanes, self.strays) = (fine, self.strays.saturating_add(1));
        }
        if offset_bits & u64::from(access.align - 1) != 0 {
            seen.note_misaligned(&mut self.ledger, lanes);
        }
        if access.is_unused {
            return;
        }
        if !area.is_readable && !access.replaces {
            for lane in lanes.iter() {
                seen.note(&mut self.ledger, Class::WriteOnly, lane, || {
                    let message = format!("read from {}, which is write-only", area.quoted());
                    (message, element_of(area, offsets(lane)), "make the buffer without its write-only flag")
                });
            }
        }
        if access.touch.writes() && area.info.space == Space::Global {
            self.unset(seen.scene, seen.placed, seen.view, (Use::Store, Some(area)), seen.view.operand(3), lanes);
        }
        self.races.access(seen, lanes, offset_bits, &mut self.ledger);
    }

    fn unset(
        &mut self,
        scene: &Scene,
        placed: &Placed,
        view: &View,
        (how, target): (Use, Option<&Area>),
        origins: Column,
        lanes: Lanes,
    ) {
        for lane in flagged(origins, lanes) {
            let origin = (origins.get(lane) as usize).min(scene.probed.origins.len() - 1);
            let unset = &scene.probed.origins[origin];
            self.ledger.note(scene, (Class::UnsetValue, [placed.place, unset.place], 0), view.first() + lane, || {
                let read = self.shadow.first_read[origin].map(|(region, offset)| (&scene.areas[region], offset));
                let variable = read.map_or(&*unset.name, |(area, _)| &*area.info.name);
                let (label, help) = match read {
                    Some((area, offset)) if unset.is_load => (
                        format!(
                            "{} of {} is read before anything is written to it",
                            element_of(area, offset),
                            area.quoted()
                        ),
                        match area.info.space {
                            Space::Local => {
                                "local memory does not start as zeros: write it, then `barrier`, then read it"
                            }
                            _ => "private memory does not start as zeros: give every element a value before it is read",
                        },
                    ),
                    _ if variable.is_empty() => (
                        "it comes from a variable that the module does not name".into(),
                        "give every variable a first value; compile with `-O0 -g` to be told which it is",
                    ),
                    _ => (
                        format!("`{variable}` is declared without a value"),
                        "give the variable a value where it is declared, or on every path that leads here",
                    ),
                };
                let what = match how {
                    Use::Branch => "decides a branch".into(),
                    Use::Address => "is used in an address".into(),
                    Use::Print => "is printed".into(),
                    Use::Store => format!("is stored to {}", target.map(Area::quoted).unwrap_or_default()),
                };
                let from = if variable.is_empty() { String::new() } else { format!(" from `{variable}`") };
                Words {
                    message: format!("an unset value{from} {what}"),
                    marks: vec![(placed.place, "the value matters here".into()), (unset.place, label)],
                    variable: (!variable.is_empty()).then(|| variable.into()),
                    help,
                    action: read.map(|_| Action::Read),
                    memory: read.map(|(area, offset)| Memory::new(area, offset as i64, 1)),
                    ..Words::default()
                }
            });
        }
    }

    fn hazard(&mut self, scene: &Scene, placed: &Placed, view: &View, hazard: Hazard) {
        let class = if hazard == Hazard::DivisionByZero { Class::DivisionByZero } else { Class::ConversionRange };
        for lane in flagged(view.operand(0), view.lanes()) {
            self.ledger.note(scene, (class, [placed.place; 2], 0), view.first() + lane, || {
                let (message, label, help) = match hazard {
                    Hazard::DivisionByZero => (
                        "integer division by zero",
                        "the result differs from device to device".into(),
                        "test the divisor first",
                    ),
                    Hazard::Conversion { is_single, bits, signed } => {
                        let raw = view.operand(1).get(lane);
                        let value = match is_single {
                            true => format!("{:?}", f32::from_bits(raw as u32)),
                            false => format!("{:?}", f64::from_bits(raw)),
                        };
                        let sign = if signed { "a signed" } else { "an unsigned" };
                        (
                            "conversion to an integer is out of range",
                            format!("{value} does not fit {sign} integer of {bits} bits"),
                            "clamp the value first, or use a saturating conversion such as `convert_uchar_sat`",
                        )
                    }
                };
                Words { message: message.into(), marks: vec![(placed.place, label)], help, ..Words::default() }
            });
        }
    }
}

impl Events for Checker {
    fn detail(&self) -> Detail {
        Detail::Check
    }

    fn begin(&mut self, scene: &Scene) -> Result<(), TooLarge> {
        // A launch that was dropped has left its sightings.
        drop(self.ledger.close());
        (self.shadow, self.races) = (Shadow::new(scene)?, Races::new(scene));
        Ok(())
    }

    fn begin_group(&mut self, scene: &Scene) {
        self.shadow.begin_group(scene);
        self.races.clock.begin_group(scene);
        self.together.begin_group(scene);
        self.strays = 0;
    }

    fn probe(&mut self, scene: &Scene, placed: &Placed, view: &mut View) -> ControlFlow<()> {
        self.shadow.probe(scene, placed, view);
        match placed.probe {
            Probe::Memory(access) => {
                if access.touch.is_atomic() {
                    self.races.clock.atomic(scene, view, access.touch == Touch::AtomicWrite, access.releases);
                }
                scene.each_region(view, |region, lanes| {
                    self.access(&Sighting { scene, placed, access, region, start: 0, view }, lanes);
                });
                view.forgive(self.strays < MAX_STRAYS_IN_A_GROUP);
            }
            Probe::Vector(access) => scene.each_region(view, |region, lanes| {
                Sighting { scene, placed, access, region, start: 0, view }.note_misaligned(&mut self.ledger, lanes);
            }),
            Probe::Use(how) => self.unset(scene, placed, view, (how, None), view.operand(0), view.lanes()),
            Probe::Hazard(hazard) => self.hazard(scene, placed, view, hazard),
            Probe::Barrier(fences) => {
                if self.together.arrive(scene, placed, view, &mut self.ledger) {
                    self.races.clock.barrier(fences);
                }
            }
            Probe::SubGroupBarrier => self.races.clock.sub_group_barrier(view),
            Probe::Fence => self.races.clock.fence(view),
            Probe::Copy => self.together.copy(scene, placed, view, &mut self.ledger),
            Probe::Issue => self.together.issue(placed, view),
            Probe::Await => self.together.wait(view),
            Probe::Start | Probe::Step(_) | Probe::Assign { .. } | Probe::Forget { .. } => {}
            Probe::OriginOf { .. } | Probe::UnsetBitsOf { .. } | Probe::Padding(_) => {}
            Probe::Turn { .. } | Probe::Replacement { .. } => {}
        }
        ControlFlow::Continue(())
    }

    fn end_group(&mut self, scene: &Scene) {
        self.together.end_group(scene, &mut self.ledger);
    }

    fn end(&mut self, scene: &Scene, fault: Option<(&Fault, View)>) {
        if let Some((fault, _)) = fault.filter(|(fault, _)| fault.kind() == FaultKind::BarrierDivergence) {
            self.together.divergence(scene, fault, &mut self.ledger);
        }
        (self.shadow, self.races) = Default::default();
        for finding in self.ledger.close() {
            match self.findings.iter_mut().find(|earlier| earlier.repeats(&finding)) {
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
