//! Order through atomic operations and fences.
//!
//! A work-item that releases leaves its [`Past`] at the address of an atomic write, and one that acquires by reading
//! that address takes what is there. A scope that is no wider than a work-group does neither for other groups.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::ops::Range;

use compiler::probes::Order;

use super::past::Past;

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
    Host(usize),
    /// A region and an offset.
    Local(usize, u64),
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

    pub fn known(&self, item: usize) -> Option<&Past> {
        self.items.get(item).map(|item| &item.known)
    }

    fn item(&mut self, item: usize) -> &mut Item {
        self.items.resize(self.size, Item::default());
        self.has_news = true;
        &mut self.items[item]
    }

    /// `own` adds the item's accesses so far to a past.
    pub fn fence(&mut self, item: usize, order: Order, own: impl Fn(&mut Past)) {
        let Item { known, seen, fenced } = self.item(item);
        if order.acquires {
            known.join(&core::mem::take(&mut seen.near));
            if !order.is_narrow {
                known.join(&core::mem::take(&mut seen.far));
            }
        }
        if order.releases {
            let past = if order.is_narrow { &mut fenced.near } else { &mut fenced.far };
            past.join(known);
            own(past);
        }
    }

    pub fn read(&mut self, item: usize, address: Address, order: Order) {
        let Some(left) = self.left.get(&address) else { return };
        let (is_near, Scoped { near, far }) = (left.group == self.group, left.past.clone());
        let Item { known, seen, .. } = self.item(item);
        let taker = match (order.acquires, is_near) {
            (true, _) => known,
            (false, true) => &mut seen.near,
            (false, false) => &mut seen.far,
        };
        if is_near {
            taker.join(&near);
        }
        if is_near || !order.is_narrow {
            taker.join(&far);
        }
    }

    /// `own` is as for a fence.
    pub fn write(&mut self, item: usize, address: Address, order: Order, own: impl Fn(&mut Past)) {
        if order.is_store {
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
            near.join(&fenced.near);
        }
        let past = if order.is_narrow { near } else { far };
        past.join(&fenced.far);
        if order.widens_fences {
            past.join(&fenced.near);
        }
        if order.releases {
            past.join(known);
            own(past);
        }
    }

    /// These items have met. Each now knows what any knew or had fenced, and can release what any had fenced.
    pub fn share(&mut self, items: Range<usize>) {
        let is_all = items.len() == self.size;
        let Some(items) = self.items.get_mut(items).filter(|_| self.has_news) else { return };
        let (mut known, mut fenced) = (Past::default(), Scoped::default());
        for item in &*items {
            known.join(&item.known);
            fenced.near.join(&item.fenced.near);
            fenced.far.join(&item.fenced.far);
        }
        known.join(&fenced.near);
        known.join(&fenced.far);
        items.iter_mut().for_each(|item| (item.known, item.fenced) = (known.clone(), fenced.clone()));
        self.has_news = !is_all;
    }
}
