//! Watchpoints.

use alloc::sync::Arc;
use alloc::vec::Vec;

use compiler::probes::symbols::{Place, Symbols};
use compiler::probes::{Placed, Probe};
use engine::exec::View;
use engine::interface::Space;

use super::answers::Result;
use super::history::Time;
use super::inspector::{Inspector, Object, Store, Term};
use super::value::Value;
use crate::scene::Scene;

/// The bytes of an object that a watchpoint compares: all of local memory by default.
const MAX_WATCHED: u64 = 256 << 10;

pub struct Watch {
    home: Home,
    /// Where the group that is running has it, if `is_present`.
    object: Object,
    is_present: bool,
    size: u64,
    written: Option<Written>,
}

/// Whose memory is watched.
enum Home {
    /// That of one work-item, in the group that ends then.
    Item(usize, Time),
    /// That of each group, in the launch that ends then.
    Group(Time),
    /// The host's at this address, in any launch of the module that has these symbols.
    Host(usize, Arc<Symbols>),
}

/// A write that has yet to be looked at.
pub struct Written {
    pub item: usize,
    pub place: Place,
    /// The value before it, which may be cut short, and its bytes, which are not.
    pub old: Value,
    old_bytes: Vec<Option<u8>>,
}

impl Watch {
    pub fn new(inspector: Inspector, object: Object, now: Time) -> Result<Self> {
        inspector.bits(object, 1)?;
        let area = if let Store::Region(region) = object.store { Some(&inspector.scene.areas[region]) } else { None };
        let home = match area.map(|area| (area.host, area.info.space)) {
            Some((Some(host), _)) => Home::Host(host + object.offset as usize, inspector.scene.probed.symbols.clone()),
            Some((_, Space::Local)) => Home::Group(now.launch_end()),
            _ => Home::Item(inspector.item, now.group_end()),
        };
        Ok(Self { home, object, is_present: true, size: inspector.size(object.ty), written: None })
    }

    /// When its memory ceases to be.
    pub fn end(&self) -> Time {
        match self.home {
            Home::Item(_, end) | Home::Group(end) => end,
            Home::Host(..) => Time { launch: usize::MAX, ..Time::default() },
        }
    }

    pub fn begin_group(&mut self, scene: &Scene, now: Time) {
        self.written = None;
        self.is_present = match &self.home {
            Home::Item(_, end) => now.group_end() == *end,
            Home::Group(end) => now.launch_end() == *end,
            Home::Host(address, symbols) => {
                let areas = scene.areas.iter().enumerate().filter(|_| Arc::ptr_eq(symbols, &scene.probed.symbols));
                let places = areas.filter_map(|(region, area)| {
                    let offset = address.checked_sub(area.host?).filter(|&offset| offset < area.len)?;
                    Some((area.len - offset, region, offset))
                });
                let place = places.max().map(|(_, region, offset)| (Store::Region(region), offset as u64));
                place.map(|place| (self.object.store, self.object.offset) = place).is_some()
            }
        };
    }

    fn owner(&self) -> Option<usize> {
        if let Home::Item(item, _) = self.home { Some(item) } else { None }
    }

    fn value(&self, inspector: Inspector) -> Value {
        let inspector = Inspector { item: self.owner().unwrap_or(0), ..inspector };
        inspector.read(Term::Object(self.object)).unwrap_or_else(Value::Unreadable)
    }

    /// Remembers the value, if a write to it follows this probe.
    pub fn expect_write(&mut self, inspector: Inspector, placed: &Placed) {
        let Some(item) = self.writer(inspector.scene, placed, inspector.view) else { return };
        self.written = Some(match self.written.take() {
            Some(written) => Written { item, ..written },
            None => Written { item, place: placed.place, old: self.value(inspector), old_bytes: self.bytes(inspector) },
        });
    }

    /// The write that was expected and the value now, if it changed anything.
    pub fn take_change(&mut self, inspector: Inspector) -> Option<(Written, Value)> {
        let written = self.written.take().filter(|written| written.old_bytes != self.bytes(inspector))?;
        Some((written, self.value(inspector)))
    }

    /// Each of its bytes that is set and within its memory.
    fn bytes(&self, inspector: Inspector) -> Vec<Option<u8>> {
        let inspector = Inspector { item: self.owner().unwrap_or(0), ..inspector };
        let byte = |at| inspector.bits(self.object.part(at, self.object.ty), 1).ok();
        (0..self.size.min(MAX_WATCHED)).map_while(byte).map(|bits| bits.map(|bits| bits as u8)).collect()
    }

    /// The work-item that is about to write to it at a probe. Of several lanes, the last one's value stays.
    fn writer(&self, scene: &Scene, placed: &Placed, view: &View) -> Option<usize> {
        let overlaps = |start: u64, other: u64, len: u8| {
            other.wrapping_sub(start) < self.size || start.wrapping_sub(other) < len.into()
        };
        let writes = |lane: usize| match (&placed.probe, self.object.store) {
            (&Probe::Assign { slot, offset, size }, Store::Slot(own)) => {
                slot as usize == own && overlaps(self.object.offset, offset.into(), size)
            }
            (&Probe::Memory(access), Store::Region(own)) if access.touch.writes() => {
                // Arguments that overlap have the same addresses there.
                let start = scene.areas[own].address.wrapping_add(self.object.offset);
                let area = scene.areas.get(view.operand(0).get(lane) as usize);
                area.is_some_and(|area| {
                    overlaps(start, area.address.wrapping_add(view.operand(1).get(lane)), access.size)
                })
            }
            _ => false,
        };
        let is_relevant = self.is_present && matches!(placed.probe, Probe::Assign { .. } | Probe::Memory(_));
        let lanes = is_relevant.then(|| view.lanes())?;
        let items = lanes.iter().filter(|&lane| writes(lane)).map(|lane| view.first() + lane);
        items.filter(|&item| self.owner().is_none_or(|owner| owner == item)).last()
    }
}
