//! Order through atomic operations and fences.
//!
//! A work-item that releases leaves its [`Past`] at the address of an atomic write, and one that acquires by reading
//! that address takes what is there. A scope that is no wider than a work-group does neither for other groups.
//!
//! Where many work-items acquire at many addresses, their pasts can differ so much that to join them would take time
//! that grows with the square of the range. Once the joins have had their allowance, all addresses count as one.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::ops::Range;

use compiler::probes::Order;

use super::past::Past;

/// How many nodes the joins may visit: in any launch, and for each atomic operation or fence.
const FREE_WORK: u64 = 1 << 21;
const WORK_FOR_EACH: u64 = 128;

/// The key in a past of a time before which every access counts as ordered.
pub const EVERYTHING: u64 = u64::MAX;

/// One for the work-items of the current group, and one for all.
#[derive(Clone, Default)]
struct Scoped {
    near: Past,
    far: Past,
}

#[derive(Clone, Default)]
struct Item {
    /// What comes before whatever it does now.
    known: Past,
    /// The part of that which it owes to fences and barriers alone, whatever any atomic operation read.
    certain: Past,
    /// Its accesses before its fences, which become certain for the items that it meets.
    offered: Past,
    /// What its relaxed reads have found, from its own group and from others. A fence acquires that.
    seen: Scoped,
    /// What came before its fences. A relaxed write releases that.
    fenced: Scoped,
}

/// What has been released at one address.
#[derive(Default)]
struct Left {
    past: Scoped,
    /// The last group that released there, which `past.near` is for.
    group: u64,
}

/// Where an atomic operation is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Address {
    Any,
    Host(usize),
    /// A region and an offset.
    Local(usize, u64),
}

impl Address {
    /// The key in a past of the turn before which the atomic operations here are ordered. No agent has it.
    pub fn key(self) -> u64 {
        match self {
            Self::Any => EVERYTHING,
            Self::Host(address) => 1 << 63 | address as u64,
            Self::Local(region, offset) => 3 << 62 | (region as u64) << 32 | offset,
        }
    }
}

#[derive(Default)]
pub struct Handover {
    group: u64,
    size: usize,
    /// Empty until something in the group is acquired or fenced.
    items: Vec<Item>,
    left: BTreeMap<Address, Left>,
    /// Whether an item has learnt something since the whole group shared what it knew.
    has_news: bool,
    work: u64,
    operations: u64,
    is_blurred: bool,
}

impl Handover {
    pub fn begin_group(&mut self, group: u64, size: usize) {
        (self.group, self.size, self.has_news) = (group, size, false);
        self.items.clear();
        self.left.split_off(&Address::Local(0, 0));
    }

    /// Whether an atomic operation that does not itself release can have no effect on order.
    pub fn is_idle(&self) -> bool {
        self.items.is_empty() && self.left.is_empty()
    }

    /// What comes before an item's access, which may or may not rely on what atomic operations have read.
    pub fn known(&self, item: usize, relies: bool) -> Option<&Past> {
        self.items.get(item).map(|item| if relies { &item.known } else { &item.certain })
    }

    pub fn is_overworked(&self) -> bool {
        !self.is_blurred && self.work > FREE_WORK + WORK_FOR_EACH * self.operations
    }

    /// Stops telling addresses apart, and takes whatever came before `now` to have been handed to everyone.
    pub fn blur(&mut self, now: u64) {
        let mut all = Past::default();
        all.raise(EVERYTHING, now);
        let past = Scoped { near: Past::default(), far: all.clone() };
        self.items.resize(self.size, Item::default());
        for Item { known, seen, fenced, .. } in &mut self.items {
            (*known, *seen, *fenced) = (all.clone(), Scoped::default(), past.clone());
        }
        self.left = [(Address::Any, Left { past, group: self.group })].into();
        self.is_blurred = true;
    }

    fn item(&mut self, item: usize) -> (&mut Item, &mut u64) {
        self.items.resize(self.size, Item::default());
        (self.has_news, self.operations) = (true, self.operations + 1);
        (&mut self.items[item], &mut self.work)
    }

    /// `own` adds the item's accesses so far to a past.
    pub fn fence(&mut self, item: usize, order: Order, own: impl Fn(&mut Past)) {
        let (Item { known, seen, fenced, offered, .. }, work) = self.item(item);
        if order.acquires {
            known.join(&core::mem::take(&mut seen.near), work);
            if !order.is_narrow {
                known.join(&core::mem::take(&mut seen.far), work);
            }
        }
        if order.releases {
            let past = if order.is_narrow { &mut fenced.near } else { &mut fenced.far };
            own(offered);
            past.join(known, work);
            own(past);
        }
    }

    pub fn read(&mut self, item: usize, address: Address, order: Order) {
        let address = if self.is_blurred { Address::Any } else { address };
        let Some(left) = self.left.get(&address) else { return };
        let (is_near, Scoped { near, far }) = (left.group == self.group, left.past.clone());
        let (Item { known, seen, .. }, work) = self.item(item);
        let taker = match (order.acquires, is_near) {
            (true, _) => known,
            (false, true) => &mut seen.near,
            (false, false) => &mut seen.far,
        };
        if is_near {
            taker.join(&near, work);
        }
        if is_near || !order.is_narrow {
            taker.join(&far, work);
        }
    }

    /// `own` is as for a fence. `turn` is the write's place among the atomic operations at its address: whoever takes
    /// what it leaves comes after it too, although it follows the fence.
    pub fn write(&mut self, item: usize, address: Address, turn: u64, order: Order, own: impl Fn(&mut Past)) {
        let key = address.key();
        let (address, work) = (if self.is_blurred { Address::Any } else { address }, &mut self.work);
        self.operations += 1;
        if order.is_store && !self.is_blurred {
            self.left.remove(&address);
        }
        let nobody = Item::default();
        let Item { known, fenced, .. } = self.items.get(item).unwrap_or(&nobody);
        if !order.releases && fenced.near.is_empty() && fenced.far.is_empty() {
            return;
        }
        let Left { past: Scoped { near, far }, group } = self.left.entry(address).or_default();
        if core::mem::replace(group, self.group) != self.group {
            *near = Past::default();
        }
        if !order.widens_fences {
            near.join(&fenced.near, work);
        }
        let past = if order.is_narrow { near } else { far };
        past.raise(key, turn);
        past.join(&fenced.far, work);
        if order.widens_fences {
            past.join(&fenced.near, work);
        }
        if order.releases {
            past.join(known, work);
            own(past);
        }
    }

    /// These items have met. Each now knows what any knew or had fenced, and can release what any had fenced.
    pub fn share(&mut self, items: Range<usize>) {
        let (is_all, work) = (items.len() == self.size, &mut self.work);
        let Some(items) = self.items.get_mut(items).filter(|_| self.has_news) else { return };
        let (mut known, mut certain, mut fenced) = (Past::default(), Past::default(), Scoped::default());
        for item in &*items {
            known.join(&item.known, work);
            certain.join(&item.certain, work);
            certain.join(&item.offered, work);
            fenced.near.join(&item.fenced.near, work);
            fenced.far.join(&item.fenced.far, work);
        }
        known.join(&fenced.near, work);
        known.join(&fenced.far, work);
        for item in items {
            (item.known, item.certain, item.fenced) = (known.clone(), certain.clone(), fenced.clone());
            item.offered = Past::default();
        }
        self.has_news = !is_all;
    }
}
