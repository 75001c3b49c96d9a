//! Reads the fields of binary records, without running past their end.

/// The `N` bytes at an offset, if they are all there.
#[inline]
pub(crate) fn bytes_at<const N: usize>(bytes: &[u8], offset: usize) -> Option<[u8; N]> {
    bytes.get(offset..)?.first_chunk().copied()
}

/// The `N` bytes at a fixed offset of a record whose length is known.
#[inline]
pub(crate) fn field<const N: usize>(record: &[u8], offset: usize) -> [u8; N] {
    bytes_at(record, offset).unwrap_or([0; N])
}
