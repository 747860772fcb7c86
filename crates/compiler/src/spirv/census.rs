//! What a module will take of a microcontroller's [heap](crate::heap) for as long as it is being built. It is counted
//! before anything is allocated.

use spirv::Op;

use super::words::{self, HEADER_WORDS};
use crate::heap::{self, Heap};
use crate::limits::Exceeded;

/// What any build has.
const BUILD: usize = 1000;
/// What reading a word of an instruction takes in passing, as a string, an argument or a case.
const PASSING_WORD: usize = 32;
const ID: usize = 8;
const LINE: usize = 20;
pub(super) const ANNOTATION: usize = 70;
pub(super) const TYPE: usize = 120;
/// A label, a variable or a call.
const MARK: usize = 50;
/// A word of a string or of a list of members.
const LISTED_WORD: usize = 24;
/// The words of an `OpName` whose copies fit in what a parameter or a region is counted as.
const SHORT_NAME: usize = 6;
/// What translating a word of a function usually takes.
const USUAL_WORD: usize = 40;

#[derive(Default)]
pub struct Census {
    bytes: usize,
    ids: usize,
    /// The words of the longest instruction. A table of constants is read where it lies.
    widest: usize,
    /// The instructions at which the source line changes.
    pub(super) lines: usize,
    /// The words of the longest function, without those.
    longest: usize,
}

impl Census {
    /// What is malformed is left for the reader to report.
    pub fn of(module: &[u8]) -> Self {
        let Some(words) = words::read(module) else { return Self::default() };
        let mut census = Self { bytes: module.len(), ..Self::default() };
        let (mut to_skip, mut function) = (HEADER_WORDS as usize, 0);
        for (position, word) in words.enumerate() {
            if position == 3 {
                census.ids = (word as usize).min(module.len() / 4);
            }
            if to_skip == 0 {
                to_skip = (word as usize >> 16).max(1);
                function += to_skip;
                if word & 0xffff != Op::ConstantComposite as u32 {
                    census.widest = census.widest.max(to_skip);
                }
                census.bytes = census.bytes.saturating_add(match Op::from_u32(word & 0xffff) {
                    Some(Op::Line | Op::NoLine | Op::FunctionEnd) => {
                        (census.lines, function) = (census.lines + 1, function - to_skip);
                        census.longest = census.longest.max(function);
                        LINE
                    }
                    Some(Op::Function) => {
                        function = 0;
                        MARK
                    }
                    Some(Op::Name) => ANNOTATION + to_skip.saturating_sub(SHORT_NAME) * LISTED_WORD,
                    Some(Op::Decorate | Op::ExecutionMode | Op::ExecutionModeId) => ANNOTATION,
                    #[cfg(feature = "shaders")]
                    Some(Op::MemberDecorate | Op::MemberName) => ANNOTATION,
                    Some(Op::Label | Op::Variable | Op::FunctionCall) => MARK,
                    Some(Op::String | Op::EntryPoint) => to_skip * LISTED_WORD,
                    Some(Op::TypeStruct) => TYPE + to_skip * LISTED_WORD,
                    Some(op) if op.is_type() => TYPE,
                    _ => 0,
                });
            }
            to_skip -= 1;
        }
        census
    }

    /// What is left of `heap` beside the module, if that is enough to read it.
    pub fn take_from(&self, heap: Heap) -> Result<Heap, Exceeded> {
        let (heap, index) = (
            heap.holding(self.bytes).holding(BUILD + self.widest * PASSING_WORD + self.ids * ID),
            self.ids * heap::INDEXED_ID,
        );
        heap.check(index, index.max(self.longest.saturating_mul(USUAL_WORD))).map(|()| heap)
    }
}
