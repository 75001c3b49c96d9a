//! Writes a zlib stream (RFC 1950) of one block in deflate's fixed codes (RFC 1951, section 3.2.6).

use std::hint::select_unpredictable;

const ZLIB_HEADER: [u8; 2] = [0x78, 0x01];
const LAST_BLOCK_WITH_FIXED_CODES: Bits = Bits { value: 0b011, count: 3 };
const END_OF_BLOCK: usize = 256;

/// The fewest bytes that deflate can copy.
pub const SHORTEST_COPY: u32 = 3;
const LONGEST_COPY: u32 = 258;
/// How far back deflate can copy from.
pub const GREATEST_DISTANCE: u32 = 32_768;

/// Something that bytes can be written to: a stream, or a count of the bits that they would take.
pub trait Sink {
    fn put(&mut self, bits: Bits);

    /// Writes one byte `length` times: once as it is unless it `continues` the output, and then as a copy from one byte
    /// back. Where too few are left for a copy, they too are written as they are.
    #[inline(always)]
    fn run(&mut self, byte: u8, length: u32, continues: bool) {
        // Runs of every length are mixed at random, so choices are made without branches.
        let literal = SYMBOLS[usize::from(byte)];
        let (first, rest) = (select_unpredictable(continues, Bits::NONE, literal), length - u32::from(!continues));
        if rest > LONGEST_COPY {
            self.put(first);
            return self.copy(rest, 1);
        }
        let literals = Bits::lowest(literal.then(literal).value, literal.count * rest.min(2));
        let copy = LENGTHS[rest as usize].then(distance_code(1));
        self.put(first.then(select_unpredictable(rest < SHORTEST_COPY, literals, copy)));
    }

    /// Repeats `length` bytes from `distance` bytes back.
    #[inline(always)]
    fn copy(&mut self, mut length: u32, distance: u32) {
        let distance = distance_code(distance);
        while length > LONGEST_COPY {
            let piece = LONGEST_COPY.min(length - SHORTEST_COPY);
            self.put(LENGTHS[piece as usize].then(distance));
            length -= piece;
        }
        self.put(LENGTHS[length as usize].then(distance));
    }
}

/// Counts bits, and writes none.
#[derive(Default)]
pub struct Cost(pub u32);

impl Sink for Cost {
    fn put(&mut self, bits: Bits) {
        self.0 += bits.count;
    }
}

pub struct FixedBlock<'a> {
    out: &'a mut Vec<u8>,
    waiting: u64,
    waiting_count: u32,
}

impl<'a> FixedBlock<'a> {
    /// Starts a stream at the end of `out`.
    pub fn new(out: &'a mut Vec<u8>) -> Self {
        out.extend_from_slice(&ZLIB_HEADER);
        let mut block = Self { out, waiting: 0, waiting_count: 0 };
        block.put(LAST_BLOCK_WITH_FIXED_CODES);
        block
    }

    /// Ends the stream, which must inflate to `content`.
    pub fn finish(mut self, content: &[u8]) {
        self.put(SYMBOLS[END_OF_BLOCK]);
        self.out.extend_from_slice(&self.waiting.to_le_bytes()[..self.waiting_count.div_ceil(8) as usize]);
        self.out.extend_from_slice(&libdeflater::adler32(content).to_be_bytes());
    }
}

impl Sink for FixedBlock<'_> {
    #[inline(always)]
    fn put(&mut self, bits: Bits) {
        self.waiting |= u64::from(bits.value) << self.waiting_count;
        self.waiting_count += bits.count;
        // Writing eight bytes and keeping the whole ones is quicker than asking first whether there are any.
        let (length, whole) = (self.out.len(), self.waiting_count / 8);
        self.out.extend_from_slice(&self.waiting.to_le_bytes());
        self.out.truncate(length + whole as usize);
        self.waiting >>= whole * 8;
        self.waiting_count %= 8;
    }
}

/// Up to 31 bits, which are written lowest first.
#[derive(Clone, Copy)]
pub struct Bits {
    value: u32,
    count: u32,
}

impl Bits {
    const NONE: Self = Self { value: 0, count: 0 };

    /// A Huffman code, which deflate writes highest bit first.
    const fn code(code: u32, count: u32) -> Self {
        Self { value: code.reverse_bits() >> (32 - count), count }
    }

    const fn lowest(value: u32, count: u32) -> Self {
        Self { value: value & ((1 << count) - 1), count }
    }

    const fn then(self, next: Self) -> Self {
        Self { value: self.value | next.value << self.count, count: self.count + next.count }
    }
}

/// The codes of the 256 bytes, of the block's end, and of the ranges of lengths.
const SYMBOLS: [Bits; 286] = {
    let (mut codes, mut symbol) = ([Bits::NONE; 286], 0);
    while symbol < 286 {
        codes[symbol as usize] = match symbol {
            0..144 => Bits::code(0x30 + symbol, 8),
            144..256 => Bits::code(0x190 + symbol - 144, 9),
            256..280 => Bits::code(symbol - 256, 7),
            _ => Bits::code(0xC0 + symbol - 280, 8),
        };
        symbol += 1;
    }
    codes
};

/// Each length as the code of its range, then its place in the range. Ranges double in size after every fourth.
const LENGTHS: [Bits; LONGEST_COPY as usize + 1] = {
    let (mut codes, mut length) = ([SYMBOLS[285]; LONGEST_COPY as usize + 1], SHORTEST_COPY);
    while length < LONGEST_COPY {
        let offset = length - SHORTEST_COPY;
        let extra = (offset | 4).ilog2() - 2;
        let symbol = 257 + 4 * extra + (offset >> extra);
        codes[length as usize] = SYMBOLS[symbol as usize].then(Bits::lowest(offset, extra));
        length += 1;
    }
    codes
};

/// A distance is written as a length is, but its ranges double after every second.
#[inline]
fn distance_code(distance: u32) -> Bits {
    let offset = distance - 1;
    let extra = (offset | 2).ilog2() - 1;
    Bits::code(2 * extra + (offset >> extra), 5).then(Bits::lowest(offset, extra))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn libdeflate_reads_every_literal_length_distance_and_run() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut content: Vec<u8> = (0..GREATEST_DISTANCE).map(|_| rng.u8(..)).collect();
        let mut stream = Vec::new();
        let mut block = FixedBlock::new(&mut stream);
        for &byte in &content {
            block.run(byte, 1, false);
        }
        let every_length = (SHORTEST_COPY..=3 * LONGEST_COPY).map(|length| (length, GREATEST_DISTANCE));
        for (length, distance) in every_length.chain((1..=GREATEST_DISTANCE).map(|distance| (4, distance))) {
            block.copy(length, distance);
            for _ in 0..length {
                content.push(content[content.len() - distance as usize]);
            }
        }
        for (length, byte) in (1..=3 * LONGEST_COPY).flat_map(|length| [(length, 0), (length, 255)]) {
            block.run(byte, length, false);
            block.run(byte, length, true);
            content.resize(content.len() + 2 * length as usize, byte);
        }
        block.finish(&content);
        let mut inflated = vec![0; content.len()];
        assert_eq!(libdeflater::Decompressor::new().zlib_decompress(&stream, &mut inflated), Ok(content.len()));
        assert!(inflated == content);
    }
}
