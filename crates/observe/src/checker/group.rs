//! What a whole work-group must do together: reach each barrier, and start and await each asynchronous copy.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::{format, vec, vec::Vec};

use compiler::probes::Placed;
use compiler::probes::symbols::Place;
use engine::exec::View;
use engine::interface::Fault;

use super::ledger::{Ledger, Words};
use crate::finding::{Class, WorkItem};
use crate::scene::Scene;

/// What each pair or single one of a copy's operands is.
const ARGUMENTS: [&str; 6] = ["destination", "destination", "source", "source", "number of elements", "stride"];

/// A copy as the first work-item to start it gave it.
struct Copy {
    place: Place,
    item: usize,
    arguments: [u64; 6],
}

#[derive(Default)]
pub struct Together {
    /// For each item, the probe and place of the barrier at which it waits.
    waiting: Vec<Option<(usize, Place)>>,
    arrived: usize,
    /// By probe, the copies since the last barrier, and how many of them each item has started.
    copies: BTreeMap<usize, (Vec<Copy>, Vec<usize>)>,
    /// The events that have not been awaited, each with the first copy that has it.
    pending: BTreeMap<u64, (Place, usize)>,
}

fn words(message: &str, place: Place, label: String, help: &'static str) -> Words {
    Words { message: message.into(), marks: vec![(place, label)], help, ..Words::default() }
}

impl Together {
    pub fn begin_group(&mut self, scene: &Scene) {
        *self = Self { waiting: vec![None; scene.items], ..Self::default() };
    }

    /// Gives whether the whole group is now at the barrier.
    pub fn arrive(&mut self, scene: &Scene, placed: &Placed, view: &View, ledger: &mut Ledger) -> bool {
        let here = Some((placed.index, placed.place));
        if view.lanes().count() < scene.items {
            view.lanes().iter().for_each(|lane| self.waiting[view.first() + lane] = here);
            self.arrived += view.lanes().count();
            if self.arrived < scene.items || self.waiting.iter().any(|&other| other != here) {
                return false;
            }
            self.waiting.fill(None);
            self.arrived = 0;
        }
        self.settle_copies(scene, ledger);
        true
    }

    /// Explains the fault by which the engine ends a group that has split at a barrier.
    pub fn divergence(&mut self, scene: &Scene, fault: &Fault, ledger: &mut Ledger) {
        let item = scene.grid.find(fault.work_item()).map_or(0, |(_, item)| item);
        let Some(&here @ Some((_, place))) = self.waiting.get(item) else { return };
        // Chunks run in order, so the first that is missing has had its turn.
        let absent = self.waiting.iter().position(|&other| other != here).unwrap_or(0);
        for item in (0..scene.items).filter(|&item| self.waiting[item] == here) {
            ledger.note(scene, (Class::BarrierDivergence, [place; 2], 0), item, || {
                let label = format!("work-item {} does not come here with the others", scene.name_of(absent));
                let help = "move the barrier out of the branch or loop, and let no work-item return before it";
                let other = Some(WorkItem::new(scene, scene.group, absent));
                Words { other, ..words(&format!("{}", fault.headline()), place, label, help) }
            });
        }
    }

    pub fn copy(&mut self, scene: &Scene, placed: &Placed, view: &View, ledger: &mut Ledger) {
        let place = placed.place;
        let (copies, started) = self.copies.entry(placed.index).or_insert_with(|| (Vec::new(), vec![0; scene.items]));
        for lane in view.lanes().iter() {
            let (item, arguments) = (view.first() + lane, core::array::from_fn(|index| view.operand(index).get(lane)));
            if started[item] == copies.len() {
                copies.push(Copy { place, item, arguments });
            }
            let first = &copies[started[item]];
            started[item] += 1;
            if let Some(index) = (0..ARGUMENTS.len()).find(|&index| arguments[index] != first.arguments[index]) {
                ledger.note(scene, (Class::AsyncCopy, [place; 2], 0), item, || {
                    let label =
                        format!("its {} is not that of work-item {}", ARGUMENTS[index], scene.name_of(first.item));
                    let help =
                        "the group makes one copy together: compute its arguments from group ids, not local ones";
                    let other = Some(WorkItem::new(scene, scene.group, first.item));
                    Words {
                        other,
                        ..words("the work-items of a group ask for different asynchronous copies", place, label, help)
                    }
                });
            }
        }
    }

    pub fn issue(&mut self, placed: &Placed, view: &View) {
        if let Some(lane) = view.lanes().iter().next() {
            self.pending.entry(view.operand(0).get(lane)).or_insert((placed.place, view.first() + lane));
        }
    }

    pub fn wait(&mut self, view: &View) {
        view.lanes().iter().for_each(|lane| _ = self.pending.remove(&view.operand(0).get(lane)));
    }

    /// Once the group is all in one place, each of its items must have started every copy.
    fn settle_copies(&mut self, scene: &Scene, ledger: &mut Ledger) {
        for (copies, started) in core::mem::take(&mut self.copies).into_values() {
            for (item, missed) in started.into_iter().enumerate().filter_map(|(item, n)| Some((item, copies.get(n)?))) {
                ledger.note(scene, (Class::AsyncCopy, [missed.place; 2], 1), item, || {
                    let label = format!("work-item {} does not come here with the others", scene.name_of(item));
                    let help = "move the copy out of the branch or loop: every work-item of the group must start it";
                    words("only part of a work-group started this asynchronous copy", missed.place, label, help)
                });
            }
        }
    }

    pub fn end_group(&mut self, scene: &Scene, ledger: &mut Ledger) {
        self.settle_copies(scene, ledger);
        for (place, item) in core::mem::take(&mut self.pending).into_values() {
            ledger.note(scene, (Class::AsyncCopy, [place; 2], 2), item, || {
                let help = "pass its event to `wait_group_events` before the data is used or the kernel ends";
                words("an asynchronous copy is never awaited", place, "it may still be running at the end".into(), help)
            });
        }
    }
}
