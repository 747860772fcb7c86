//! What it takes to come back to any step: a launch does the same again, given the same memory and the same edits.

use alloc::collections::{BTreeMap, VecDeque};
use alloc::vec::Vec;
use core::mem::take;

use engine::exec::View;

use super::inspector::Store;
use super::journal::Journal;
use crate::events::Rewind;
use crate::scene::Scene;

/// The journals of the oldest launches are dropped when those that have ended take more than this.
const MAX_EARLIER_BYTES: usize = 256 << 20;

/// A step of a work-group, for all the work-items that take it together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time {
    /// The launch's place in its series, or 0.
    pub launch: usize,
    pub group: u64,
    /// From 1. The group starts at 0.
    pub step: u64,
}

impl Time {
    pub fn group_start(self) -> Self {
        Self { step: 0, ..self }
    }

    pub fn group_end(self) -> Self {
        Self { step: u64::MAX, ..self }
    }

    pub fn launch_end(self) -> Self {
        Self { group: u64::MAX, ..self.group_end() }
    }
}

/// Bytes that the user has changed, as one work-item sees them.
#[derive(Clone)]
pub struct Edit {
    pub item: usize,
    pub store: Store,
    pub offset: u64,
    pub bytes: Vec<u8>,
}

#[derive(Default)]
pub struct History {
    pub now: Time,
    /// Whatever comes before this has run already.
    pub furthest: Time,
    edits: BTreeMap<Time, Vec<Edit>>,
    /// Of the group that is running, and of those before it.
    pub group: Journal,
    launch: Journal,
    /// Of the launches before this one, the latest last, and their size.
    earlier: VecDeque<Journal>,
    earlier_bytes: usize,
    /// The place in the series of the launch that this history goes on with, once one has ended.
    expected: Option<usize>,
}

impl History {
    /// Gives whether the launch belongs to this history. Otherwise a new one starts with it.
    pub fn begin(&mut self, scene: &Scene) -> bool {
        let goes_on = self.expected.take().is_some_and(|expected| scene.place_in_series == Some(expected));
        if !goes_on {
            *self = Self::default();
        }
        self.now = Time { launch: scene.place_in_series.unwrap_or(0), ..Time::default() };
        goes_on
    }

    pub fn begin_group(&mut self, scene: &Scene) {
        self.now = Time { group: scene.group, step: 0, ..self.now };
        self.launch.append(take(&mut self.group));
    }

    /// The launch has run to its end.
    pub fn end(&mut self, scene: &Scene) {
        let Some(place) = scene.place_in_series else { return *self = Self::default() };
        self.launch.append(take(&mut self.group));
        self.earlier_bytes += self.launch.size();
        self.earlier.push_back(take(&mut self.launch));
        while self.earlier_bytes > MAX_EARLIER_BYTES
            && let Some(oldest) = self.earlier.pop_front()
        {
            self.earlier_bytes -= oldest.size();
        }
        self.expected = place.checked_add(1);
    }

    /// Whether the launch before this one can be gone back to.
    pub fn has_earlier(&self) -> bool {
        !self.earlier.is_empty()
    }

    /// Undoes writes. After [`Rewind::Earlier`], the launch before has yet to undo its own.
    pub fn rewind(&mut self, scene: &Scene, view: &mut View, rewind: Rewind) {
        take(&mut self.group).undo(scene, view);
        if rewind != Rewind::Group {
            take(&mut self.launch).undo(scene, view);
        }
        if rewind == Rewind::Earlier {
            self.launch = self.earlier.pop_back().unwrap_or_default();
            self.earlier_bytes -= self.launch.size();
            self.expected = self.now.launch.checked_sub(1);
        }
    }

    /// Records an edit, after which the future is no longer known.
    pub fn add(&mut self, edit: Edit) {
        self.edits.retain(|&time, _| time <= self.now);
        self.edits.entry(self.now).or_default().push(edit);
        self.furthest = self.now;
    }

    /// Those that were made at this step.
    pub fn edits(&self) -> &[Edit] {
        self.edits.get(&self.now).map_or(&[], Vec::as_slice)
    }

    /// Whether any was made in the group that is running.
    pub fn has_edits(&self) -> bool {
        self.edits.range(self.now.group_start()..=self.now.group_end()).next().is_some()
    }
}
