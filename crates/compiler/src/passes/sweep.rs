//! Drops the nodes that nothing uses. Unlike a rewrite it changes nothing else, and so takes one pass in place.

use crate::ir::Function;

pub fn run(function: &mut Function) {
    let mut uses = function.use_counts();
    for id in (0..function.blocks.len()).rev() {
        let mut nodes = core::mem::take(&mut function.blocks[id].nodes);
        let is_dead =
            |value: crate::ir::Value, uses: &[u32]| uses[value.index()] == 0 && !function[value].kind.has_effect();
        for &value in nodes.iter().rev() {
            if is_dead(value, &uses) {
                function.args(value).iter().for_each(|arg| uses[arg.index()] -= 1);
            }
        }
        nodes.retain(|value| !is_dead(*value, &uses));
        function.blocks[id].nodes = nodes;
    }
}
