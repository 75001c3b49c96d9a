//! Compresses a body that is only a few runs of equal bytes, as that of open sea or of level ground is.
//!
//! libdeflate clears large tables before each body, and at its usual levels does not compress a uniform one at all.
//! Looking for repeats run by run, not byte by byte, needs no such tables.
//!
//! Each run is linked to earlier ones at which a repeat of it might start, in two chains. The *close* chain has runs with
//! the same byte, the same whole run after it and the same byte after that. The *loose* chain asks only for the same byte
//! and the same next byte, and is tried when the close one gives nothing.

use std::mem::replace;

use super::{
    fixed_block::{Cost, FixedBlock, GREATEST_DISTANCE, SHORTEST_COPY, Sink},
    runs,
};

/// How many runs of each chain are tried.
const CLOSE_TRIES: usize = 16;
const LOOSE_TRIES: usize = 6;

/// Roughly the bits that a copy saves by taking in a run of one byte, a longer run, or the start of a run.
const WORTH_OF_BYTE: u32 = 7;
const WORTH_OF_RUN: u32 = 14;
const WORTH_OF_PART: u32 = 6;

/// The number of the empty run that stands before the real ones. It ends every chain.
const NO_RUN: u16 = 0;

#[derive(Clone, Copy, Default)]
struct Run {
    end: u32,
    length: u32,
    byte: u8,
    /// The worth of this run and all before it.
    worth_so_far: u32,
    /// The run before it in each chain. Chains go by hashes, so a run in one may still not match.
    close: u16,
    loose: u16,
}

/// Bytes that can be copied from earlier in the body.
struct Repeat {
    distance: u32,
    end: u32,
    /// The first run that it does not cover to the end.
    next_run: usize,
    /// Roughly the bits that the runs after its first would take without it.
    worth: u32,
}

/// Appends a zlib stream of a body that is too short for a search for repeats to pay, as a uniform one is.
pub fn pack_without_repeats(body: &[u8], out: &mut Vec<u8>) {
    let mut block = FixedBlock::new(out);
    for run in body.chunk_by(u8::eq) {
        block.run(run[0], run.len() as u32, false);
    }
    block.finish(body);
}

#[derive(Default)]
pub struct RunPacker {
    starts: Vec<u32>,
    /// A body's runs, with an empty one before them and another after.
    runs: Vec<Run>,
}

impl RunPacker {
    /// Appends a zlib stream of `body`, which has fewer than 65,535 runs.
    pub fn pack(&mut self, body: &[u8], out: &mut Vec<u8>) {
        self.link_runs(body);
        let (mut block, mut number, mut at) = (FixedBlock::new(out), 1, 0);
        while at < body.len() as u32 {
            if let Some(repeat) = self.best_repeat(number, at) {
                block.copy(repeat.end - at, repeat.distance);
                (number, at) = (repeat.next_run, repeat.end);
            } else {
                let run = self.runs[number];
                run.write_from(at, &mut block);
                (number, at) = (number + 1, run.end);
            }
        }
        block.finish(body);
    }

    fn link_runs(&mut self, body: &[u8]) {
        let end = body.len() as u32;
        self.starts.clear();
        self.starts.push(0);
        runs::find_starts(body, &mut self.starts);
        self.starts.extend([end, end]);

        let byte_at = |place: u32| body.get(place as usize).copied().unwrap_or(0);
        let hash =
            |key: [u8; 4], bits: u32| (u32::from_le_bytes(key).wrapping_mul(0x9E37_79B1) >> (32 - bits)) as usize;
        let (mut latest_close, mut latest_loose, mut worth_so_far) = ([NO_RUN; 1 << 9], [NO_RUN; 1 << 8], 0);
        self.runs.clear();
        self.runs.push(Run::default());
        self.runs.extend(self.starts.array_windows().enumerate().map(|(before, &[start, next, after_next])| {
            let (byte, length, number) = (byte_at(start), next - start, before as u16 + 1);
            let close_key = [byte, byte_at(next), byte_at(after_next), (after_next - next) as u8];
            let close = replace(&mut latest_close[hash(close_key, 9)], number);
            let loose = replace(&mut latest_loose[hash([byte, byte_at(next), 0, 0], 8)], number);
            worth_so_far += if length == 1 { WORTH_OF_BYTE } else { WORTH_OF_RUN };
            Run { end: next, length, byte, worth_so_far, close, loose }
        }));
        self.runs.push(Run { end, worth_so_far, ..Run::default() });
    }

    /// The repeat that saves most, if any does, for the bytes from `at` on. That place is in the run `number`.
    #[inline(always)]
    fn best_repeat(&self, number: usize, at: u32) -> Option<Repeat> {
        if self.runs[number].loose == NO_RUN {
            return None;
        }
        match self.best_in_chain(number, at, CLOSE_TRIES, |run| run.close) {
            None => self.best_in_chain(number, at, LOOSE_TRIES, |run| run.loose),
            found => found,
        }
    }

    #[inline(always)]
    fn best_in_chain(&self, number: usize, at: u32, tries: usize, link: impl Fn(Run) -> u16) -> Option<Repeat> {
        let (run, mut alone) = (self.runs[number], Cost::default());
        run.write_from(at, &mut alone);
        let (mut best, mut most_saved, mut earlier) = (None, 0, run);
        for _ in 0..tries {
            let source = link(earlier);
            if source == NO_RUN {
                break;
            }
            earlier = self.runs[usize::from(source)];
            if (earlier.byte == run.byte) & (earlier.length >= run.end - at) {
                let (repeat, mut cost) = (self.repeat(source.into(), number), Cost::default());
                cost.copy(repeat.end - at, repeat.distance);
                let saved = (alone.0 + repeat.worth).saturating_sub(cost.0);
                if (saved > most_saved) & (repeat.end - at >= SHORTEST_COPY) & (repeat.distance <= GREATEST_DISTANCE) {
                    (best, most_saved) = (Some(repeat), saved);
                }
            }
        }
        best
    }

    /// Lines up the ends of two runs, and finds how far the bytes after them agree: for some whole runs, and then for
    /// all or part of one more.
    #[inline(always)]
    fn repeat(&self, source: usize, number: usize) -> Repeat {
        // The empty run at the end equals no other, so it stops the count.
        let pairs = self.runs[source + 1..].iter().zip(&self.runs[number + 1..]);
        let equal =
            pairs.take_while(|(earlier, run)| (earlier.byte == run.byte) & (earlier.length == run.length)).count();
        let (first, last) = (self.runs[number], self.runs[number + equal]);
        let (earlier, next) = (self.runs[source + equal + 1], self.runs[number + equal + 1]);
        let part = if earlier.byte == next.byte { earlier.length.min(next.length) } else { 0 };
        let covers_next = part == next.length;
        let worth_so_far =
            if covers_next { next.worth_so_far } else { last.worth_so_far + WORTH_OF_PART * u32::from(part > 0) };
        Repeat {
            distance: first.end - self.runs[source].end,
            end: last.end + part,
            next_run: number + equal + 1 + usize::from(covers_next),
            worth: worth_so_far - first.worth_so_far,
        }
    }
}

impl Run {
    #[inline(always)]
    fn write_from(self, at: u32, sink: &mut impl Sink) {
        sink.run(self.byte, self.end - at, self.end - at < self.length);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_body_of_few_runs_inflates_to_itself() {
        let (mut rng, mut packer) = (fastrand::Rng::with_seed(1), RunPacker::default());
        let mut decompressor = libdeflater::Decompressor::new();
        for case in 0..3000 {
            // Few values and lengths make many repeats, and the longest runs put some of them out of reach.
            let values = [0, 255, rng.u8(..), rng.u8(..)];
            let lengths = [1, 2, 3, rng.usize(1..20), rng.usize(250..270), rng.usize(1..3000)];
            let (kinds, mut body) = (rng.usize(1..=lengths.len()), Vec::new());
            for _ in 0..rng.usize(..=400) {
                body.resize(body.len() + lengths[rng.usize(..kinds)], values[rng.usize(..values.len())]);
            }
            let (mut with, mut without, mut inflated) = (Vec::new(), Vec::new(), vec![0; body.len()]);
            packer.pack(&body, &mut with);
            pack_without_repeats(&body, &mut without);
            for stream in [with, without] {
                assert_eq!(decompressor.zlib_decompress(&stream, &mut inflated), Ok(body.len()), "case {case}");
                assert!(inflated == body, "case {case}");
            }
        }
    }
}
