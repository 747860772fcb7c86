//! What the debugger keeps of the work-group that is running: where each work-item is, and its values.

use alloc::{vec, vec::Vec};

use compiler::probes::{Placed, Step};
use engine::exec::{Lanes, View};

use crate::events::TooLarge;
use crate::scene::Scene;
use crate::shadow::Shadow;

const MAX_BYTES: u64 = 2 << 30;

#[derive(Default)]
pub struct State {
    pub shadow: Shadow,
    /// For each slot that the group has assigned, each item's bytes. One that is unset is `None`.
    slots: Vec<Vec<Option<u8>>>,
    sizes: Vec<usize>,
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
        Ok(Self { shadow: Shadow::new(scene)?, slots, sizes, steps: Vec::new(), lines })
    }

    pub fn begin_group(&mut self, scene: &Scene) {
        self.shadow.begin_group(scene);
        self.slots.iter_mut().for_each(Vec::clear);
        self.lines.iter_mut().for_each(Vec::clear);
        self.steps = vec![None; scene.items];
    }

    pub fn assign(&mut self, scene: &Scene, view: &View, slot: usize, offset: usize, size: usize) {
        let (bytes, stride, [values, origins]) =
            (&mut self.slots[slot], self.sizes[slot], [0, 1].map(|i| view.operand(i)));
        // Debug information may give one variable values of different types.
        if offset + size > stride {
            return;
        }
        bytes.resize(stride * scene.items, None);
        view.lanes().iter().for_each(|lane| {
            let (place, is_set) =
                (&mut bytes[(view.first() + lane) * stride + offset..][..size], origins.get(lane) == 0);
            place
                .iter_mut()
                .zip(values.get(lane).to_le_bytes())
                .for_each(|(place, byte)| *place = is_set.then_some(byte));
        });
    }

    pub fn byte(&self, slot: usize, item: usize, offset: u64) -> Option<u8> {
        let offset = usize::try_from(offset).ok().filter(|&offset| offset < self.sizes[slot])?;
        *self.slots[slot].get(item * self.sizes[slot] + offset)?
    }

    pub fn last_step(&self, item: usize) -> Option<usize> {
        *self.steps.get(item)?
    }

    /// Moves the active lanes to a step, and gives those for which it begins a new line.
    pub fn step(&mut self, scene: &Scene, placed: &Placed, step: Step, view: &View) -> Lanes {
        let first = view.first();
        view.lanes().runs().for_each(|run| self.steps[first + run.start..first + run.end].fill(Some(placed.index)));
        if !step.starts_line {
            return Lanes::default();
        }
        let (depth, here) = (scene.probed.frames[step.frame as usize].depth, (step.frame, placed.place.file_line()));
        self.lines[depth..depth + 2].iter_mut().for_each(|lines| lines.resize(scene.items, (0, (0, 0))));
        let [fresh, _] = view.lanes().partition(|lane| {
            self.lines[depth + 1][first + lane] = (0, (0, 0));
            core::mem::replace(&mut self.lines[depth][first + lane], here) != here
        });
        fresh
    }
}
