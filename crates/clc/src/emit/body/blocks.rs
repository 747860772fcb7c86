//! A function's blocks while they are written, and the order in which they go into the module.

use alloc::{vec, vec::Vec};

use hashbrown::HashMap;
use spirv::Op;

use crate::emit::writer::{Id, push};

struct Block {
    label: Id,
    words: Vec<u32>,
    successors: Vec<Id>,
}

#[derive(Default)]
pub struct Blocks {
    finished: Vec<Block>,
    /// The label of the block that is being written, and its instructions.
    pub label: Option<Id>,
    pub words: Vec<u32>,
    /// They open the first block.
    pub variables: Vec<u32>,
    /// The place in the text and the scope that the block's last instruction has.
    pub at: Option<u32>,
    pub scope: Option<usize>,
}

impl Blocks {
    /// After the block's last instruction.
    pub fn finish(&mut self, successors: &[Id]) {
        let words = core::mem::take(&mut self.words);
        self.finished.extend(self.label.take().map(|label| Block { label, words, successors: successors.into() }));
        (self.at, self.scope) = (None, None);
    }

    /// Writes those that can be reached in reverse postorder, which puts each after its dominators whatever `goto` did.
    pub fn write(self, out: &mut Vec<u32>) {
        let mut waiting: HashMap<Id, &Block> = self.finished.iter().skip(1).map(|block| (block.label, block)).collect();
        let (mut order, mut path) = (Vec::new(), vec![(&self.finished[0], self.finished[0].successors.iter())]);
        while let Some((block, successors)) = path.last_mut() {
            match successors.next_back() {
                Some(label) => path.extend(waiting.remove(label).map(|next| (next, next.successors.iter()))),
                None => {
                    order.push(*block);
                    path.pop();
                }
            }
        }
        for (index, block) in order.iter().rev().enumerate() {
            push(out, Op::Label, &[&[block.label]]);
            out.extend(self.variables.iter().take(if index == 0 { usize::MAX } else { 0 }));
            out.extend(&block.words);
        }
    }
}
