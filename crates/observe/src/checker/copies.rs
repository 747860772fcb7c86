//! Asynchronous copies and the waits for them, which every work-item of a group must make with the same arguments.
//!
//! A wait ends in a meeting of the group, so that is when its copies are over.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::{format, vec, vec::Vec};

use compiler::probes::symbols::Place;
use compiler::probes::{Placed, Probe};
use engine::exec::View;

use super::causes::{Links, Tie, Trouble};
use super::clock::Clock;
use super::ledger::{Ledger, Words};
use crate::finding::{Class, WorkItem};
use crate::scene::Scene;

/// What each pair or single one of a copy's operands is.
const COPY: [&str; 6] = ["destination", "destination", "source", "source", "number of elements", "stride"];

/// What can be wrong at one place.
#[derive(Clone, Copy)]
enum Mistake {
    Differs,
    Skipped,
    Unawaited,
    NoSuchEvent,
}

/// A call as the first work-item to make it gave it.
struct Call {
    item: usize,
    arguments: [u64; 6],
    /// When it started, if it is a copy.
    time: u64,
}

/// The calls at one probe since the group last met, and how many of them each item has made.
struct Calls {
    calls: Vec<Call>,
    made: Vec<usize>,
}

#[derive(Default)]
pub struct Copies {
    /// By probe.
    calls: BTreeMap<usize, Calls>,
    /// When the latest copy started.
    latest: u64,
    /// By its event and its start, each copy that is not over, with its place and the item that started it.
    pending: BTreeMap<(u64, u64), (Place, usize)>,
    issued: BTreeSet<u64>,
    /// Since the group last met.
    awaited: BTreeSet<u64>,
}

fn is_wait(placed: &Placed) -> bool {
    matches!(placed.probe, Probe::Wait | Probe::Await)
}

/// Work-items that disagree about a copy go on to disagree about its event, and to find holes in what it copied.
fn disagreement(placed: &Placed) -> Links {
    match placed.probe {
        Probe::Copy => Links { causes: vec![Trouble::Copies], ..Links::default() },
        _ => Links {
            causes: vec![Trouble::Events],
            effects: vec![Trouble::Copies],
            ties: vec![Tie::Events],
            ..Links::default()
        },
    }
}

fn note(
    ledger: &mut Ledger,
    scene: &Scene,
    mistake: Mistake,
    place: Place,
    item: usize,
    words: impl FnOnce() -> Words,
) {
    ledger.note(scene, (Class::AsyncCopy, [place; 2], mistake as usize), item, words);
}

impl Copies {
    /// Holds each lane's operands, which have these names, against the first item's. Gives when the call started.
    fn compare(
        &mut self,
        (scene, placed, view): (&Scene, &Placed, &View),
        names: &[&str],
        ledger: &mut Ledger,
        mut start: impl FnMut() -> u64,
    ) -> u64 {
        let fresh = || Calls { calls: Vec::new(), made: vec![0; scene.items] };
        let (Calls { calls, made }, mut time) = (self.calls.entry(placed.index).or_insert_with(fresh), 0);
        for lane in view.lanes().iter() {
            let (item, arguments) = (view.first() + lane, core::array::from_fn(|index| view.operand(index).get(lane)));
            if made[item] == calls.len() {
                calls.push(Call { item, arguments, time: start() });
            }
            let first = &calls[made[item]];
            (made[item], time) = (made[item] + 1, first.time);
            let Some(index) = (0..names.len()).find(|&index| arguments[index] != first.arguments[index]) else {
                continue;
            };
            note(ledger, scene, Mistake::Differs, placed.place, item, || {
                let label = format!("its {} is not that of work-item {}", names[index], scene.name_of(first.item));
                let (message, help) = match is_wait(placed) {
                    true => (
                        "the work-items of a group wait for different events",
                        "the group waits together: give every work-item the same list of events",
                    ),
                    false => (
                        "the work-items of a group ask for different asynchronous copies",
                        "the group makes one copy together: compute its arguments from group ids, not local ones",
                    ),
                };
                let other = Some(WorkItem::new(scene, scene.group, first.item));
                Words { other, links: disagreement(placed), ..Words::at(placed.place, message.into(), label, help) }
            });
        }
        time
    }

    pub fn copy(&mut self, scene: &Scene, placed: &Placed, view: &View, clock: &mut Clock, ledger: &mut Ledger) {
        self.latest = self.compare((scene, placed, view), &COPY, ledger, || clock.start_copy());
        clock.copy_time = self.latest;
    }

    pub fn issue(&mut self, scene: &Scene, placed: &Placed, view: &View, ledger: &mut Ledger) {
        self.compare((scene, placed, view), &["event"], ledger, || 0);
        for lane in view.lanes().iter() {
            let event = view.operand(0).get(lane);
            self.issued.insert(event);
            self.pending.entry((event, self.latest)).or_insert((placed.place, view.first() + lane));
        }
    }

    /// For the count of a wait's events, or one of them.
    pub fn wait(&mut self, scene: &Scene, placed: &Placed, view: &View, ledger: &mut Ledger) {
        let is_count = matches!(placed.probe, Probe::Wait);
        self.compare((scene, placed, view), &[if is_count { "number of events" } else { "event" }], ledger, || 0);
        for lane in view.lanes().iter().filter(|_| !is_count) {
            let event = view.operand(0).get(lane);
            self.awaited.insert(event);
            if !self.issued.contains(&event) {
                note(ledger, scene, Mistake::NoSuchEvent, placed.place, view.first() + lane, || {
                    let (message, label) =
                        ("a wait for an event that no copy has", "one of these came from no asynchronous copy");
                    let help =
                        "wait only for what `async_work_group_copy` has returned, and not at all if nothing was copied";
                    let links = Links { effects: vec![Trouble::Copies, Trouble::Events], ..Links::default() };
                    Words { links, ..Words::at(placed.place, message.into(), label.into(), help) }
                });
            }
        }
    }

    /// Once the group is all in one place, each of its items must have made every call.
    pub fn settle(&mut self, scene: &Scene, clock: &mut Clock, ledger: &mut Ledger) {
        for (index, Calls { calls, made }) in core::mem::take(&mut self.calls) {
            let placed = &scene.probed.probes[index];
            let skipped = made.into_iter().enumerate().filter_map(|(item, made)| Some((item, calls.get(made)?)));
            for (item, missed) in skipped.filter(|_| matches!(placed.probe, Probe::Copy)) {
                note(ledger, scene, Mistake::Skipped, placed.place, item, || {
                    let message = String::from("only part of a work-group started this asynchronous copy");
                    let label = format!("work-item {} does not come here with the others", scene.name_of(item));
                    let help = "move the copy out of the branch or loop: every work-item of the group must start it";
                    let other = Some(WorkItem::new(scene, scene.group, missed.item));
                    Words { other, links: disagreement(placed), ..Words::at(placed.place, message, label, help) }
                });
            }
        }
        for event in core::mem::take(&mut self.awaited) {
            while let Some((&key, _)) = self.pending.range((event, 0)..=(event, u64::MAX)).next() {
                self.pending.remove(&key);
                clock.end_copy(key.1);
            }
        }
    }

    pub fn end_group(&mut self, scene: &Scene, clock: &mut Clock, ledger: &mut Ledger) {
        self.settle(scene, clock, ledger);
        for (place, item) in core::mem::take(&mut self.pending).into_values() {
            note(ledger, scene, Mistake::Unawaited, place, item, || {
                let (message, label) = ("an asynchronous copy is never awaited", "it may still be running at the end");
                let help = "pass its event to `wait_group_events` before the data is used or the kernel ends";
                let (causes, effects) = (vec![Trouble::Unawaited(place)], vec![Trouble::Copies, Trouble::Events]);
                Words {
                    links: Links { causes, effects, ..Links::default() },
                    ..Words::at(place, message.into(), label.into(), help)
                }
            });
        }
    }
}
