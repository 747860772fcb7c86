//! Gives each of a shader's parameters names that no other answers to.

use alloc::collections::BTreeMap;
use alloc::string::String;

use super::Draft;

/// More than the members of any block that is on one binding with a few others.
const MAX_NAMES: usize = 64;

/// Leaves each with at least one. A name that several would like goes to the only one whose first choice it is, or to none.
pub(super) fn settle(drafts: &mut [Draft]) {
    // For each name, how many want it, and how many want it most.
    let mut wanted = BTreeMap::<String, [usize; 2]>::new();
    for Draft { names, .. } in drafts.iter_mut() {
        let (own, mut kept) = (names.pop(), alloc::vec::Vec::new());
        for name in names.drain(..).filter(|name| !name.is_empty() && Some(name) != own.as_ref()) {
            if kept.len() < MAX_NAMES && !kept.contains(&name) {
                kept.push(name);
            }
        }
        kept.extend(own);
        for (rank, name) in kept.iter().enumerate() {
            let [all, most] = wanted.entry(name.clone()).or_default();
            (*all, *most) = (*all + 1, *most + usize::from(rank == 0));
        }
        *names = kept;
    }
    for (index, Draft { names, .. }) in drafts.iter_mut().enumerate() {
        let mut ranks = 0..;
        names.retain(|name| matches!((ranks.next(), wanted[name]), (_, [1, _]) | (Some(0), [_, 1])));
        if names.is_empty() {
            names.push(alloc::format!("#{index}"));
        }
    }
}
