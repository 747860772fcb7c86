//! A tree of blocks that grows by its leaves, and finds common ancestors.

use alloc::{vec, vec::Vec};

use super::BlockId;
use crate::limits::HAS_ROOM;

/// Each node can also skip to a farther ancestor, by distances that follow the skew-binary numbers, so any ancestor is a
/// logarithmic number of moves away. A microcontroller's trees are too small to need that.
pub struct Tree {
    pub parent: Vec<BlockId>,
    /// Each node's depth, and the ancestor that it can skip to.
    skips: Vec<(usize, BlockId)>,
}

impl Tree {
    pub fn new(count: usize) -> Self {
        Self { parent: vec![0; count], skips: if HAS_ROOM { vec![(0, 0); count] } else { Vec::new() } }
    }

    pub fn attach(&mut self, node: BlockId, parent: BlockId) {
        self.parent[node] = parent;
        if HAS_ROOM {
            let (depth, near) = self.skips[parent];
            let (near_depth, far) = self.skips[near];
            let are_alike = depth - near_depth == near_depth - self.skips[far].0;
            self.skips[node] = (depth + 1, if are_alike { far } else { parent });
        }
    }

    /// A node's number is greater than its parent's.
    pub fn common_ancestor(&self, mut a: BlockId, mut b: BlockId) -> BlockId {
        while a != b {
            if !HAS_ROOM {
                (a, b) = (self.parent[a.max(b)], a.min(b));
                continue;
            }
            if self.skips[a].0 < self.skips[b].0 {
                (a, b) = (b, a);
            }
            let [(depth, skip), (other_depth, other_skip)] = [self.skips[a], self.skips[b]];
            (a, b) = match depth == other_depth {
                false if self.skips[skip].0 >= other_depth => (skip, b),
                false => (self.parent[a], b),
                true if skip != other_skip => (skip, other_skip),
                true => (self.parent[a], self.parent[b]),
            };
        }
        a
    }
}
