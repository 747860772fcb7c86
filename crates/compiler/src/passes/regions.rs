//! Drops the regions that a kernel does not reach, so that it is charged only for the memory that it uses.

use alloc::vec;

use engine::interface::Origin;

use crate::ir::{Block, Function, Kind};

pub fn keep_reached(function: &mut Function) {
    let mut reached = vec![false; function.regions.len()];
    reached[0] = true;
    let uses = function.listed().flat_map(|value| function.args(value).iter().copied());
    for used in uses.chain(function.blocks.iter().flat_map(Block::exit_uses)) {
        if let Kind::Region(number) = function[used].kind {
            reached[number as usize] = true;
        }
    }
    // Initialisers and other kernels can leave the address of any program-scope variable in memory.
    if function.has(Kind::RegionAt) {
        for (reached, region) in reached.iter_mut().zip(&function.regions) {
            *reached |= matches!(region.origin, Origin::Variable { .. } | Origin::Argument(_));
        }
    }
    let mut numbers = vec![0; reached.len()];
    let kept = reached.iter().zip(&mut numbers).filter(|(reached, _)| **reached);
    kept.zip(0..).for_each(|((_, number), new)| *number = new);
    for value in function.values() {
        if let Kind::Region(number) = &mut function[value].kind {
            *number = numbers[*number as usize];
        }
    }
    let mut reached = reached.into_iter();
    function.regions.retain(|_| reached.next() == Some(true));
}
