//! The functions that `wasm.mjs` provides.

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    fn fill(start: *mut u8, len: usize) -> bool;
    fn send(start: *const u8, len: usize);
}

pub struct Channel;

impl Channel {
    pub fn open() -> Self {
        Self
    }

    pub fn fill(&mut self, bytes: &mut [u8]) -> bool {
        // SAFETY: the host writes within the slice.
        unsafe { fill(bytes.as_mut_ptr(), bytes.len()) }
    }

    pub fn send(&mut self, bytes: &[u8]) {
        // SAFETY: the host reads within the slice.
        unsafe { send(bytes.as_ptr(), bytes.len()) }
    }
}
