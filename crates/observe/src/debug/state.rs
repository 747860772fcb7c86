//! What the debugger keeps of the work-group that is running: where each work-item is, and its values.

use alloc::collections::BTreeSet;
use alloc::{vec, vec::Vec};
use core::ops::Range;

use compiler::probes::{Placed, Step, Wanted};
use engine::exec::View;

use super::inspector::locate;
use crate::events::TooLarge;
use crate::lockstep::Crowd;
use crate::scene::Scene;
use crate::shadow::Shadow;

const MAX_BYTES: u64 = 2 << 30;

#[derive(Default)]
pub struct State {
    pub shadow: Shadow,
    /// For each slot that the group has assigned, each item's bytes. One that is unset is `None`.
    slots: Vec<Vec<Option<u8>>>,
    sizes: Vec<usize>,
    /// The bytes of slots that the user has set since the kernel last did, by slot and position.
    replaced: BTreeSet<(usize, usize)>,
    /// The work-items that are about to take the latest step.
    pub active: Crowd,
    /// For each item, the last step that it came to, as an index into the probes.
    steps: Vec<Option<usize>>,
    /// For each depth of calls and each item, the frame and line that it is in.
    lines: Vec<Vec<(u32, (u32, u32))>>,
}

impl State {
    pub fn new(scene: &Scene) -> Result<Self, TooLarge> {
        let mut sizes = vec![0; scene.probed.slots.len()];
        scene.probed.slots.values().for_each(|slot| sizes[slot.number as usize] = slot.size as usize);
        let each_item = sizes.iter().fold(0, |sum: u64, &size| sum.saturating_add(2 * size as u64));
        let items = scene.grid.extent(0).iter().product::<usize>() as u64;
        let needed = each_item.saturating_mul(items);
        if needed > MAX_BYTES {
            return Err(TooLarge {
                what: "the debugger's copy of a work-group's values",
                needed,
                limit: Some(MAX_BYTES),
            });
        }
        let depths = scene.probed.frames.iter().map(|frame| frame.depth + 2).max().unwrap_or(0);
        let (slots, lines) = (vec![Vec::new(); sizes.len()], vec![Vec::new(); depths]);
        Ok(Self { shadow: Shadow::new(scene)?, slots, sizes, lines, ..Self::default() })
    }

    pub fn begin_group(&mut self, scene: &Scene) {
        self.shadow.begin_group(scene);
        self.slots.iter_mut().for_each(Vec::clear);
        self.lines.iter_mut().for_each(Vec::clear);
        self.steps = vec![None; scene.items];
        self.replaced.clear();
        self.active.parts.clear();
    }

    pub fn assign(&mut self, scene: &Scene, view: &View, slot: usize, offset: usize, size: usize) {
        let (bytes, stride, [values, origins]) =
            (&mut self.slots[slot], self.sizes[slot], [0, 1].map(|i| view.operand(i)));
        // Debug information may give one variable values of different types.
        if offset + size > stride {
            return;
        }
        bytes.resize(stride * scene.items, None);
        let first = view.first();
        view.lanes().iter().for_each(|lane| {
            let (place, is_set) = (&mut bytes[(first + lane) * stride + offset..][..size], origins.get(lane) == 0);
            place
                .iter_mut()
                .zip(values.get(lane).to_le_bytes())
                .for_each(|(place, byte)| *place = is_set.then_some(byte));
        });
        self.replaced.retain(|&(own, position)| {
            let is_assigned = || view.lanes().contains((position / stride).wrapping_sub(first));
            !(own == slot && (offset..offset + size).contains(&(position % stride)) && is_assigned())
        });
    }

    /// Sets some of an item's bytes in a slot, which must have them.
    pub fn replace(&mut self, scene: &Scene, slot: usize, item: usize, offset: usize, bytes: &[u8]) {
        self.slots[slot].resize(self.sizes[slot] * scene.items, None);
        for (position, &byte) in (item * self.sizes[slot] + offset..).zip(bytes) {
            self.slots[slot][position] = Some(byte);
            self.replaced.insert((slot, position));
        }
    }

    /// Tells the kernel what has replaced these bytes of a slot.
    pub fn answer(&self, scene: &Scene, view: &mut View, slot: usize, bytes: Range<usize>, wanted: Wanted) {
        if self.replaced.range((slot, 0)..(slot + 1, 0)).next().is_none() {
            return if let Wanted::Presence = wanted {
                view.answer(|_| 0)
            };
        }
        let (first, symbols) = (view.first(), &scene.probed.symbols);
        view.answer(|lane| {
            let start = (first + lane) * self.sizes[slot];
            let byte = |offset: usize| u64::from(self.byte(slot, first + lane, offset as u64).unwrap_or(0));
            let bits = bytes.clone().rev().fold(0, |bits, offset| bits << 8 | byte(offset));
            let place = || {
                let address = if symbols.is_big_endian { bits.swap_bytes() >> (64 - 8 * bytes.len()) } else { bits };
                locate(scene, address).unwrap_or((0, address))
            };
            match wanted {
                Wanted::Presence => bytes.clone().any(|offset| self.replaced.contains(&(slot, start + offset))).into(),
                Wanted::Bits => bits,
                Wanted::Region => place().0 as u64,
                Wanted::Offset => place().1,
            }
        });
    }

    pub fn byte(&self, slot: usize, item: usize, offset: u64) -> Option<u8> {
        let offset = usize::try_from(offset).ok().filter(|&offset| offset < self.sizes[slot])?;
        *self.slots[slot].get(item * self.sizes[slot] + offset)?
    }

    pub fn last_step(&self, item: usize) -> Option<usize> {
        *self.steps.get(item)?
    }

    /// Moves some work-items to a step, and gives those for which it begins a new line.
    pub fn step(&mut self, scene: &Scene, placed: &Placed, step: Step, crowd: &Crowd) -> Crowd {
        self.active.parts.clone_from(&crowd.parts);
        crowd.runs().for_each(|run| self.steps[run].fill(Some(placed.index)));
        if !step.starts_line {
            return Crowd::default();
        }
        let (depth, here) = (scene.probed.frames[step.frame as usize].depth, (step.frame, placed.place.file_line()));
        self.lines[depth..depth + 2].iter_mut().for_each(|lines| lines.resize(scene.items, (0, (0, 0))));
        crowd.filter(|item| {
            self.lines[depth + 1][item] = (0, (0, 0));
            core::mem::replace(&mut self.lines[depth][item], here) != here
        })
    }
}
