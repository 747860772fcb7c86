//! Gathers the sightings of a launch into findings: one for each mistake in the source, with a count of work-items.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::{vec, vec::Vec};

use compiler::probes::symbols::Place;

use crate::finding::{Action, Class, Finding, Mark, Memory, WorkItem};
use crate::scene::Scene;
use crate::text::printable;

/// What makes two sightings the same mistake: the class, the places in either order, and a region or an origin.
type Key = (Class, [Place; 2], usize);

/// The words of a finding, which are made only for the first sighting.
#[derive(Default)]
pub struct Words {
    pub message: String,
    pub marks: Vec<(Place, String)>,
    pub variable: Option<String>,
    pub help: &'static str,
    /// What the work-item did to the memory, and whether as its share of a copy.
    pub action: Option<Action>,
    pub is_copy: bool,
    pub other: Option<WorkItem>,
    pub memory: Option<Memory>,
}

struct Tally {
    finding: Finding,
    /// The group in which it was last seen, and which of that group's items have been counted.
    group: u64,
    counted: Vec<bool>,
    is_grave: bool,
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
        self.note_graded(scene, key, false, item, words);
    }

    /// The same, where the first grave sighting takes the place of a lighter one as the example.
    pub fn note_graded(
        &mut self,
        scene: &Scene,
        (class, [a, b], about): Key,
        is_grave: bool,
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
            let (finding, counted) =
                (finding(scene, class, item, words()), vec![false; scene.grid.local.iter().product()]);
            self.tallies.push(Tally { finding, group: scene.group, counted, is_grave });
        } else if is_grave && !core::mem::replace(&mut self.tallies[index].is_grave, true) {
            let kept = &mut self.tallies[index].finding;
            *kept = Finding { count: kept.count, ..finding(scene, class, item, words()) };
        }
        let tally = &mut self.tallies[index];
        if core::mem::replace(&mut tally.group, scene.group) != scene.group {
            tally.counted.fill(false);
        }
        tally.finding.count += u64::from(!core::mem::replace(&mut tally.counted[item], true));
    }

    /// The findings in the order in which they were first seen. The ledger is then ready for another launch.
    pub fn close(&mut self) -> impl Iterator<Item = Finding> + use<> {
        (self.index, self.latest) = Default::default();
        core::mem::take(&mut self.tallies).into_iter().map(|tally| tally.finding)
    }
}

fn finding(scene: &Scene, class: Class, item: usize, words: Words) -> Finding {
    let Words { message, marks, variable, help, action, is_copy, other, memory } = words;
    let own = WorkItem { action, is_copy, ..WorkItem::new(scene, scene.group, item) };
    Finding {
        class,
        message: printable(&message).into(),
        marks: marks.into_iter().map(|(place, label)| Mark::new(scene, place, &label)).collect(),
        variable: variable.map(|name| printable(&name).into()),
        help: help.into(),
        kernel: printable(scene.kernel.name()).into(),
        work_items: [own].into_iter().chain(other).collect(),
        memory,
        count: 0,
    }
}
