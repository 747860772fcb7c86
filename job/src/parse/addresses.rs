//! The device addresses of a job's buffers, which follow from their sizes alone, as values.

use spirloom::AddressRange;

use super::Buffers;
use super::tree::{Entry, Node};
use crate::error::Result;
use crate::plan::Buffer;

pub(crate) fn ranges(buffers: &[Buffer]) -> impl Iterator<Item = AddressRange> {
    AddressRange::apart(buffers.iter().map(|buffer| buffer.data.bytes().len()))
}

impl Buffers<'_> {
    /// The address of the buffer that `name` names, or of the byte in it at `table`'s `offset`.
    pub(crate) fn address(&self, name: &Node, table: &Node) -> Result<u64> {
        let (index, offset) = (self.find(name)?, table.optional("offset", Node::count::<u64>)?.unwrap_or(0));
        let len = self.list[index].data.bytes().len();
        if offset > len as u64 {
            return Err(table.error(format!("the offset {offset} is past the end of the buffer's {len} bytes")));
        }
        let all = self.addresses.get_or_init(|| ranges(self.list).map(|range| range.device_address().ok()).collect());
        all[index].map(|start| start + offset).ok_or_else(|| name.error("the buffers have run out of addresses"))
    }
}

/// Writes what each buffer's `addresses` list into it.
pub(crate) fn write(entries: &[Entry], buffers: &mut [Buffer]) -> Result<()> {
    let (named, mut writes) = (Buffers::new(buffers), Vec::new());
    for (index, entry) in entries.iter().enumerate() {
        for table in entry.node.get("addresses").map_or(&[][..], Node::items) {
            let at = table.only(&["at", "of", "offset"])?.require("at")?;
            writes.push((index, at, named.address(table.require("of")?, table)?));
        }
    }
    for (index, at, address) in writes {
        let (bytes, start) = (buffers[index].data.bytes_mut(), at.count::<usize>()?);
        let too_far =
            at.error(format!("an address at byte {start} does not fit in the buffer's {} bytes", bytes.len()));
        *bytes.get_mut(start..).and_then(<[u8]>::first_chunk_mut).ok_or(too_far)? = address.to_le_bytes();
    }
    Ok(())
}
