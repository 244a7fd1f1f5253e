//! Keeps replies' buffers for the next: a small one for each thread, and one large one, as fresh pages
//! cost several times the writing.

use std::cell::Cell;

use parking_lot::Mutex;

/// Allocators reuse smaller blocks by themselves.
pub(crate) const LARGE_BYTES: usize = 1 << 20;

static SPARE: Mutex<Vec<u8>> = Mutex::new(Vec::new());

thread_local! {
    /// Beyond 1 kB, glibc sorts its free blocks for each allocation, which slows the handler's too.
    static SMALL: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

/// An empty buffer with room for `bytes`.
pub(super) fn with_capacity(bytes: usize) -> Vec<u8> {
    let mut out = SMALL.take();
    reserve(&mut out, bytes);
    out
}

/// Keeps a small buffer for this thread's next result.
pub(super) fn keep_if_small(mut buffer: Vec<u8>) {
    if buffer.capacity() <= 16 << 10 {
        buffer.clear();
        SMALL.set(buffer);
    }
}

/// As [`Vec::reserve`], but moves into the spare buffer if that is of about the right size.
pub(super) fn reserve(out: &mut Vec<u8>, additional: usize) {
    let needed = out.len() + additional;
    if needed > out.capacity().max(LARGE_BYTES) {
        let mut spare = SPARE.lock();
        if (needed..needed * 4).contains(&spare.capacity()) {
            let earlier = std::mem::replace(out, std::mem::take(&mut spare));
            drop(spare);
            out.extend_from_slice(&earlier);
        }
    }
    out.reserve(additional);
}

/// Frees the spare buffer. A server does so every few seconds, so that an idle one holds none.
pub(crate) fn release() {
    let _freed_after_the_lock = std::mem::take(&mut *SPARE.lock());
}

/// A buffer that becomes the spare one when it is dropped.
pub(crate) struct Reusable(pub Vec<u8>);

impl AsRef<[u8]> for Reusable {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl Drop for Reusable {
    fn drop(&mut self) {
        self.0.clear();
        std::mem::swap(&mut *SPARE.lock(), &mut self.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reused_buffer_holds_only_what_its_new_owner_wrote() {
        drop(Reusable(vec![b'x'; 3 * LARGE_BYTES]));
        let mut out = b"[1,".to_vec();
        reserve(&mut out, 2 * LARGE_BYTES);
        assert_eq!(out, b"[1,");
        assert!(out.capacity() > 2 * LARGE_BYTES);
    }
}
