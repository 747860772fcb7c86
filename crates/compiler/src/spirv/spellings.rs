//! The strings by which llvm-spirv passes on how the source spells a kernel's argument types: `KEY.KERNEL.LIST`.
//!
//! They are filed by a hash of what precedes the second dot, since a map of strings would cost flash. One whose number
//! is taken gets the next.

use alloc::string::String;

use super::module::Module;
use crate::limits::Exceeded;

fn hash(text: &str) -> u32 {
    let mut dots = 0;
    let head = text.bytes().take_while(|&byte| {
        dots += u32::from(byte == b'.');
        dots < 2
    });
    head.fold(0, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

impl Module {
    /// Files the `OpString` at `position`.
    pub(super) fn add_spellings(&mut self, text: &str, position: u32) -> Result<(), Exceeded> {
        let mut number = hash(text);
        while self.spellings.contains_key(&number) {
            self.step()?;
            number = number.wrapping_add(1);
        }
        self.spellings.insert(number, position);
        Ok(())
    }

    /// The list for a key and a kernel, or nothing.
    pub(super) fn spellings(&self, key: &str, kernel: &str) -> String {
        let head = alloc::format!("{key}.{kernel}.");
        let first = hash(&head);
        let mut filed = (0..).map_while(|step| self.spellings.get(&first.wrapping_add(step)));
        let list = |&position| Some(self.string(self.inst(position).ok()?.rest(1)).0.strip_prefix(&head)?.into());
        filed.find_map(list).unwrap_or_default()
    }
}
