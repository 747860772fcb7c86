//! What can run: the steps of a function, and the functions and variables of a program.

use alloc::{vec, vec::Vec};

use spirv::Op;

use super::node::{Kind, Node, Tree};
use super::program::{Action, Body, FunctionId, Linkage, Storage, VariableId};
use crate::types::Space;

/// Drops the steps that nothing leads to, notes what the others use, and says whether the end can be reached. The
/// body's nodes are those from `first_node` on.
pub fn trace(tree: &Tree, body: &mut Body, first_node: usize) -> bool {
    let mut labels = vec![None; body.labels];
    for (list, steps) in body.lists.iter().enumerate() {
        for (index, step) in steps.iter().enumerate() {
            if let Action::Label(label) = step.action {
                labels[label] = Some((list, index));
            }
        }
    }
    let mut is_live: Vec<Vec<bool>> = body.lists.iter().map(|steps| vec![false; steps.len() + 1]).collect();
    let (mut is_seen, mut nodes) = (vec![false; tree.node_count() - first_node], Vec::<Node>::new());
    let mut places = vec![(0, 0)];
    while let Some((list, index)) = places.pop() {
        let is_new = !core::mem::replace(&mut is_live[list][index], true);
        let Some(step) = body.lists[list].get(index).filter(|_| is_new) else { continue };
        match step.action {
            Action::Evaluate(node) if tree.kind(node) == Kind::Op(Op::Unreachable) => {}
            Action::Evaluate(_) | Action::Declare(_) | Action::Label(_) => places.push((list, index + 1)),
            Action::Jump(label) => places.extend(labels[label]),
            Action::Branch(_, if_true, if_false) => places.extend(labels[if_true].into_iter().chain(labels[if_false])),
            Action::Switch(_, ref cases, default) => {
                places.extend(cases.iter().map(|case| case.label).chain([default]).filter_map(|label| labels[label]));
            }
            Action::Return(_) => {}
        }
        nodes.extend(step.action.node());
        while let Some(node) = nodes.pop() {
            if node.index().checked_sub(first_node).is_none_or(|index| core::mem::replace(&mut is_seen[index], true)) {
                continue;
            }
            nodes.extend(tree.operands(node));
            match tree.kind(node) {
                Kind::Steps(list) => places.push((list, 0)),
                Kind::Call(function) => body.calls.push((function, tree.place(node))),
                Kind::Variable(variable) if !matches!(tree.variables[variable].storage, Storage::Private) => {
                    body.statics.push((variable, tree.place(node)));
                }
                _ => {}
            }
        }
    }
    for (steps, is_live) in body.lists.iter_mut().zip(&is_live) {
        let mut is_live = is_live.iter();
        steps.retain(|_| is_live.next() == Some(&true));
    }
    body.calls.sort_unstable_by_key(|&(function, at)| (at, function));
    is_live[0].last() == Some(&true)
}

/// What a module has to hold. Each comes after those that it uses, with a place where it is used.
#[derive(Default)]
pub struct Reached {
    pub functions: Vec<(FunctionId, Option<u32>)>,
    pub variables: Vec<(VariableId, Option<u32>)>,
    /// The calls that close a circle.
    pub recursions: Vec<(FunctionId, u32)>,
}

/// Starts from the kernels and the variables in global memory, and with `exports` from all that other units can name.
pub fn reach(tree: &Tree, exports: bool) -> Reached {
    let mut reached = Reached::default();
    let roots = tree.functions.iter().enumerate().filter(|(_, function)| {
        let is_exported = exports && function.linkage == Linkage::External && !function.is_inline;
        function.body.is_some() && (function.kernel.is_some() || is_exported)
    });
    let calls = |function: FunctionId| tree.functions[function].body.as_ref().map_or(Vec::new(), |it| it.calls.clone());
    (reached.functions, reached.recursions) = walk(tree.functions.len(), roots.map(|(id, _)| (id, None)), calls);

    let bodies = reached.functions.iter().filter_map(|&(function, _)| tree.functions[function].body.as_ref());
    let used = bodies.flat_map(|body| &body.statics).map(|&(variable, at)| (variable, Some(at)));
    let kept = tree.variables.iter().enumerate().filter(|(_, variable)| match variable.storage {
        Storage::Static(linkage, Some(_)) => {
            linkage == Linkage::External && (exports || variable.ty.space == Space::Global)
        }
        _ => false,
    });
    let addresses = |variable: VariableId| match &tree.variables[variable].storage {
        Storage::Static(_, Some(leaves)) => {
            let target = |value| Some((tree.constant_address(value)?.variable?, tree.place(value)));
            leaves.iter().filter_map(|leaf| target(leaf.value)).collect()
        }
        _ => Vec::new(),
    };
    reached.variables = walk(tree.variables.len(), used.chain(kept.map(|(id, _)| (id, None))), addresses).0;
    reached
}

type Use = (usize, u32);

/// A depth-first search, which gives the vertices in postorder and the edges that go back.
fn walk(
    count: usize,
    roots: impl Iterator<Item = (usize, Option<u32>)>,
    edges: impl Fn(usize) -> Vec<Use>,
) -> (Vec<(usize, Option<u32>)>, Vec<Use>) {
    let (mut is_open, mut order, mut back) = (vec![None; count], Vec::new(), Vec::new());
    for root in roots {
        if is_open[root.0].is_some() {
            continue;
        }
        is_open[root.0] = Some(true);
        let mut path = vec![(root, edges(root.0).into_iter())];
        while let Some((vertex, rest)) = path.last_mut() {
            match rest.next().map(|(next, at)| (next, at, is_open[next])) {
                Some((next, at, None)) => {
                    is_open[next] = Some(true);
                    path.push(((next, Some(at)), edges(next).into_iter()));
                }
                Some((next, at, Some(true))) => back.push((next, at)),
                Some(_) => {}
                None => {
                    is_open[vertex.0] = Some(false);
                    order.push(*vertex);
                    path.pop();
                }
            }
        }
    }
    (order, back)
}
