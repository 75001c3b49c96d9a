//! A zlib stream for a body that is a few long runs, as most are.
//!
//! For every stream libdeflate clears 192 KiB of tables and builds Huffman codes, which for such a body is nearly all
//! of its work and saves next to nothing. This writes one block with the fixed codes of RFC 1951.

use crate::{CELLS, SIDE};

/// No match in a body this long is further back than deflate can say.
pub(crate) const MAX_BYTES: usize = 32_768;

const HEADER: [u8; 2] = [0x78, 0x01];
const LAST_BLOCK_WITH_FIXED_CODES: u32 = 0b011;
const END_OF_BLOCK: u32 = 256;
const MIN_MATCH: usize = 3;
const MAX_MATCH: usize = 258;
const HASH_BITS: u32 = 8;

/// Appends the stream of a body of at most [`MAX_BYTES`].
pub(crate) fn compress(body: &[u8], out: &mut Vec<u8>) {
    debug_assert!(body.len() <= MAX_BYTES);
    out.extend_from_slice(&HEADER);
    let mut bits = Bits { out, pending: 0, count: 0 };
    bits.put(LAST_BLOCK_WITH_FIXED_CODES, 3);
    let (mut at, mut last_seen) = (0, [0_u16; 1 << HASH_BITS]);
    while at < body.len() {
        let ahead = &body[at..body.len().min(at + MAX_MATCH)];
        let like = ahead.first_chunk().map_or(at, |&word| {
            let hash = u32::from_le_bytes(word).wrapping_mul(0x9E37_79B1) >> (32 - HASH_BITS);
            std::mem::replace(&mut last_seen[hash as usize], at as u16).into()
        });
        let (mut length, mut distance) = (0, 0);
        // The cell to the west, the one to the north, the same one in the plane before, and the last like place.
        for back in [1, SIDE, CELLS, at - like] {
            if (1..=at).contains(&back) && ahead.get(length).is_some_and(|&next| next == body[at - back + length]) {
                let common = common_length(&body[at - back..], ahead);
                if common > length {
                    (length, distance) = (common, back);
                }
            }
        }
        if length >= MIN_MATCH {
            bits.put_match(length, distance);
            at += length;
        } else {
            bits.put_symbol(body[at].into());
            at += 1;
        }
    }
    bits.put_symbol(END_OF_BLOCK);
    bits.finish();
    out.extend_from_slice(&libdeflater::adler32(body).to_be_bytes());
}

#[inline]
fn common_length(earlier: &[u8], ahead: &[u8]) -> usize {
    let mut length = 0;
    for (&left, &right) in earlier.as_chunks().0.iter().zip(ahead.as_chunks().0) {
        match u128::from_le_bytes(left) ^ u128::from_le_bytes(right) {
            0 => length += 16,
            difference => return length + difference.trailing_zeros() as usize / 8,
        }
    }
    length + earlier[length..].iter().zip(&ahead[length..]).take_while(|(left, right)| left == right).count()
}

/// Each symbol's fixed code, in the order in which its bits are written, and its width.
const CODES: [(u16, u8); 286] = {
    let (mut codes, mut symbol) = ([(0, 0); 286], 0_u16);
    while symbol < 286 {
        let (code, width) = match symbol {
            0..144 => (symbol + 0x30, 8),
            144..256 => (symbol - 144 + 0x190, 9),
            256..280 => (symbol - 256, 7),
            _ => (symbol - 280 + 0xC0, 8),
        };
        codes[symbol as usize] = (code.reverse_bits() >> (16 - width), width);
        symbol += 1;
    }
    codes
};

struct Bits<'a> {
    out: &'a mut Vec<u8>,
    pending: u64,
    count: u32,
}

impl Bits<'_> {
    /// Writes the low `width` bits of `value`.
    #[inline]
    fn put(&mut self, value: u32, width: u32) {
        self.pending |= (u64::from(value) & ((1 << width) - 1)) << self.count;
        self.count += width;
        if self.count >= 32 {
            self.out.extend_from_slice(&(self.pending as u32).to_le_bytes());
            (self.pending, self.count) = (self.pending >> 32, self.count - 32);
        }
    }

    #[inline]
    fn put_symbol(&mut self, symbol: u32) {
        let (code, width) = CODES[symbol as usize];
        self.put(code.into(), width.into());
    }

    /// A symbol stands for a number's highest bits, three of a length and two of a distance, and the rest follow it.
    #[inline]
    fn put_match(&mut self, length: usize, distance: usize) {
        if length == MAX_MATCH {
            self.put_symbol(285);
        } else {
            let number = (length - MIN_MATCH) as u32;
            let rest = (number | 4).ilog2() - 2;
            self.put_symbol(257 + 4 * rest + (number >> rest));
            self.put(number, rest);
        }
        let number = distance as u32 - 1;
        let rest = (number | 2).ilog2() - 1;
        self.put((2 * rest + (number >> rest)).reverse_bits() >> 27, 5);
        self.put(number, rest);
    }

    fn finish(self) {
        self.out.extend_from_slice(&self.pending.to_le_bytes()[..self.count.div_ceil(8) as usize]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_inflates(body: &[u8]) {
        let (mut stream, mut inflated) = (Vec::new(), vec![0; body.len()]);
        compress(body, &mut stream);
        assert_eq!(libdeflater::Decompressor::new().zlib_decompress(&stream, &mut inflated), Ok(body.len()));
        assert!(inflated == body);
    }

    #[test]
    fn every_literal_and_length_inflates() {
        for length in 0..600 {
            assert_inflates(&vec![length as u8; length]);
        }
    }

    #[test]
    fn near_and_far_repeats_inflate() {
        for gap in (0..300).chain((300..MAX_BYTES - 12).step_by(61)).chain([MAX_BYTES - 12]) {
            assert_inflates(&[&b"marker"[..], &vec![0; gap], b"marker"].concat());
        }
    }

    #[test]
    fn random_runs_inflate() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let (longest, values) = (rng.usize(1..170), rng.u8(1..));
            let runs = (0..rng.usize(..192)).flat_map(|_| vec![rng.u8(..=values); rng.usize(1..=longest)]);
            assert_inflates(&runs.collect::<Vec<_>>());
        }
    }
}
