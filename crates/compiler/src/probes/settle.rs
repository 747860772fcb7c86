//! Takes out of a checked kernel the work that cannot find anything in a launch that reads only written buffers.
//!
//! It runs on the optimised function, where short loops are unrolled. A load is then known to give a value that is set if
//! it is from a buffer; or if it is from a private variable that is never given an unset value, and stores before it cover
//! its bytes. Shadows fold away after those, and so do the probes of a private variable that nothing asks about.

use alloc::collections::BTreeMap;
use alloc::{vec, vec::Vec};

use engine::interface::{RegionInfo, Space};
use engine::ops::Op;

use super::{Probe, Probed};
use crate::ir::{BlockId, Cfg, Function, Kind, Value};
use crate::limits::{Exceeded, Limits};
use crate::passes;

/// After this many sweeps, the function is left as it is.
const MAX_SWEEPS: usize = 32;

/// A load at an offset that is not known is followed only in a variable up to this size.
const MAX_COVERED_BYTES: u64 = 1024;

pub fn run(function: &mut Function, probed: &Probed, limits: &Limits) -> Result<(), Exceeded> {
    let Some(zeros) = find_zeros(function, probed) else { return Ok(()) };
    for value in function.listed().filter(|value| zeros[value.index()]).collect::<Vec<_>>() {
        let zero = function.add_constant(function[value].width, 0);
        function.forward(value, zero);
    }
    passes::tidy(function, limits)?;

    let is_asked = asked_regions(function);
    for block in 0..function.blocks.len() {
        let mut nodes = core::mem::take(&mut function.blocks[block].nodes);
        nodes.retain(|value| !is_idle(function, probed, *value, &is_asked));
        function.blocks[block].nodes = nodes;
    }
    passes::tidy(function, limits)
}

/// For each region of a prepared function, whether it may be asked what is unset there.
pub fn asked_regions(function: &Function) -> Vec<bool> {
    let mut is_asked = vec![false; function.regions.len()];
    for value in function.listed().filter(|&value| matches!(function[value].kind, Kind::Ask(_))) {
        match region_of(function, value) {
            Some((number, _)) => is_asked[number] = true,
            None => is_asked.fill(true),
        }
    }
    is_asked
}

fn probe_of<'a>(function: &Function, probed: &'a Probed, value: Value) -> Option<&'a Probe> {
    let (Kind::Probe(number) | Kind::Ask(number)) = function[value].kind else { return None };
    Some(&probed.probes.get(number as usize)?.probe)
}

/// The region that is a probe's first operand, if it is known.
fn region_of(function: &Function, probe: Value) -> Option<(usize, &RegionInfo)> {
    let [region] = function.operands(*function.args(probe).first()?, Op::WidenU)?;
    let Kind::Region(number) = function[region].kind else { return None };
    Some((number as usize, function.region(region)?))
}

/// Whether a node is a probe from which the checker can learn nothing.
fn is_idle(function: &Function, probed: &Probed, value: Value, is_asked: &[bool]) -> bool {
    let operand = |index: usize| function.constant(function.args(value)[index]);
    let private = || region_of(function, value).filter(|(_, region)| region.space == Space::Private);
    match probe_of(function, probed, value) {
        Some(Probe::Use(_) | Probe::Hazard(_)) => operand(0) == Some(0),
        Some(Probe::Padding(_)) => private().is_some_and(|(number, _)| !is_asked[number]),
        Some(Probe::Memory(piece)) => private().zip(operand(1)).is_some_and(|((number, region), offset)| {
            piece.fits(offset, region.size) && !(piece.touch.writes() && is_asked[number])
        }),
        _ => false,
    }
}

/// The questions about private memory that find no byte which nothing has been stored to.
fn find_covered(function: &Function, probed: &Probed, cfg: &Cfg) -> Vec<bool> {
    let mut covered = vec![false; function.node_count()];
    // By region and offset, the size and the block of the first store there.
    let mut stores: BTreeMap<(usize, u64), (u8, BlockId)> = BTreeMap::new();
    for (block, value) in
        function.blocks.iter().enumerate().flat_map(|(id, it)| it.nodes.iter().map(move |&node| (id, node)))
    {
        let Some(probe) = probe_of(function, probed, value) else { continue };
        let Some((number, region)) = region_of(function, value).filter(|it| it.1.space == Space::Private) else {
            continue;
        };
        let offset = function.args(value).get(1).and_then(|&offset| function.constant(offset));
        let (mut at, end) = match (probe, offset) {
            (Probe::Memory(piece), Some(offset)) if piece.replaces && piece.fits(offset, region.size) => {
                stores.entry((number, offset)).or_insert((piece.size, block));
                continue;
            }
            (&(Probe::OriginOf { size, .. } | Probe::UnsetBitsOf { size }), Some(offset)) => {
                (offset, offset.saturating_add(size.into()))
            }
            (Probe::OriginOf { .. } | Probe::UnsetBitsOf { .. }, None) if region.size <= MAX_COVERED_BYTES => {
                (0, region.size)
            }
            _ => continue,
        };
        while let Some((&(_, start), &(size, home))) = stores.range((number, 0)..=(number, at)).next_back()
            && at < end.min(start + u64::from(size))
            && cfg.dominates(home, block)
        {
            at = start + u64::from(size);
        }
        covered[value.index()] = at >= end;
    }
    covered
}

/// For each value, whether it is always zero. All are supposed to be until that is disproved, since a shadow may go round
/// a loop, or through a variable and back into it.
fn find_zeros(function: &Function, probed: &Probed) -> Option<Vec<bool>> {
    let cfg = Cfg::of(function);
    let covered = find_covered(function, probed, &cfg);
    let mut zeros: Vec<bool> =
        function.values().map(|it| !function[it].kind.is_leaf() || function.constant(it) == Some(0)).collect();
    // For each region, whether it may be given an unset value.
    let mut is_spoilt = vec![false; function.regions.len()];
    for _ in 0..MAX_SWEEPS {
        let (zeros_before, spoilt_before) = (zeros.clone(), is_spoilt.clone());
        for (id, block) in function.blocks.iter().enumerate() {
            for (position, param) in block.params.iter().enumerate() {
                let mut args = cfg.incoming(id).map(|(from, edge)| function.blocks[from].edges[edge].args[position]);
                zeros[param.index()] = args.all(|arg| zeros[arg.index()]);
            }
            for &value in &block.nodes {
                let region = || region_of(function, value);
                zeros[value.index()] = match probe_of(function, probed, value) {
                    Some(Probe::OriginOf { .. } | Probe::UnsetBitsOf { .. }) => {
                        region().is_some_and(|(number, region)| {
                            matches!(region.space, Space::Global | Space::Constant)
                                || covered[value.index()] && !is_spoilt[number]
                        })
                    }
                    Some(Probe::Memory(_))
                        if function.args(value).get(3).is_some_and(|origin| !zeros[origin.index()]) =>
                    {
                        match region() {
                            Some((number, _)) => is_spoilt[number] = true,
                            None => is_spoilt.fill(true),
                        }
                        false
                    }
                    _ => gives_zero(function, value, &zeros),
                };
            }
        }
        if zeros == zeros_before && is_spoilt == spoilt_before {
            return Some(zeros);
        }
    }
    None
}

/// Only for the operations that shadows are made of.
fn gives_zero(function: &Function, value: Value, zeros: &[bool]) -> bool {
    let Kind::Op(op, _) = function[value].kind else { return false };
    let is_zero = |index: usize| zeros[function.args(value)[index].index()];
    match op {
        Op::Copy | Op::WidenU | Op::WidenS | Op::Narrow | Op::SwapBytes => is_zero(0),
        Op::Shl | Op::ShrU | Op::ShrS | Op::ExtendSign => is_zero(0),
        Op::Or | Op::MaxU | Op::Ne => is_zero(0) && is_zero(1),
        Op::And => is_zero(0) || is_zero(1),
        Op::Select => is_zero(1) && is_zero(2),
        _ => false,
    }
}
