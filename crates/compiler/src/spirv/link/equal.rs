//! Finds the types and constants that say the same thing, recursive structs among them.
//!
//! All start in one class, and a class splits whenever its members differ in their own words or in the classes of their
//! operands. One round settles everything that has no forward reference.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use spirv::Op;

use super::{Instruction, Merged};

/// Each round follows one more forward reference.
const MAX_ROUNDS: usize = 256;

/// Maps each redundant type or constant to the first that equals it.
pub(super) fn copies(merged: &Merged) -> Result<BTreeMap<u32, u32>, String> {
    let mut decorations: BTreeMap<u32, BTreeSet<(u32, &[u32])>> = BTreeMap::new();
    for decoration in &merged.decorations {
        decorations.entry(decoration.word(0)).or_default().insert((decoration.op as u32, decoration.words_from(1)));
    }
    // Numbered, so that comparing two takes no time however large they are.
    let mut sets = BTreeMap::new();
    let decorations: BTreeMap<u32, u32> =
        decorations.iter().map(|(&id, set)| (id, *sets.entry(set).or_insert(id))).collect();
    let candidates: Vec<&Instruction> = merged.globals.iter().filter(|global| !has_identity(global.op)).collect();
    // A class is named after its first member; 0 is the class that all start in.
    let mut classes: BTreeMap<u32, u32> = candidates.iter().map(|global| (global.result(), 0)).collect();
    for _ in 0..MAX_ROUNDS {
        let mut firsts = BTreeMap::new();
        let mut settled = true;
        for &global in &candidates {
            let id = global.result();
            // The result is among the ids, so the key holds the old class too, and classes only ever split.
            let mut shape = global.clone();
            shape.map_ids(|operand| classes.get(&operand).copied().unwrap_or(operand));
            let class = *firsts.entry((shape.op as u32, shape.operands, decorations.get(&id))).or_insert(id);
            settled &= classes.insert(id, class) == Some(class);
        }
        if settled {
            classes.retain(|id, first| id != first);
            return Ok(classes);
        }
    }
    Err(format!("cannot link: types refer forward to one another over {MAX_ROUNDS} levels deep"))
}

/// Whether two of these differ even when they read the same.
fn has_identity(op: Op) -> bool {
    matches!(op, Op::Variable | Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse)
}
