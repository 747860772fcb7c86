//! Which work-items of a group wait at which barrier.

use alloc::string::ToString;
use alloc::{format, vec::Vec};

use compiler::probes::symbols::Place;
use compiler::probes::{Placed, Probe};
use engine::exec::View;
use engine::interface::Fault;

use super::ledger::{Ledger, Words};
use crate::finding::{Class, WorkItem};
use crate::scene::Scene;

#[derive(Default)]
pub struct Barriers {
    /// For each item, the probe and place of the barrier at which it waits. It is empty if none does.
    waiting: Vec<Option<(usize, Place)>>,
    arrived: usize,
}

impl Barriers {
    /// Gives whether the whole group is now at the barrier.
    pub fn arrive(&mut self, scene: &Scene, placed: &Placed, view: &View) -> bool {
        let here = Some((placed.index, placed.place));
        if view.lanes().count() < scene.items {
            self.waiting.resize(scene.items, None);
            view.lanes().iter().for_each(|lane| self.waiting[view.first() + lane] = here);
            self.arrived += view.lanes().count();
            if self.arrived < scene.items || self.waiting.iter().any(|&other| other != here) {
                return false;
            }
            self.waiting.clear();
            self.arrived = 0;
        }
        true
    }

    /// Explains the fault by which the engine ends a group that has split at a barrier.
    pub fn divergence(&mut self, scene: &Scene, fault: &Fault, ledger: &mut Ledger) {
        let item = scene.grid.find(fault.work_item()).map_or(0, |(_, item)| item);
        let Some(&here @ Some((index, place))) = self.waiting.get(item) else { return };
        let probes = &scene.probed.probes;
        let (message, help) = match probes
            .iter()
            .any(|it| matches!(it.probe, Probe::Wait) && it.word == probes[index].word)
        {
            true => (
                "only part of a work-group reached this `wait_group_events`".to_string(),
                "the group waits together: move the wait out of the branch or loop, and give every work-item the same events",
            ),
            false => (
                fault.headline().to_string(),
                "move the barrier out of the branch or loop, and let no work-item return before it",
            ),
        };
        // Chunks run in order, so the first that is missing has had its turn.
        let absent = self.waiting.iter().position(|&other| other != here).unwrap_or(0);
        for item in (0..scene.items).filter(|&item| self.waiting[item] == here) {
            ledger.note(scene, (Class::BarrierDivergence, [place; 2], 0), item, || {
                let label = format!("work-item {} does not come here with the others", scene.name_of(absent));
                let other = Some(WorkItem::new(scene, scene.group, absent));
                Words { other, ..Words::at(place, message.clone(), label, help) }
            });
        }
    }
}
