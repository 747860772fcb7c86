//! Makes one finding of all that one mistake gives rise to.
//!
//! A **symptom** is what goes wrong at one place, or one pair of places. One that only follows from another is dropped,
//! as when a value is unset because its read won a race. Those that are **tied**, such as all the races that one barrier
//! would cure, become one finding that marks all their places.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::{format, vec::Vec};
use core::cmp::Reverse;

use compiler::probes::symbols::Place;

use crate::finding::{Class, Finding, Mark, Memory};

/// The most places that a finding marks.
const MAX_MARKS: usize = 8;

/// What symptoms of one class have in common if they have one cause. All races count as one class.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tie {
    Region(usize),
    /// The start of a region, or else its end.
    End(usize, bool),
    Line((u32, u32)),
    /// Where an unset value came from.
    Source(Place),
    /// One of the two accesses of a race, and its region.
    Access(Place, usize),
    /// A barrier before the probe with this index would order local memory, or else global.
    Barrier(usize, bool),
    /// Work-items disagree about events.
    Events,
    /// A set of work-items, and if that is all of them an index.
    Crowd(u64, Option<i64>),
}

/// Something wrong that has effects of its own.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trouble {
    /// An access reaches another element of its region than it was meant to.
    Neighbour(Place, usize),
    Race(Place, usize),
    /// A write has missed the element of this region that it was meant for.
    LostWrite(usize),
    /// Work-items disagree about a copy, or about events.
    Copies,
    Events,
    Unawaited(Place),
    /// These work-items have read zeros in place of values.
    Zeros(u64),
}

#[derive(Default)]
pub struct Links {
    pub ties: Vec<Tie>,
    /// What it gives rise to, and what it may be a mere effect of.
    pub causes: Vec<Trouble>,
    pub effects: Vec<Trouble>,
    /// For a race that a barrier would cure anywhere after one probe and up to another, and whether in local memory.
    pub gap: Option<(usize, usize, bool)>,
    /// Whether it is one with any other in which the same work-items stray.
    pub is_stray: bool,
}

pub struct Symptom {
    pub finding: Finding,
    pub links: Links,
    /// The gravest of a cause's symptoms speaks for it.
    pub gravity: u8,
    /// A hash of the set of its work-items.
    pub crowd: u64,
}

impl Symptom {
    pub fn add(&mut self, group: u64, item: usize) {
        let mixed = (group << 16 | item as u64).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.crowd = self.crowd.wrapping_add((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9));
        self.finding.count += 1;
    }

    /// Adds the links that depend on who made the mistake, out of `all` the work-items.
    fn link_crowd(&mut self, all: u64) {
        let Self { finding, links, crowd, .. } = self;
        if links.is_stray {
            let index = finding.memory().and_then(Memory::element).filter(|_| finding.count == all);
            links.ties.push(Tie::Crowd(*crowd, index));
        }
        match finding.class {
            Class::OutOfBounds | Class::NullPointer | Class::UnsetValue => links.causes.push(Trouble::Zeros(*crowd)),
            Class::DivisionByZero => links.effects.push(Trouble::Zeros(*crowd)),
            _ => {}
        }
    }
}

pub fn gather(mut symptoms: Vec<Symptom>, work_items: u64) -> Vec<Finding> {
    symptoms.iter_mut().for_each(|symptom| symptom.link_crowd(work_items));
    let troubles: BTreeSet<Trouble> = symptoms.iter().flat_map(|symptom| &symptom.links.causes).copied().collect();
    symptoms.retain(|symptom| !symptom.links.effects.iter().any(|effect| troubles.contains(effect)));
    place_barriers(&mut symptoms);
    let mut causes: BTreeMap<usize, Vec<Symptom>> = BTreeMap::new();
    for (first, symptom) in firsts(&symptoms).into_iter().zip(symptoms) {
        causes.entry(first).or_default().push(symptom);
    }
    causes.into_values().filter_map(merge).collect()
}

/// Ties each race to one of the fewest barriers that would cure them all, unless its cause needs another cure.
fn place_barriers(symptoms: &mut [Symptom]) {
    let firsts = firsts(symptoms);
    let incurable: BTreeSet<usize> =
        firsts.iter().zip(&*symptoms).filter(|(_, it)| it.links.gap.is_none()).map(|(&first, _)| first).collect();
    let curable = symptoms.iter_mut().zip(firsts).filter(|(_, first)| !incurable.contains(first));
    let mut gaps: Vec<_> = curable.filter_map(|(it, _)| Some((it.links.gap?, &mut it.links.ties))).collect();
    gaps.sort_by_key(|&((_, end, _), _)| end);
    let mut latest = [0; 2];
    for ((start, end, is_local), ties) in gaps {
        let barrier = &mut latest[usize::from(is_local)];
        if *barrier <= start {
            *barrier = end;
        }
        ties.push(Tie::Barrier(*barrier, is_local));
    }
}

/// For each symptom, the first of those that it is tied to, directly or through others.
fn firsts(symptoms: &[Symptom]) -> Vec<usize> {
    fn first(earlier: &mut [usize], mut index: usize) -> usize {
        while earlier[index] != index {
            earlier[index] = earlier[earlier[index]];
            index = earlier[index];
        }
        index
    }
    let (mut earlier, mut holders): (Vec<usize>, _) = ((0..symptoms.len()).collect(), BTreeMap::new());
    for (index, Symptom { finding, links, .. }) in symptoms.iter().enumerate() {
        let class = if matches!(finding.class, Class::SameValueRace | Class::AtomicRace) {
            Class::DataRace
        } else {
            finding.class
        };
        for &tie in &links.ties {
            let [a, b] = [index, *holders.entry((class, tie)).or_insert(index)].map(|it| first(&mut earlier, it));
            earlier[a.max(b)] = a.min(b);
        }
    }
    (0..symptoms.len()).map(|index| first(&mut earlier, index)).collect()
}

fn merge(mut symptoms: Vec<Symptom>) -> Option<Finding> {
    symptoms.sort_by_key(|symptom| Reverse(symptom.gravity));
    let mut findings = symptoms.into_iter().map(|symptom| symptom.finding);
    let (mut whole, mut left_out) = (findings.next()?, BTreeSet::new());
    for Finding { message, marks, variable, work_items, .. } in findings {
        // A label alone would be taken to be about the variable, and the kind of access, that the message names.
        let is_alike = message == whole.message || work_items.len() > 1 && variable == whole.variable;
        for (index, mark) in marks.into_iter().enumerate() {
            if whole.marks.iter().any(|known| known.is_at(&mark)) {
                continue;
            } else if whole.marks.len() == MAX_MARKS {
                left_out.insert((mark.file, mark.line, mark.column));
                continue;
            }
            let label = if is_alike || index > 0 { mark.label } else { format!("{message}: {}", mark.label) };
            whole.marks.push(Mark { label: if index == 0 { format!("likewise, {label}") } else { label }, ..mark });
        }
    }
    if let (Some(last), more @ 1..) = (whole.marks.last_mut(), left_out.len()) {
        last.label += &format!("; and {more} more such place{}", if more == 1 { "" } else { "s" });
    }
    Some(whole)
}
