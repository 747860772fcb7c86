//! Which accesses are ordered before which.
//!
//! Groups run one after another, so a launch has one line of time. It moves on at each group, barrier, fence and
//! atomic operation, and never between plain accesses: lanes that run in lockstep are no more ordered than any others.
//!
//! Order through atomic operations is judged generously, so that a correct lock or flag is never reported. An access
//! comes before another if its work-item has since released, and the other's has then done any atomic operation,
//! whatever addresses the two used. Of earlier groups only the last release of each is kept.

use alloc::collections::BTreeMap;
use alloc::{vec, vec::Vec};

use compiler::probes::Fences;
use engine::exec::View;

use crate::scene::Scene;

const NUMBER_BITS: u32 = 16;
const ITEM_BITS: u32 = 11;
const TIME_BITS: u32 = 64 - ITEM_BITS - NUMBER_BITS;

/// The item that asynchronous copies are put down to, since no work-item may count on having done its own share.
pub const COPIER: usize = (1 << ITEM_BITS) - 1;

/// An access: its time, item and number. Zero is none, and later ones are greater.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Stamp(pub u64);

impl Stamp {
    #[inline(always)]
    pub fn new(time: u64, item: usize, number: u16) -> Self {
        Self((time << ITEM_BITS | item as u64) << NUMBER_BITS | u64::from(number))
    }

    pub fn time(self) -> u64 {
        self.0 >> (ITEM_BITS + NUMBER_BITS)
    }

    #[inline(always)]
    pub fn item(self) -> usize {
        (self.0 >> NUMBER_BITS) as usize & COPIER
    }

    pub fn number(self) -> usize {
        (self.0 as u16).into()
    }
}

/// The stamps in one address space that no barrier puts before the present.
#[derive(Clone, Copy)]
pub struct Unordered {
    /// Those from 1 up to this are from earlier groups.
    foreign_end: u64,
    since_barrier: u64,
}

impl Unordered {
    /// Whether it is such a stamp, and not one of `item`'s own.
    #[inline(always)]
    pub fn holds(self, stamp: Stamp, item: usize) -> bool {
        (stamp.0.wrapping_sub(1) < self.foreign_end) | (stamp.0 >= self.since_barrier) & (stamp.item() != item)
    }
}

/// The last time at which a work-item did each thing.
#[derive(Clone, Copy, Default)]
struct Times {
    fence: u64,
    release: u64,
    atomic: u64,
    sub_group_barrier: u64,
}

#[derive(Default)]
pub struct Clock {
    /// The group, and below it `tick_bits` bits of time within the group.
    now: u64,
    tick_bits: u32,
    /// Whether any access has the present time.
    is_used: bool,
    /// Set when the group has run out of ticks, after which nothing can be said.
    is_spent: bool,
    group_start: u64,
    local_barrier: u64,
    global_barrier: u64,
    items: Vec<Times>,
    /// For each group that has released, the last time at which it did.
    releases: BTreeMap<u64, u64>,
}

impl Clock {
    pub fn new(scene: &Scene) -> Self {
        let group_bits = u64::BITS - scene.grid.groups().leading_zeros();
        Self { tick_bits: TIME_BITS.saturating_sub(group_bits), ..Self::default() }
    }

    pub fn begin_group(&mut self, scene: &Scene) {
        self.now = (scene.group + 1) << self.tick_bits;
        (self.group_start, self.local_barrier, self.global_barrier) = (self.now, self.now, self.now);
        (self.is_used, self.is_spent) = (false, self.now >> TIME_BITS != 0);
        self.items = vec![Times::default(); scene.items];
    }

    pub fn group_of(&self, stamp: Stamp) -> u64 {
        (stamp.time() >> self.tick_bits) - 1
    }

    /// The time of an access that happens now.
    pub fn take_time(&mut self) -> Option<u64> {
        self.is_used = true;
        (!self.is_spent).then_some(self.now)
    }

    /// Gives a time that is later than that of every access so far.
    fn tick(&mut self) -> u64 {
        if core::mem::take(&mut self.is_used) && !self.is_spent {
            self.now += 1;
            self.is_spent = self.now >> self.tick_bits != self.group_start >> self.tick_bits;
        }
        self.now
    }

    pub fn unordered(&self, is_local: bool) -> Unordered {
        let first = |time| Stamp::new(time, 0, 0).0;
        match is_local {
            true => Unordered { foreign_end: 0, since_barrier: first(self.local_barrier) },
            false => Unordered { foreign_end: first(self.group_start) - 1, since_barrier: first(self.global_barrier) },
        }
    }

    /// Whether a barrier that orders only the other address space has come since.
    pub fn is_before_other_barrier(&self, stamp: Stamp) -> bool {
        (self.group_start..self.local_barrier.max(self.global_barrier)).contains(&stamp.time())
    }

    /// The whole group has arrived.
    pub fn barrier(&mut self, fences: Fences) {
        let (now, atomic) = (self.tick(), self.items.iter().map(|times| times.atomic).max().unwrap_or(0));
        if fences.local {
            self.local_barrier = now;
        }
        if fences.global {
            self.global_barrier = now;
        }
        for times in &mut self.items {
            (times.atomic, times.fence) = (atomic, if fences.global { now } else { times.fence });
        }
    }

    pub fn sub_group_barrier(&mut self, view: &View) {
        let now = self.tick();
        view.lanes().iter().for_each(|lane| self.items[view.first() + lane].sub_group_barrier = now);
    }

    pub fn fence(&mut self, view: &View) {
        let now = self.tick();
        view.lanes().iter().for_each(|lane| self.items[view.first() + lane].fence = now);
    }

    /// An atomic write releases all that came before it if it is meant to, and otherwise what came before a fence.
    pub fn atomic(&mut self, scene: &Scene, view: &View, writes: bool, releases: bool) {
        let (now, mut latest) = (self.tick(), 0);
        view.lanes().iter().for_each(|lane| {
            let times = &mut self.items[view.first() + lane];
            times.atomic = now;
            if writes {
                times.release = if releases { now } else { times.release.max(times.fence) };
                latest = latest.max(times.release);
            }
        });
        if latest != 0 {
            let release = self.releases.entry(scene.group).or_default();
            *release = latest.max(*release);
        }
    }

    /// Whether something other than a work-group barrier puts an access before what `item` does now.
    pub fn is_ordered(&self, scene: &Scene, earlier: Stamp, item: usize) -> bool {
        let Some(own) = self.items.get(item) else { return false };
        let (time, group) = (earlier.time(), self.group_of(earlier));
        if group != scene.group {
            return own.atomic != 0 && self.releases.get(&group).is_some_and(|&release| release > time);
        }
        let sub_group = scene.kernel.sub_group_size();
        let is_neighbour = earlier.item() / sub_group == item / sub_group;
        let has_released = self.items.get(earlier.item()).is_some_and(|other| other.release > time);
        is_neighbour && own.sub_group_barrier > time || has_released && own.atomic > time
    }
}
