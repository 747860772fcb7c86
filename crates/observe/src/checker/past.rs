//! What is known to have happened: for some keys, a time.
//!
//! A lock that every work-item takes hands each a past as large as the range. So a past is a tree whose copies share
//! their nodes, and joining two takes time only for the parts in which they differ. A node has the keys that agree in
//! all the bits above one, so no tree is deeper than a key has bits.

use alloc::sync::Arc;

#[derive(Clone, Default)]
pub struct Past(Option<Arc<Node>>);

enum Node {
    Leaf {
        key: u64,
        time: u64,
    },
    /// The keys of the second side have `bit`, and `key` is one from either.
    Fork {
        key: u64,
        bit: u64,
        sides: [Arc<Node>; 2],
    },
}

impl Node {
    /// One of its keys, and the highest bit in which they differ or else 0.
    fn outline(&self) -> (u64, u64) {
        match *self {
            Self::Leaf { key, .. } => (key, 0),
            Self::Fork { key, bit, .. } => (key, bit),
        }
    }
}

/// Adds all of `other` to `own`, and counts the nodes that this takes in `work`.
fn join(own: &mut Arc<Node>, other: &Arc<Node>, work: &mut u64) {
    if Arc::ptr_eq(own, other) {
        return;
    }
    *work += 1;
    let ((own_key, own_bit), (other_key, other_bit)) = (own.outline(), other.outline());
    let parting = (own_key ^ other_key).checked_ilog2().map_or(0, |position| 1 << position);
    if parting > own_bit.max(other_bit) {
        let mut sides = [own.clone(), other.clone()];
        sides.rotate_left(usize::from(own_key & parting != 0));
        *own = Arc::new(Node::Fork { key: own_key, bit: parting, sides });
        return;
    }
    if own_bit < other_bit {
        let smaller = core::mem::replace(own, other.clone());
        return join(own, &smaller, work);
    }
    // Of two nodes that are alike the same one is always kept, so that trees come to share it.
    let is_preferred = Arc::as_ptr(other) < Arc::as_ptr(own);
    let mut sides = match (&**own, &**other) {
        (Node::Leaf { time, .. }, Node::Leaf { time: later, .. }) if (later, is_preferred) > (time, false) => {
            return *own = other.clone();
        }
        (Node::Leaf { .. }, _) => return,
        (Node::Fork { sides, .. }, _) => sides.clone(),
    };
    let is_same = |a: &[Arc<Node>; 2], b: &[Arc<Node>; 2]| Arc::ptr_eq(&a[0], &b[0]) && Arc::ptr_eq(&a[1], &b[1]);
    let mut is_other = false;
    match &**other {
        Node::Fork { sides: others, .. } if other_bit == own_bit => {
            sides.iter_mut().zip(others).for_each(|(side, other)| join(side, other, work));
            is_other = is_same(&sides, others);
        }
        _ => join(&mut sides[usize::from(other_key & own_bit != 0)], other, work),
    }
    let is_own = matches!(&**own, Node::Fork { sides: before, .. } if is_same(&sides, before));
    if is_other && (is_preferred || !is_own) {
        *own = other.clone();
    } else if !is_own {
        *own = Arc::new(Node::Fork { key: own_key, bit: own_bit, sides });
    }
}

impl Past {
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// The time for a key, or 0.
    pub fn get(&self, wanted: u64) -> u64 {
        let mut node = self.0.as_deref();
        while let Some(Node::Fork { bit, sides, .. }) = node {
            node = Some(&sides[usize::from(wanted & bit != 0)]);
        }
        match node {
            Some(&Node::Leaf { key, time }) if key == wanted => time,
            _ => 0,
        }
    }

    /// Makes the time for a key at least this.
    pub fn raise(&mut self, key: u64, time: u64) {
        if self.get(key) < time {
            self.join(&Self(Some(Arc::new(Node::Leaf { key, time }))), &mut 0);
        }
    }

    /// Makes each time at least the other's.
    pub fn join(&mut self, other: &Self, work: &mut u64) {
        match (&mut self.0, &other.0) {
            (Some(own), Some(other)) => join(own, other, work),
            (None, _) => self.clone_from(other),
            (_, None) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Past;

    #[test]
    fn it_agrees_with_a_table() {
        // Keys of three magnitudes, whose low bits keep them distinct.
        let key =
            |index: usize| (index as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (index % 3 * 30) << 6 | index as u64;
        let (mut pasts, mut tables): ([Past; 5], _) = (Default::default(), [[0; 40]; 5]);
        for step in 0..2000usize {
            let (own, other, index, time) =
                (step * 7 % 5, step / 3 % 5, step * step % 41 % 40, (step * 13 % 997) as u64);
            if step % 97 == 0 {
                (pasts[own], tables[own]) = (Past::default(), [0; 40]);
            } else if step % 4 == 0 {
                let given = pasts[other].clone();
                pasts[own].join(&given, &mut 0);
                tables[own] = core::array::from_fn(|index| tables[own][index].max(tables[other][index]));
            } else {
                pasts[own].raise(key(index), time);
                tables[own][index] = tables[own][index].max(time);
            }
            for (past, table) in pasts.iter().zip(tables) {
                assert_eq!(core::array::from_fn(|index| past.get(key(index))), table, "{step}");
            }
        }
    }
}
