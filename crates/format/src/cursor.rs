//! Reads little-endian values from the front of a slice.

use crate::Fault;

pub(crate) struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    pub fn take(&mut self, length: usize) -> Result<&'a [u8], Fault> {
        let (taken, rest) = self.0.split_at_checked(length).ok_or(Fault::EndsEarly)?;
        self.0 = rest;
        Ok(taken)
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Fault> {
        let (taken, rest) = self.0.split_first_chunk().ok_or(Fault::EndsEarly)?;
        self.0 = rest;
        Ok(*taken)
    }

    pub fn signed<const N: usize>(&mut self) -> Result<[i8; N], Fault> {
        Ok(self.array()?.map(u8::cast_signed))
    }

    pub fn u8(&mut self) -> Result<u8, Fault> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn u16(&mut self) -> Result<u16, Fault> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Result<u32, Fault> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn u64(&mut self) -> Result<u64, Fault> {
        self.array().map(u64::from_le_bytes)
    }

    pub fn finish(self) -> Result<(), Fault> {
        Fault::unless_equal("the number of bytes left over", 0, self.0.len() as u64)
    }
}
