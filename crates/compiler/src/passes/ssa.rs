//! Turns variables into SSA values, and values into variables where a definition does not dominate its use.

use alloc::{vec, vec::Vec};

use engine::ops::Width;

use crate::collections::Few;
use crate::heap;
use crate::ir::{BlockId, Cfg, Function, Kind, Value, Variable};
use crate::limits::{Exceeded, Limits};

/// Makes every definition dominate its uses. A use that no definition reaches reads zero.
pub fn repair(function: &mut Function) {
    let cfg = Cfg::of(function);
    let count = function.blocks.len();
    reroute(function, |definition, user| definition >= count || !cfg.dominates(definition, user));
}

/// Passes a value through a variable to each use for which `is_indirect(defining block, using block)` holds.
/// Gives the values and their variables.
pub fn reroute(function: &mut Function, is_indirect: impl Fn(BlockId, BlockId) -> bool) -> Vec<(Value, Variable)> {
    let mut variables: Vec<Option<Variable>> = vec![None; function.node_count()];
    let mut rerouted = Vec::new();
    for id in 0..function.blocks.len() {
        let mut block = core::mem::take(&mut function.blocks[id]);
        let mut nodes = Few::<Value>::with_capacity(block.nodes.len());
        let mut route = |function: &mut Function, nodes: &mut Few<Value>, used: Value| {
            let node = function[used];
            if node.kind.is_leaf() || !is_indirect(node.block(), id) {
                return used;
            }
            let variable = *variables[used.index()].get_or_insert_with(|| {
                rerouted.push((used, function.add_variable()));
                rerouted[rerouted.len() - 1].1
            });
            let get = function.add(Kind::Get(variable), node.width, &[], id, node.site);
            nodes.push(get);
            get
        };
        for &value in &block.nodes {
            for index in 0..function.args(value).len() {
                let used = function.args(value)[index];
                function.args_mut(value)[index] = route(function, &mut nodes, used);
            }
            nodes.push(value);
        }
        block.map_exit_uses(|used| route(function, &mut nodes, used));
        block.nodes = nodes;
        function.blocks[id] = block;
    }
    // No use in the defining block is rerouted, so its end is as good as anywhere after the definition.
    for &(value, variable) in &rerouted {
        let home = function[value].block();
        if home < function.blocks.len() {
            let set = function.add(Kind::Set(variable), Width::W32, &[value], home, 0);
            function.blocks[home].nodes.push(set);
        }
    }
    rerouted
}

/// A read of a variable before any assignment in its block, or the last assignment in a block.
#[derive(Clone, Copy)]
struct Mention {
    variable: Variable,
    block: u32,
    value: Value,
    is_read: bool,
}

/// What is known of the variable at hand in one block. The stamps say which variable that was.
#[derive(Clone, Copy, Default)]
struct State {
    live_stamp: Option<Variable>,
    at_entry: Option<Value>,
    assigned: Option<(Variable, Value)>,
}

/// Removes every `Get` and `Set`. A block gets a parameter only where a variable is live and its values differ.
pub fn construct(function: &mut Function, limits: &Limits) -> Result<(), Exceeded> {
    let mut mentions = resolve_within_blocks(function);
    crate::collections::sort_by_key(&mut mentions, |mention| (mention.variable, mention.block));
    let cfg = Cfg::of(function);
    let mut states = vec![State::default(); function.blocks.len()];
    let (mut work, mut edge_args) = (0, 0);
    for mentions in mentions.chunk_by(|a, b| a.variable == b.variable) {
        let variable = mentions[0].variable;
        let reads = || mentions.iter().filter(|mention| mention.is_read);
        let Some(width) = reads().next().map(|read| function[read.value].width) else { continue };
        let mut assigning = Vec::new();
        for mention in mentions.iter().filter(|mention| !mention.is_read) {
            states[mention.block as usize].assigned = Some((variable, mention.value));
            assigning.push(mention.block as usize);
        }
        let live = live_blocks(&cfg, &mut states, variable, reads().map(|read| read.block as usize));
        let at_exit =
            |state: &State| state.assigned.filter(|own| own.0 == variable).map(|own| own.1).or(state.at_entry);

        let mut joins = Vec::new();
        for &block in &live {
            let mut arriving = cfg.predecessors(block).filter(|&from| from < block).map(|from| at_exit(&states[from]));
            let first = arriving.next().flatten();
            let changes_in_loop = cfg.loop_headed_by(block).is_some_and(|around| {
                assigning.get(assigning.partition_point(|&at| at < block)).is_some_and(|&at| around.contains(at))
            });
            let value = if changes_in_loop || arriving.any(|other| other != first) {
                joins.push(block);
                function.add_param(block, width)
            } else {
                first.unwrap_or_else(|| function.add_constant(width, 0))
            };
            states[block].at_entry = Some(value);
            work += cfg.predecessors(block).len();
        }
        for (source, index) in joins.into_iter().flat_map(|block| cfg.incoming(block)) {
            let value = at_exit(&states[source]).unwrap_or_else(|| function.add_constant(width, 0));
            function.blocks[source].edges[index].args.push(value);
            edge_args += 1;
        }
        for read in reads() {
            if let Some(value) = states[read.block as usize].at_entry {
                function.forward(read.value, value);
            }
        }
        limits.check_size(function.size() + edge_args / 4)?;
        function.check_heap(&heap::IN_A_PASS, edge_args * heap::EDGE_ARGUMENT)?;
        limits.check_work(work)?;
    }
    Ok(())
}

/// Forwards each read that follows an assignment in its block, drops the assignments, and gives what is left to do.
fn resolve_within_blocks(function: &mut Function) -> Vec<Mention> {
    let mut mentions: Vec<Mention> = Vec::new();
    // For each variable, its latest assignment among the mentions.
    let mut latest: Vec<usize> = Vec::new();
    for id in 0..function.blocks.len() {
        let mut nodes = core::mem::take(&mut function.blocks[id].nodes);
        nodes.retain(|node| {
            let node = *node;
            let kind = function[node].kind;
            let (Kind::Get(variable) | Kind::Set(variable)) = kind else { return true };
            let slot = variable.0 as usize;
            if latest.len() <= slot {
                latest.resize(slot + 1, usize::MAX);
            }
            let is_read = matches!(kind, Kind::Get(_));
            let value = if is_read { node } else { function.args(node)[0] };
            match mentions.get_mut(latest[slot]).filter(|assignment| assignment.block as usize == id) {
                Some(assignment) if is_read => function.forward(node, assignment.value),
                Some(assignment) => assignment.value = value,
                None => {
                    if !is_read {
                        latest[slot] = mentions.len();
                    }
                    mentions.push(Mention { variable, block: id as u32, value, is_read });
                }
            }
            is_read
        });
        function.blocks[id].nodes = nodes;
    }
    mentions
}

/// The blocks at whose entry the variable is live, in order.
fn live_blocks(
    cfg: &Cfg,
    states: &mut [State],
    variable: Variable,
    reading: impl Iterator<Item = BlockId>,
) -> Vec<BlockId> {
    let mut pending: Vec<BlockId> = reading.collect();
    let mut live = Vec::new();
    while let Some(block) = pending.pop() {
        if states[block].live_stamp.replace(variable) != Some(variable) {
            live.push(block);
            pending.extend(
                cfg.predecessors(block).filter(|&from| states[from].assigned.is_none_or(|own| own.0 != variable)),
            );
        }
    }
    crate::collections::sort(&mut live);
    live
}
