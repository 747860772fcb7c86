//! Gathers the sightings of a launch: one tally for each place in the source that goes wrong, with its work-items.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::{vec, vec::Vec};

use compiler::probes::symbols::Place;

use super::causes::{self, Links, Symptom};
use crate::finding::{Action, Class, Finding, Mark, Memory, WorkItem};
use crate::scene::Scene;
use crate::text::printable;

/// What makes two sightings the same: the class, the places in either order, and a region or another number.
type Key = (Class, [Place; 2], usize);

/// The words of a finding, which are made only for the sighting that is its example.
#[derive(Default)]
pub struct Words {
    pub message: String,
    pub marks: Vec<(Place, String)>,
    pub variable: Option<String>,
    pub help: String,
    /// What the work-item did to the memory, and whether as its share of a copy.
    pub action: Option<Action>,
    pub is_copy: bool,
    pub other: Option<WorkItem>,
    pub memory: Option<Memory>,
    pub links: Links,
}

impl Words {
    pub fn at(place: Place, message: String, label: String, help: &str) -> Self {
        Self { message, marks: vec![(place, label)], help: help.into(), ..Self::default() }
    }

    fn into_symptom(self, scene: &Scene, class: Class, item: usize, gravity: u8) -> Symptom {
        let Self { message, marks, variable, help, action, is_copy, other, memory, links } = self;
        let own = WorkItem { action, is_copy, ..WorkItem::new(scene, scene.group, item) };
        let finding = Finding {
            class,
            message: printable(&message).into(),
            marks: marks.into_iter().map(|(place, label)| Mark::new(scene, place, &label)).collect(),
            variable: variable.map(|name| printable(&name).into()),
            help,
            kernel: printable(scene.kernel.name()).into(),
            work_items: [own].into_iter().chain(other).collect(),
            memory,
            count: 0,
        };
        Symptom { finding, links, gravity, crowd: 0 }
    }
}

struct Tally {
    symptom: Symptom,
    /// The group in which it was last seen, and which of that group's items have been counted.
    group: u64,
    counted: Vec<bool>,
}

#[derive(Default)]
pub struct Ledger {
    pub allowed: Vec<Class>,
    tallies: Vec<Tally>,
    index: BTreeMap<Key, usize>,
    /// Neighbouring lanes mostly make the same mistake.
    latest: Option<(Key, usize)>,
}

impl Ledger {
    /// Notes that an item of the current group made a mistake.
    pub fn note(&mut self, scene: &Scene, key: Key, item: usize, words: impl FnOnce() -> Words) {
        self.note_graded(scene, key, 0, item, words);
    }

    /// The same, where a graver sighting takes the place of a lighter one as the example.
    pub fn note_graded(
        &mut self,
        scene: &Scene,
        (class, [a, b], about): Key,
        gravity: u8,
        item: usize,
        words: impl FnOnce() -> Words,
    ) {
        if self.allowed.contains(&class) {
            return;
        }
        let key = (class, [a.min(b), a.max(b)], about);
        let index = match self.latest {
            Some((latest, index)) if latest == key => index,
            _ => *self.index.entry(key).or_insert(self.tallies.len()),
        };
        self.latest = Some((key, index));
        if index == self.tallies.len() {
            let (symptom, items) =
                (words().into_symptom(scene, class, item, gravity), scene.grid.local.iter().product());
            self.tallies.push(Tally { symptom, group: scene.group, counted: vec![false; items] });
        } else if gravity > self.tallies[index].symptom.gravity {
            let kept = &mut self.tallies[index].symptom;
            let lighter = core::mem::replace(kept, words().into_symptom(scene, class, item, gravity));
            (kept.finding.count, kept.crowd) = (lighter.finding.count, lighter.crowd);
        }
        let Tally { symptom, group, counted } = &mut self.tallies[index];
        if core::mem::replace(group, scene.group) != scene.group {
            counted.fill(false);
        }
        if !core::mem::replace(&mut counted[item], true) {
            symptom.add(scene.group, item);
        }
    }

    pub fn clear(&mut self) {
        (self.tallies, self.index, self.latest) = Default::default();
    }

    /// One finding for each cause, in the order in which they were first seen. The ledger is then clear.
    pub fn close(&mut self, scene: &Scene) -> Vec<Finding> {
        let symptoms = self.tallies.drain(..).map(|tally| tally.symptom).collect();
        self.clear();
        causes::gather(symptoms, scene.grid.global.iter().map(|&size| size as u64).product())
    }
}
