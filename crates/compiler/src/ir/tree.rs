//! A tree of blocks that grows by its leaves, and finds common ancestors.

use alloc::{vec, vec::Vec};

use engine::SMALL;

use super::BlockId;

/// Each node can also skip to a farther ancestor, by distances that follow the skew-binary numbers, so any ancestor is a
/// logarithmic number of moves away. A microcontroller's trees are too small to need that.
pub struct Tree {
    pub parent: Vec<BlockId>,
    /// Each node's depth, and the ancestor that it can skip to.
    skips: Vec<(usize, BlockId)>,
}

impl Tree {
    pub fn new(count: usize) -> Self {
        Self { parent: vec![0; count], skips: if !SMALL { vec![(0, 0); count] } else { Vec::new() } }
    }

    pub fn attach(&mut self, node: BlockId, parent: BlockId) {
        self.parent[node] = parent;
        if !SMALL {
            let (depth, near) = self.skips[parent];
            let (near_depth, far) = self.skips[near];
            let are_alike = depth - near_depth == near_depth - self.skips[far].0;
            self.skips[node] = (depth + 1, if are_alike { far } else { parent });
        }
    }

    /// A node's number is greater than its parent's.
    pub fn common_ancestor(&self, mut a: BlockId, mut b: BlockId) -> BlockId {
        while a != b {
            if SMALL {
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

#[cfg(test)]
mod tests {
    use super::*;

    fn tree(count: usize, mut parent: impl FnMut(BlockId) -> BlockId) -> Tree {
        let mut tree = Tree::new(count);
        (1..count).for_each(|node| tree.attach(node, parent(node)));
        tree
    }

    #[test]
    fn the_common_ancestor_is_the_first_that_both_paths_have() {
        let mut rng = fastrand::Rng::with_seed(1);
        let tree = tree(200, |node| rng.usize(node.saturating_sub(4)..node));
        let path = |node| core::iter::successors(Some(node), |&node| (node > 0).then(|| tree.parent[node]));
        for a in 0..200 {
            for b in 0..200 {
                assert_eq!(Some(tree.common_ancestor(a, b)), path(a).find(|&node| path(b).any(|other| other == node)));
            }
        }
    }

    /// One parent at a time, this would take 10^11 moves.
    #[test]
    fn distant_ancestors_are_found_quickly() {
        let tree = tree(1 << 19, |node| node.saturating_sub(2));
        assert!((2..1 << 19).all(|node| tree.common_ancestor(node, node - 1) == 0));
    }
}
