//! Turns private memory into SSA values, where a variable's address goes nowhere and every access to it is at a
//! constant offset.
//!
//! The variable is cut wherever an access starts or ends, so that unions and byte views of it work too.

use alloc::{vec, vec::Vec};

use engine::interface::Origin;
use engine::ops::Width;

use super::rewrite::{self, Mode};
use super::ssa;
use crate::ir::{Block, Builder, Function, Kind, Node, Value, Variable};
use crate::limits::{Exceeded, Limits};

/// More pieces than this would crowd the cache as registers more than they do as memory.
const MAX_PIECES: usize = 512;

/// The offsets at which a variable is cut, each with the variable for the piece that starts there.
type Cuts = Vec<(u64, Variable)>;

/// Gives whether anything changed.
pub fn run(function: &mut Function, limits: &Limits) -> Result<bool, Exceeded> {
    let offsets = find_offsets(function);
    if offsets.iter().all(Vec::is_empty) {
        return Ok(false);
    }
    let cuts: Vec<Cuts> = offsets
        .into_iter()
        .map(|offsets| offsets.into_iter().map(|at| (at, function.add_variable())).collect())
        .collect();
    rewrite::run(function, Mode::Optimize, &mut |builder, node, args| {
        replace_access(builder, &cuts, node, args).unwrap_or_else(|| rewrite::keep(builder, node, args))
    })?;
    ssa::construct(function, limits)?;
    Ok(true)
}

/// For each region, where to cut it, or nothing if it stays in memory.
fn find_offsets(function: &Function) -> Vec<Vec<u64>> {
    let mut offsets = vec![Vec::new(); function.regions.len()];
    let mut stays: Vec<bool> = function.regions.iter().map(|region| region.origin != Origin::Private).collect();
    let number =
        |value: Value| if let Kind::Region(number) = function[value].kind { Some(number as usize) } else { None };
    for value in function.listed() {
        let mut args = function.args(value);
        if let (Kind::Load(access) | Kind::Store(access), &[region, offset, ..]) = (function[value].kind, args)
            && let (Some(number), Some(start)) = (number(region), function.constant(offset))
            && let Some(end) = start.checked_add(access.size.into()).filter(|&end| end <= function.regions[number].size)
        {
            offsets[number].extend([start, end]);
            args = &args[1..];
        }
        args.iter().filter_map(|&arg| number(arg)).for_each(|number| stays[number] = true);
    }
    function.blocks.iter().flat_map(Block::exit_uses).filter_map(number).for_each(|number| stays[number] = true);
    for (offsets, stays) in offsets.iter_mut().zip(stays) {
        crate::collections::sort(offsets);
        offsets.dedup();
        if stays || offsets.len() > MAX_PIECES {
            offsets.clear();
        }
    }
    offsets
}

fn replace_access(builder: &mut Builder, cuts: &[Cuts], node: &Node, args: &[Value]) -> Option<Value> {
    let (access, &[region, offset, ..]) = (node.kind.access()?, args) else { return None };
    let Kind::Region(number) = builder.function[region].kind else { return None };
    let (cuts, start) = (&cuts[number as usize], builder.function.constant(offset)?);
    let first = cuts.binary_search_by_key(&start, |cut| cut.0).ok()?;
    let mut result = None;
    for pair in cuts[first..].windows(2).take_while(|pair| pair[0].0 < start + u64::from(access.size)) {
        let (variable, position, bits) =
            (pair[0].1, (pair[0].0 - start) as u32 * 8, (pair[1].0 - pair[0].0) as u32 * 8);
        result = Some(if let Some(&stored) = args.get(2) {
            let piece = builder.extract_bits(stored, position, bits);
            builder.emit(Kind::Set(variable), Width::W32, &[piece])
        } else {
            let piece = builder.emit(Kind::Get(variable), Width::holding(bits), &[]);
            builder.insert_bits(result, access.width(), position, piece)
        });
    }
    result
}
