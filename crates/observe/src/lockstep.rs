//! Keeps the chunks of a large work-group in step, so that an observer sees the group as one chunk would run it.
//!
//! A chunk runs the earliest instruction that has any lanes. The same rule serves between chunks: each waits at its next
//! step or back edge, and when none is running, those at the earliest one go on. The engine gives every chunk a turn
//! before any has another, so one that is neither waiting nor let go by then is at a barrier, or has ended.

use alloc::vec::Vec;
use core::ops::Range;

use compiler::probes::{Placed, Probe};
use engine::exec::{Lanes, View};

use crate::scene::Scene;

/// Some work-items of a group.
#[derive(Clone, Default)]
pub struct Crowd {
    /// The first item of each chunk that has any, and its lanes.
    pub parts: Vec<(usize, Lanes)>,
}

impl Crowd {
    pub fn contains(&self, item: usize) -> bool {
        self.parts.iter().any(|(first, lanes)| lanes.contains(item.wrapping_sub(*first)))
    }

    /// As runs of neighbours, lowest first. One run may end where the next starts.
    pub fn runs(&self) -> impl Iterator<Item = Range<usize>> {
        self.parts.iter().flat_map(|&(first, lanes)| lanes.runs().map(move |run| first + run.start..first + run.end))
    }

    /// This work-item if it is among them, and otherwise the first that is.
    pub fn nearest(&self, item: usize) -> Option<usize> {
        if self.contains(item) { Some(item) } else { self.runs().next().map(|run| run.start) }
    }

    /// Those for which `test` holds.
    pub fn filter(&self, mut test: impl FnMut(usize) -> bool) -> Self {
        let part = |&(first, lanes): &(usize, Lanes)| (first, lanes.partition(|lane| test(first + lane))[0]);
        Self { parts: self.parts.iter().map(part).collect() }
    }
}

#[derive(Clone, Copy)]
enum Chunk {
    Running,
    /// At this position in the code.
    Waiting(u32, Lanes),
    Released,
}

/// What becomes of a chunk at a probe.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arrival {
    /// It will come to the probe again.
    Waits,
    /// It is the first of [`Lockstep::crowd`] to go on, and the others are still before the probe.
    Leads,
    /// It goes on, after another or at a probe where chunks do not meet.
    Passes,
}

#[derive(Default)]
pub struct Lockstep {
    chunks: Vec<Chunk>,
    /// The work-items that were last let go.
    pub crowd: Crowd,
    needs_leader: bool,
}

impl Lockstep {
    pub fn begin_group(&mut self) {
        self.chunks.clear();
        self.crowd.parts.clear();
    }

    /// Does its part at any probe.
    pub fn arrive(&mut self, scene: &Scene, placed: &Placed, view: &mut View) -> Arrival {
        let position = match placed.probe {
            // It may be waiting for any of the others.
            Probe::Turn { polls: true } => u32::MAX,
            Probe::Step(_) | Probe::Turn { .. } | Probe::Barrier(_) => view.position(),
            _ => return Arrival::Passes,
        };
        if scene.items <= view.width() {
            self.crowd.parts.clear();
            self.crowd.parts.push((0, view.lanes()));
            return Arrival::Leads;
        }
        self.chunks.resize(scene.items.div_ceil(view.width()), Chunk::Running);
        let own = view.first() / view.width();
        match self.chunks[own] {
            Chunk::Running => self.chunks[own] = Chunk::Waiting(position, view.lanes()),
            Chunk::Waiting(..) if !self.chunks.iter().any(|it| matches!(it, Chunk::Released)) => {
                self.release_earliest(view.width());
            }
            Chunk::Waiting(..) | Chunk::Released => {}
        }
        let Chunk::Released = self.chunks[own] else {
            view.wait();
            return Arrival::Waits;
        };
        self.chunks[own] = Chunk::Running;
        if core::mem::take(&mut self.needs_leader) { Arrival::Leads } else { Arrival::Passes }
    }

    fn release_earliest(&mut self, width: usize) {
        let position = |chunk: &Chunk| if let Chunk::Waiting(position, _) = *chunk { Some(position) } else { None };
        let earliest = self.chunks.iter().filter_map(position).min();
        self.crowd.parts.clear();
        for (index, chunk) in self.chunks.iter_mut().enumerate() {
            if let Chunk::Waiting(position, lanes) = *chunk
                && Some(position) == earliest
            {
                self.crowd.parts.push((index * width, lanes));
                *chunk = Chunk::Released;
            }
        }
        self.needs_leader = true;
    }
}
