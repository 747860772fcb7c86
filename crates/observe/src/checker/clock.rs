//! Which accesses are ordered before which.
//!
//! Groups run one after another, so a launch has one line of time. It moves on at each group, barrier, fence, release
//! and copy, and never between plain accesses: lanes that run in lockstep are no more ordered than any others.
//!
//! A barrier orders all that came before it at once, which is all that most kernels need. Any other order is a
//! work-item's [`Past`]: for each **agent** and address space, the time before which its accesses are ordered.
//! What comes through atomic operations counts only for an access with a [`Reliance`] on them.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use compiler::probes::{Fences, Order, Reliance};
use engine::exec::{Lanes, View};

use super::access::Sighting;
use super::handover::{Address, EVERYTHING, Handover};
use super::past::Past;
use crate::scene::Scene;

const NUMBER_BITS: u32 = 16;
const ITEM_BITS: u32 = 11;
const TIME_BITS: u32 = 64 - ITEM_BITS - NUMBER_BITS;

/// The item that asynchronous copies are put down to, since no work-item may count on having done its own share.
pub const COPIER: usize = (1 << ITEM_BITS) - 1;

/// The agents of a group are its items, [`COPIER`], all its items together, and then each of its sub-groups.
const EVERYONE: usize = COPIER + 1;
const FIRST_SUB_GROUP: usize = EVERYONE + 1;

/// An agent's key in a past.
fn key(group: u64, is_local: bool, agent: usize) -> u64 {
    (group << 1 | u64::from(is_local)) << (ITEM_BITS + 1) | agent as u64
}

/// An access: its time, item and number. Zero is none. All the accesses of a copy have the time of its start.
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

    /// Its place among the atomic operations at one address, from 1. Those of one time are made lane by lane.
    fn turn(self) -> u64 {
        (self.0 >> NUMBER_BITS) + 1
    }

    pub fn number(self) -> usize {
        (self.0 as u16).into()
    }
}

fn address_of(seen: &Sighting, offset: u64) -> Address {
    seen.area().host.map_or(Address::Local(seen.region, offset), |start| Address::Host(start + offset as usize))
}

/// The stamps in one address space that no barrier or wait puts before the present.
#[derive(Clone, Copy)]
pub struct Unordered {
    /// Those from 1 up to this are from earlier groups.
    foreign_end: u64,
    since_barrier: u64,
    /// Those of copies, which no barrier ends.
    since_copy: u64,
}

impl Unordered {
    /// Whether it is such a stamp, and not one of `item`'s own. `HAS_COPIES` says whether the kernel makes any.
    #[inline(always)]
    pub fn holds<const HAS_COPIES: bool>(self, stamp: Stamp, item: usize) -> bool {
        let is_recent = match HAS_COPIES && stamp.item() == COPIER {
            true => stamp.0 >= self.since_copy,
            false => (stamp.0 >= self.since_barrier) & (stamp.item() != item),
        };
        (stamp.0.wrapping_sub(1) < self.foreign_end) | is_recent
    }

    /// Whether it may hold for a stamp with a time from `first` to `last`.
    pub fn may_hold(self, [first, last]: [u64; 2]) -> bool {
        Stamp::new(first, 0, 0).0 <= self.foreign_end
            || Stamp::new(last, 0, 0).0 >= self.since_barrier.min(self.since_copy)
    }

    /// Whether it is the current group's, since its last barrier.
    pub fn is_recent(self, stamp: Stamp) -> bool {
        stamp.0 >= self.since_barrier
    }
}

/// The times of the current group.
#[derive(Default)]
struct Group {
    number: u64,
    size: usize,
    sub_group_size: usize,
    start: u64,
    /// When it last met, whatever that ordered.
    meeting: u64,
    /// Here and below, for global memory and then for local.
    barriers: [u64; 2],
    /// The probes of those barriers.
    barrier_probes: [Option<usize>; 2],
    has_accessed: [bool; 2],
    /// For each item, its last sub-group barrier. It is empty until there is one.
    sub_group_barriers: Vec<[u64; 2]>,
    /// When each copy that is not over started.
    copies: BTreeSet<u64>,
    has_copied: bool,
}

impl Group {
    fn sub_group_barrier(&self, item: usize, is_local: bool) -> u64 {
        self.sub_group_barriers.get(item).map_or(0, |times| times[usize::from(is_local)])
    }

    /// Adds to a past the accesses before `now` that an item has made, or that its barriers and waits have ordered.
    fn add_own(&self, past: &mut Past, item: usize, now: u64, fences: Fences) {
        for is_local in [false, true].into_iter().filter(|&it| fences.has(it) && self.has_accessed[usize::from(it)]) {
            let mut raise = |agent: usize, time: u64| {
                if time > self.start {
                    past.raise(key(self.number, is_local, agent), time);
                }
            };
            raise(item, now);
            raise(EVERYONE, self.barriers[usize::from(is_local)]);
            raise(FIRST_SUB_GROUP + item / self.sub_group_size, self.sub_group_barrier(item, is_local));
            raise(COPIER, if self.has_copied { self.copies.first().copied().unwrap_or(now) } else { 0 });
        }
    }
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
    /// The start of the copy that the running chunk does its share of.
    pub copy_time: u64,
    /// Whether any access of the kernel relies on an atomic operation.
    pub heeds_atomics: bool,
    group: Group,
    handover: Handover,
}

impl Clock {
    pub fn new(scene: &Scene) -> Self {
        let group_bits = u64::BITS - scene.grid.groups().leading_zeros();
        Self { tick_bits: TIME_BITS.saturating_sub(group_bits), ..Self::default() }
    }

    pub fn begin_group(&mut self, scene: &Scene) {
        let (number, size, start) = (scene.group, scene.items, (scene.group + 1) << self.tick_bits);
        (self.now, self.is_used, self.is_spent) = (start, false, start >> TIME_BITS != 0);
        let sub_group_size = scene.kernel.sub_group_size().max(1);
        self.group = Group { number, size, sub_group_size, start, barriers: [start; 2], ..Group::default() };
        self.handover.begin_group(number, size);
    }

    pub fn group_of(&self, stamp: Stamp) -> u64 {
        (stamp.time() >> self.tick_bits) - 1
    }

    /// The time of an access that happens now.
    pub fn take_time(&mut self, is_local: bool, is_async: bool) -> Option<u64> {
        (self.is_used, self.group.has_accessed[usize::from(is_local)]) = (true, true);
        (!self.is_spent).then_some(if is_async { self.copy_time } else { self.now })
    }

    /// Gives a time that is later than that of every access so far.
    fn tick(&mut self) -> u64 {
        if core::mem::take(&mut self.is_used) && !self.is_spent {
            self.now += 1;
            self.is_spent = self.now >> self.tick_bits != self.group.start >> self.tick_bits;
        }
        self.now
    }

    pub fn unordered(&self, is_local: bool) -> Unordered {
        let first = |time| Stamp::new(time, 0, 0).0;
        Unordered {
            foreign_end: if is_local { 0 } else { first(self.group.start) - 1 },
            since_barrier: first(self.group.barriers[usize::from(is_local)]),
            since_copy: self.group.copies.first().map_or(u64::MAX, |&time| first(time)),
        }
    }

    /// Whether a barrier that orders only the other address space has come since.
    pub fn is_before_other_barrier(&self, stamp: Stamp) -> bool {
        (self.group.start..self.group.barriers[0].max(self.group.barriers[1])).contains(&stamp.time())
    }

    /// Whether a sub-group barrier that both items have passed has come since, whatever that ordered.
    pub fn is_before_sub_group_barrier(&self, stamp: Stamp, item: usize) -> bool {
        self.is_neighbour(stamp, item)
            && [false, true].into_iter().any(|is_local| self.group.sub_group_barrier(item, is_local) > stamp.time())
    }

    fn is_neighbour(&self, stamp: Stamp, item: usize) -> bool {
        let Group { number, sub_group_size, .. } = self.group;
        self.group_of(stamp) == number && stamp.item() / sub_group_size == item / sub_group_size
    }

    /// The probe of the last barrier that ordered one address space.
    pub fn last_barrier(&self, is_local: bool) -> Option<usize> {
        self.group.barrier_probes[usize::from(is_local)]
    }

    /// Whether the whole group has met since.
    pub fn is_before_meeting(&self, stamp: Stamp) -> bool {
        (self.group.start..self.group.meeting).contains(&stamp.time())
    }

    /// Gives the copy a time that no other has.
    pub fn start_copy(&mut self) -> u64 {
        self.is_used = true;
        let now = self.tick();
        self.group.copies.insert(now);
        (self.is_used, self.group.has_copied) = (true, true);
        now
    }

    pub fn end_copy(&mut self, start: u64) {
        self.group.copies.remove(&start);
    }

    /// The whole group has arrived.
    pub fn barrier(&mut self, probe: usize, fences: Fences) {
        self.group.meeting = self.tick();
        for is_local in [false, true].into_iter().filter(|&is_local| fences.has(is_local)) {
            self.group.barriers[usize::from(is_local)] = self.now;
            self.group.barrier_probes[usize::from(is_local)] = Some(probe);
        }
        self.handover.share(0..self.group.size);
    }

    pub fn sub_group_barrier(&mut self, view: &View, fences: Fences) {
        let (now, Group { size, sub_group_size, sub_group_barriers, .. }) = (self.tick(), &mut self.group);
        sub_group_barriers.resize(*size, [0; 2]);
        let mut end = 0;
        for item in view.lanes().iter().map(|lane| view.first() + lane) {
            for is_local in [false, true].into_iter().filter(|&is_local| fences.has(is_local)) {
                sub_group_barriers[item][usize::from(is_local)] = now;
            }
            if item >= end {
                let start = item - item % *sub_group_size;
                end = (start + *sub_group_size).min(*size);
                self.handover.share(start..end);
            }
        }
    }

    pub fn fence(&mut self, view: &View, order: Order) {
        let now = self.tick();
        for item in view.lanes().iter().map(|lane| view.first() + lane) {
            self.handover.fence(item, order, |past| self.group.add_own(past, item, now, order.fences));
        }
    }

    /// Comes after the operation has been recorded as an access, which it cannot itself have ordered.
    pub fn atomic(&mut self, seen: &Sighting, lanes: Lanes, writers: Lanes) {
        let (order, offsets) = (seen.access.order, seen.offsets());
        if !self.heeds_atomics || !order.releases && self.handover.is_idle() {
            return;
        }
        let time = self.now;
        let now = if writers.count() > 0 { self.tick() } else { time };
        for lane in lanes.iter() {
            let (item, address) = (seen.view.first() + lane, address_of(seen, offsets(lane)));
            // A work-item that does not look at what it read cannot know who has been there before it.
            if !seen.access.is_unused {
                self.handover.read(item, address, order);
            }
            if writers.contains(lane) {
                let turn = Stamp::new(time, item, 0).turn();
                self.handover
                    .write(item, address, turn, order, |past| self.group.add_own(past, item, now, order.fences));
            }
        }
        if self.handover.is_overworked() {
            let now = self.tick();
            self.handover.blur(now);
        }
    }

    /// Whether something other than a work-group barrier puts an access before what a lane does now, which may be its
    /// share of a copy. Both touch the byte at `offset`.
    pub fn is_ordered(&self, earlier: Stamp, seen: &Sighting, lane: usize, offset: u64, is_local: bool) -> bool {
        let (item, is_async) = (seen.view.first() + lane, seen.access.is_async);
        let (time, group, other) = (earlier.time(), self.group_of(earlier), earlier.item());
        let (is_near, sub_group) = (group == self.group.number, other / self.group.sub_group_size);
        if is_near && other == COPIER {
            return is_async && time == self.copy_time || !self.group.copies.contains(&time);
        }
        if !is_async && self.is_neighbour(earlier, item) && self.group.sub_group_barrier(item, is_local) > time {
            return true;
        }
        let Some(known) = self.handover.known(item, seen.access.reliance != Reliance::None) else { return false };
        let agents: &[usize] =
            if other == COPIER { &[COPIER] } else { &[other, EVERYONE, FIRST_SUB_GROUP + sub_group] };
        let mut keys = agents.iter().map(|&agent| key(group, is_local, agent)).chain([EVERYTHING]);
        keys.any(|key| known.get(key) > time)
            || seen.earlier(earlier).is_some_and(|(_, piece)| {
                let address = address_of(seen, offset - offset % u64::from(piece.size));
                piece.touch.is_atomic() && known.get(address.key()) >= earlier.turn()
            })
    }
}
