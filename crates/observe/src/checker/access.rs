//! Judges one access by itself: its bounds, its alignment, and what its memory allows.

use alloc::string::{String, ToString};
use alloc::{format, vec, vec::Vec};

use compiler::probes::{Part, Piece, Placed, Probe, Subscript, Touch, Use};
use engine::exec::{Lanes, View};
use engine::interface::{Fault, FaultKind, MemoryAccess, Space};

use super::Checker;
use super::causes::{Links, Tie, Trouble};
use super::clock::Stamp;
use super::ledger::{Ledger, Words};
use crate::finding::{Action, Class, Memory};
use crate::scene::{Area, Scene};
use crate::shadow;

/// An access to one region.
#[derive(Clone, Copy)]
pub struct Sighting<'a> {
    pub scene: &'a Scene<'a>,
    pub placed: &'a Placed,
    pub access: Piece,
    pub region: usize,
    /// Where in the region the probe's offsets count from.
    pub start: u64,
    pub view: &'a View<'a>,
}

/// `element 3`, or the byte if the region has no elements.
pub fn element_of(area: &Area, offset: u64) -> String {
    match area.info.element {
        0 => format!("byte {offset}"),
        size if offset.is_multiple_of(size.into()) => format!("element {}", offset / u64::from(size)),
        size => format!("byte {} of element {}", offset % u64::from(size), offset / u64::from(size)),
    }
}

impl<'a> Sighting<'a> {
    /// Gives each lane's offset in the region.
    #[inline(always)]
    pub fn offsets(&self) -> impl Fn(usize) -> u64 + Copy + use<'a> {
        let (column, start) = (self.view.operand(1), self.start);
        move |lane| column.get(lane).wrapping_add(start)
    }

    pub fn area(&self) -> &Area<'_> {
        &self.scene.areas[self.region]
    }

    /// The access of the kernel that left a stamp.
    pub fn earlier(&self, stamp: Stamp) -> Option<(&'a Placed, Piece)> {
        let placed = &self.scene.probed.probes[self.scene.probed.accesses[stamp.number()]];
        if let Probe::Memory(piece) = placed.probe { Some((placed, piece)) } else { None }
    }

    fn signed_offset(&self, lane: usize) -> i64 {
        let offset = self.offsets()(lane);
        if self.scene.probed.symbols.address_bytes == 4 { (offset as i32).into() } else { offset as i64 }
    }

    fn verb(&self, [reads, writes]: [&'static str; 2]) -> &'static str {
        if self.access.touch.writes() { writes } else { reads }
    }

    /// The words for a mistake in a lane's access, which is one with any other of its class in the region.
    pub fn words(&self, lane: usize, message: String, label: String, help: &str) -> Words {
        Words {
            variable: self.area().info.name.known().map(String::from),
            action: Some(Action::of(self.access.touch)),
            is_copy: self.access.is_async,
            memory: Some(Memory::new(self.area(), self.signed_offset(lane), self.access.size.into())),
            links: Links { ties: vec![Tie::Region(self.region)], ..Links::default() },
            ..Words::at(self.placed.place, message, label, help)
        }
    }

    pub fn note(&self, ledger: &mut Ledger, class: Class, lane: usize, words: impl FnOnce() -> Words) {
        ledger.note(self.scene, (class, [self.placed.place; 2], self.region), self.view.first() + lane, words);
    }

    pub fn note_misaligned(&self, ledger: &mut Ledger, lanes: Lanes) {
        let (align, offsets) = (self.access.align, self.offsets());
        for lane in lanes.iter().filter(|&lane| !offsets(lane).is_multiple_of(align.into())) {
            self.note(ledger, Class::Misaligned, lane, || {
                let message = format!("misaligned {} {}", self.verb(["read from", "write to"]), self.area().quoted());
                let help = "a pointer that is cast must suit its new type; `vload` and `vstore` need less alignment";
                self.words(lane, message, format!("offset {} is not a multiple of {align}", offsets(lane)), help)
            });
        }
    }

    /// A guard that is missing lets the same work-items stray in every buffer, and an index strays at every use.
    fn stray_links(&self, is_before: bool) -> Links {
        let ties = vec![Tie::End(self.region, is_before), Tie::Line(self.placed.place.file_line())];
        let causes = self.access.touch.writes().then_some(Trouble::LostWrite(self.region)).into_iter().collect();
        Links { ties, causes, is_stray: true, ..Links::default() }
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
            let words = self.words(lane, fault.headline().to_string(), fault.detail().to_string(), help);
            if class == Class::OutOfBounds { Words { links: self.stray_links(offset < 0), ..words } } else { words }
        });
    }

    pub fn note_subscript(&self, ledger: &mut Ledger, lanes: Lanes, Subscript { part, count, stride, .. }: Subscript) {
        for lane in lanes.iter() {
            self.note(ledger, Class::OutOfBounds, lane, || {
                let index = self.view.operand(2).get(lane) as i64;
                let (whole, name, help) = match part {
                    Part::Row => {
                        ("a row of", "a row", "correct the index, or make the rows longer: it reaches into another row")
                    }
                    Part::Array => {
                        ("an array inside", "an array", "correct the index, or make the array large enough for it")
                    }
                    Part::Vector => {
                        ("a vector in", "a vector", "correct the index: it must name one of the components")
                    }
                };
                let side = if index < 0 { "before the start" } else { "past the end" };
                let message = format!("{} {side} of {whole} {}", self.verb(["read", "write"]), self.area().quoted());
                let mut words = self.words(lane, message, format!("index {index} in {name} of {count}"), help);
                words.memory.iter_mut().for_each(|memory| memory.size = stride.try_into().unwrap_or(u32::MAX));
                words.links = self.stray_links(index < 0);
                words.links.causes.push(Trouble::Neighbour(self.placed.place, self.region));
                words
            });
        }
    }

    pub fn note_pixel(&self, ledger: &mut Ledger, lanes: Lanes, axes: u8, is_float: bool) {
        for lane in lanes.iter() {
            self.note(ledger, Class::OutOfBounds, lane, || {
                let operand = |index: usize| self.view.operand(index).get(lane);
                let coordinate = |axis: usize| match operand(1 + axis) as u32 {
                    bits if is_float => format!("{:?}", f32::from_bits(bits)),
                    bits => (bits as i32).to_string(),
                };
                let at: Vec<String> = (0..axes.into()).map(coordinate).collect();
                let size =
                    [operand(4) as u32, (operand(4) >> 32) as u32, operand(5) as u32].map(|size| size.to_string());
                let message = format!("{} outside the image {}", self.verb(["read", "write"]), self.area().quoted());
                let label = format!("({}) in an image of {}", at.join(", "), size[..at.len()].join(" x "));
                let help = self.verb([
                    "keep the coordinates inside the image, or read it with a sampler that clamps or repeats them",
                    "guard the write with the image's size",
                ]);
                Words { memory: None, links: self.stray_links(false), ..self.words(lane, message, label, help) }
            });
        }
    }
}

impl Checker {
    pub(super) fn access(&mut self, seen: &Sighting, mut lanes: Lanes) {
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
        let may_stray = (offset_bits | last) >> 63 != 0
            || offset_bits > last && column.union(lanes, |offset| room.wrapping_sub(offset)) >> 63 != 0;
        if may_stray || is_refused {
            let [fine, stray] = lanes.partition(|lane| area.holds(offsets(lane), access.size) && !is_refused);
            stray.iter().for_each(|lane| seen.note_fault(&mut self.ledger, lane));
            (lanes, self.strays) = (fine, self.strays.saturating_add(1));
        }
        if offset_bits & u64::from(access.align - 1) != 0 {
            seen.note_misaligned(&mut self.ledger, lanes);
        }
        if access.is_unused && access.touch == Touch::Read || area.info.space == Space::Private {
            return;
        }
        if area.host.is_some() {
            self.access_to_buffer(seen, lanes);
        }
        if access.is_conditional {
            let seen = Sighting { access: Piece { touch: Touch::AtomicRead, ..access }, ..*seen };
            return self.races.access(&seen, lanes, offset_bits, &mut self.ledger);
        }
        self.races.access(seen, lanes, offset_bits, &mut self.ledger);
        if access.touch.is_atomic() {
            self.races.clock.atomic(seen, lanes, if access.touch.writes() { lanes } else { Lanes::default() });
        }
    }

    fn access_to_buffer(&mut self, seen: &Sighting, lanes: Lanes) {
        let (access, area, offsets) = (seen.access, seen.area(), seen.offsets());
        if !area.is_readable && !access.replaces {
            for lane in lanes.iter() {
                seen.note(&mut self.ledger, Class::WriteOnly, lane, || {
                    let message = format!("read from {}, which is write-only", area.quoted());
                    seen.words(
                        lane,
                        message,
                        element_of(area, offsets(lane)),
                        "make the buffer without its write-only flag",
                    )
                });
            }
        }
        for mapping in self.mappings.iter().filter(|mapping| mapping.is_for_writing || access.touch.writes()) {
            let address = |lane: usize| area.host.unwrap_or(0) + offsets(lane) as usize;
            let is_within = |&lane: &usize| {
                address(lane) < mapping.bytes.end && mapping.bytes.start < address(lane) + usize::from(access.size)
            };
            for lane in lanes.iter().filter(is_within) {
                seen.note(&mut self.ledger, Class::Mapped, lane, || {
                    let (verb, purpose) = (
                        seen.verb(["read from", "write to"]),
                        if mapping.is_for_writing { "writing" } else { "reading" },
                    );
                    let message = format!("{verb} {}, which the host has mapped for {purpose}", area.quoted());
                    let help = "unmap it before the launch, and make the launch wait for that";
                    seen.words(lane, message, element_of(area, offsets(lane)), help)
                });
            }
        }
        if access.touch.writes() {
            self.unset(seen.scene, seen.placed, seen.view, (Use::Store, Some(area)), seen.view.operand(3), lanes);
            if !access.replaces {
                self.update(seen, lanes);
            }
            shadow::note_written(area, offsets, access.size, lanes);
        }
    }
}
