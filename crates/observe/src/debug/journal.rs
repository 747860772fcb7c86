//! What memory that outlives a launch held before the launch wrote to it.
//!
//! It is kept by the host's addresses, since arguments may overlap. Only bytes that were written are ever put back.

use alloc::collections::BTreeMap;
use core::ops::Range;

use engine::exec::View;

use crate::scene::{Area, Scene};

const PAGE: usize = u64::BITS as usize;

#[derive(Clone, Copy)]
struct Page {
    bytes: [u8; PAGE],
    /// A bit for each byte that is kept.
    kept: u64,
}

#[derive(Default)]
pub struct Journal {
    pages: BTreeMap<usize, Page>,
}

/// Where an area is in the host's memory, if a launch can change it there.
fn host_of(area: &Area) -> Option<usize> {
    area.host.filter(|_| area.is_writable)
}

impl Page {
    const EMPTY: Self = Self { bytes: [0; PAGE], kept: 0 };

    fn keep(&mut self, index: usize, byte: impl FnOnce() -> u8) {
        if self.kept >> index & 1 == 0 {
            (self.bytes[index], self.kept) = (byte(), self.kept | 1 << index);
        }
    }

    fn kept(&self) -> impl Iterator<Item = (usize, u8)> {
        self.bytes.iter().copied().enumerate().filter(|(index, _)| self.kept >> index & 1 != 0)
    }
}

impl Journal {
    /// About how much memory it takes.
    pub fn size(&self) -> usize {
        self.pages.len() * 2 * size_of::<Page>()
    }

    /// Comes before the active lanes write `size` bytes each, where a probe's operands say.
    pub fn expect_write(&mut self, scene: &Scene, view: &View, size: u8) {
        scene.each_region(view, |region, lanes| {
            let (area, offsets, mut run) = (&scene.areas[region], view.operand(1), 0..0);
            if area.address != 0 && host_of(area).is_none() {
                return;
            }
            for offset in lanes.iter().map(|lane| offsets.get(lane)) {
                if !area.holds(offset, size) {
                    self.keep_address(scene, view, area.address.wrapping_add(offset), size);
                } else if run.end == offset {
                    run.end += u64::from(size);
                } else {
                    self.keep(scene, view, region, core::mem::replace(&mut run, offset..offset + u64::from(size)));
                }
            }
            self.keep(scene, view, region, run);
        });
    }

    /// Where arguments overlap, a pointer may lead out of its own region and into another.
    fn keep_address(&mut self, scene: &Scene, view: &View, address: u64, size: u8) {
        for (region, area) in scene.areas.iter().enumerate() {
            let offset = address.wrapping_sub(area.address);
            if area.holds(offset, size) {
                self.keep(scene, view, region, offset..offset + u64::from(size));
            }
        }
    }

    /// Comes before these bytes, which are within the region, are written.
    pub fn keep(&mut self, scene: &Scene, view: &View, region: usize, offsets: Range<u64>) {
        let Some(host) = host_of(&scene.areas[region]) else { return };
        let (mut start, end) = (host + offsets.start as usize, host + offsets.end as usize);
        while start < end {
            let (page, stop) =
                (self.pages.entry(start / PAGE).or_insert(Page::EMPTY), end.min((start | (PAGE - 1)) + 1));
            for address in start..stop {
                page.keep(address % PAGE, || view.read(region, 0, (address - host) as u64).unwrap_or(0));
            }
            start = stop;
        }
    }

    /// Takes in the journal of what came next.
    pub fn append(&mut self, later: Self) {
        for (number, later) in later.pages {
            let merge = |page: &mut Page| later.kept().for_each(|(index, byte)| page.keep(index, || byte));
            self.pages.entry(number).and_modify(merge).or_insert(later);
        }
    }

    /// Puts back what it has kept.
    pub fn undo(self, scene: &Scene, view: &mut View) {
        for (region, area) in scene.areas.iter().enumerate() {
            let Some(host) = host_of(area) else { continue };
            for (number, page) in self.pages.range(host / PAGE..=(host + area.len) / PAGE) {
                for (index, byte) in page.kept() {
                    // The rest of a page at either end is another area's.
                    _ = view.write(region, 0, (number * PAGE + index).wrapping_sub(host) as u64, byte);
                }
            }
        }
    }
}
