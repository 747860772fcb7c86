//! The components that OpenCL C picks from a vector: `v.zx`, `v.s01`, `v.hi`.

use alloc::vec::Vec;

const MAX_LEN: usize = 16;

/// Positions in a vector.
#[derive(Clone, Copy)]
pub struct Swizzle {
    positions: [u8; MAX_LEN],
    len: u8,
}

impl Swizzle {
    /// All of a vector, in order.
    pub fn whole(len: u64) -> Option<Self> {
        (len <= MAX_LEN as u64).then(|| Self { positions: core::array::from_fn(|at| at as u8), len: len as u8 })
    }

    pub fn positions(&self) -> &[u8] {
        &self.positions[..self.len.into()]
    }

    /// Those of its own that a member's name picks.
    pub fn pick(self, name: &str) -> Option<Self> {
        let len = usize::from(self.len);
        // A vector of three is halved as one of four.
        let padded = len.next_power_of_two();
        let spelled = |digits: &str, alphabet: &str| -> Option<Vec<usize>> {
            digits.chars().map(|digit| alphabet.find(digit).filter(|&index| index < len)).collect()
        };
        let indices = match (name, name.strip_prefix(['s', 'S'])) {
            ("lo", _) => (0..padded / 2).collect(),
            ("hi", _) => (padded / 2..padded).collect(),
            ("even", _) => (0..padded).step_by(2).collect(),
            ("odd", _) => (1..padded).step_by(2).collect(),
            (_, Some(digits)) => spelled(&digits.to_ascii_lowercase(), "0123456789abcdef")?,
            (_, None) => spelled(name, "xyzw").or_else(|| spelled(name, "rgba"))?,
        };
        let positions = core::array::from_fn(|at| indices.get(at).map_or(0, |&index| self.positions[index]));
        matches!(indices.len(), 1..=4 | 8 | 16).then_some(Self { positions, len: indices.len() as u8 })
    }
}
