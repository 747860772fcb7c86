//! Checks the [rules](super) of the IR. Debug builds do so after each pass, so that a fault is found where it is made.

#[cfg(test)]
mod tests;

use alloc::{vec, vec::Vec};

use super::{BlockId, Cfg, ENTRY, Exit, Function, Kind, PROLOGUE, Value};

/// Which rules hold. Each stage has those of the ones before it, but for what `Selected` says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// As a reader leaves it.
    Read,
    Ordered,
    /// It has no variables, and definitions dominate their uses.
    Ssa,
    /// Its operations have operands of their widths.
    Typed,
    /// An operand may be narrower than its operation, and a branch's test need be in no block's list.
    Selected,
}

/// A rule that does not hold, and the block in which it is broken.
pub type Broken = (&'static str, BlockId);

fn require(holds: bool, rule: &'static str, block: BlockId) -> Result<(), Broken> {
    if holds { Ok(()) } else { Err((rule, block)) }
}

impl Function {
    pub fn check(&self, stage: Stage) -> Result<(), Broken> {
        let places = self.check_lists()?;
        if stage >= Stage::Ordered {
            self.check_order()?;
        }
        if stage >= Stage::Ssa {
            self.check_uses(&places, stage)?;
        }
        Ok(())
    }

    /// Gives each value's block, and its position among the block's parameters and nodes.
    fn check_lists(&self) -> Result<Vec<Option<(u32, u32)>>, Broken> {
        let mut places = vec![None; self.node_count()];
        for (id, block) in self.blocks.iter().enumerate() {
            for (&value, position) in block.params.iter().chain(&block.nodes).zip(0..) {
                let (kind, is_param) = (self[value].kind, (position as usize) < block.params.len());
                require(places[value.index()].replace((id as u32, position)).is_none(), "a value is defined once", id)?;
                require((kind == Kind::Param) == is_param && !kind.is_leaf(), "a list has no parameter or leaf", id)?;
                require(id != PROLOGUE || kind.is_pure(), "the prologue is pure", id)?;
            }
            let edges = match block.exit {
                Exit::Return | Exit::Unreachable => 0,
                Exit::Jump => 1,
                Exit::Branch(_) => 2,
            };
            require(block.edges.len() == edges, "an exit has its number of edges", id)?;
            for edge in &block.edges {
                let params = self.blocks.get(edge.target).map(|target| target.params.len());
                require(params == Some(edge.args.len()), "an edge has an argument for each parameter", id)?;
                require((edge.target == ENTRY) == (id == PROLOGUE), "only the prologue leads to the entry", id)?;
            }
        }
        Ok(places)
    }

    fn check_order(&self) -> Result<(), Broken> {
        let mut sources: Vec<Vec<BlockId>> = vec![Vec::new(); self.blocks.len()];
        for (id, block) in self.blocks.iter().enumerate() {
            block.edges.iter().for_each(|edge| sources[edge.target].push(id));
        }
        // The headers and latches of the loops around a block, innermost last.
        let mut open: Vec<(BlockId, BlockId)> = Vec::new();
        for (id, sources) in sources.iter().enumerate().skip(ENTRY) {
            open.retain(|&(_, latch)| latch >= id);
            require(sources.first().is_some_and(|&first| first < id), "a block comes after one that leads to it", id)?;
            let is_inside = |&source: &BlockId| open.last().is_none_or(|&(start, end)| (start..=end).contains(&source));
            require(sources.iter().all(is_inside), "a loop is entered at its first block", id)?;
            if let Some(&latch) = sources.last().filter(|&&last| last >= id) {
                let are_jumps = sources.len() == 2 && sources.iter().all(|&from| self.blocks[from].exit == Exit::Jump);
                require(are_jumps, "a header is reached by a jump from its preheader and one from its latch", id)?;
                open.push((id, latch));
            }
        }
        Ok(())
    }

    fn check_uses(&self, places: &[Option<(u32, u32)>], stage: Stage) -> Result<(), Broken> {
        let cfg = Cfg::of(self);
        for (id, block) in self.blocks.iter().enumerate() {
            let is_known = |value: Value, position: usize| match places[value.index()] {
                Some((home, defined)) if home as BlockId == id => (defined as usize) < position,
                Some((home, _)) => cfg.dominates(home as BlockId, id),
                None => self[value].kind.is_leaf(),
            };
            for (&value, position) in block.nodes.iter().zip(block.params.len()..) {
                let (kind, args) = (self[value].kind, self.args(value));
                require(!matches!(kind, Kind::Get(_) | Kind::Set(_)), "no variable is left", id)?;
                require(args.iter().all(|&arg| is_known(arg, position)), "a definition dominates its uses", id)?;
                if let (Kind::Op(op, width), Stage::Typed) = (kind, stage) {
                    let widths = [0, 1, 2].map(|index| args.get(index).map(|&arg| self[arg].width));
                    require(widths == op.signature(width).operands, "operands have their operation's widths", id)?;
                }
            }
            for used in block.exit_uses() {
                let is_computed = stage == Stage::Selected && block.exit == Exit::Branch(used);
                let needed = if is_computed { self.args(used) } else { core::slice::from_ref(&used) };
                require(
                    needed.iter().all(|&value| is_known(value, usize::MAX)),
                    "a definition dominates its uses",
                    id,
                )?;
            }
        }
        Ok(())
    }
}
