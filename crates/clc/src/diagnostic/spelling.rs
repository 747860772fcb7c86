//! Finds the name that was probably meant.

use alloc::vec::Vec;

/// Longer names are not typed by hand.
const MAX_LENGTH: usize = 64;

/// The first of the candidates that are nearest to `name`, if that is within a third of its length.
pub fn nearest<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let most = if name.len() <= MAX_LENGTH { name.len() / 3 } else { return None };
    let is_near = |other: &S| other.as_ref().len().abs_diff(name.len()) <= most && other.as_ref() != name;
    let measured = candidates.into_iter().filter(is_near).map(|other| (distance(name, other.as_ref()), other));
    measured.filter(|&(distance, _)| distance <= most).min_by_key(|&(distance, _)| distance).map(|(_, other)| other)
}

/// The insertions, deletions, replacements and swaps of neighbours that make one text the other, ignoring case.
fn distance(a: &str, b: &str) -> usize {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let mut rows: [Vec<usize>; 3] = core::array::from_fn(|_| (0..=b.len()).collect());
    for i in 0..a.len() {
        rows.rotate_left(1);
        let [older, old, new] = &mut rows;
        new[0] = i + 1;
        for j in 0..b.len() {
            new[j + 1] = (old[j] + usize::from(!a[i].eq_ignore_ascii_case(&b[j]))).min(old[j + 1].min(new[j]) + 1);
            if i > 0 && j > 0 && a[i] == b[j - 1] && a[i - 1] == b[j] {
                new[j + 1] = new[j + 1].min(older[j - 1] + 1);
            }
        }
    }
    rows[2][b.len()]
}
