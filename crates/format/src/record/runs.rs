//! Finds a body's runs of equal bytes.

/// Bytes that are compared at once; a `u64` has a bit for each.
const PIECE: usize = 64;

/// How many runs of equal bytes a body has.
pub fn count(body: &[u8]) -> usize {
    // A count that fits a byte compiles to vector instructions.
    let changes = |(left, right): (&[u8], &[u8])| left.iter().zip(right).map(|(a, b)| u8::from(a != b)).sum::<u8>();
    let pieces = body.chunks(128).zip(body.get(1..).unwrap_or_default().chunks(128));
    1 + pieces.map(changes).map(usize::from).sum::<usize>()
}

/// Appends the place at which each run but the first begins.
pub fn find_starts(body: &[u8], starts: &mut Vec<u32>) {
    let Some(last) = body.len().checked_sub(1) else { return };
    let ((before, before_rest), (after, after_rest)) = (body[..last].as_chunks(), body[1..].as_chunks());
    let mut add = |piece: usize, mut changes: u64| {
        starts.extend((0..changes.count_ones()).map(|_| {
            let place = (piece * PIECE + 1) as u32 + changes.trailing_zeros();
            changes &= changes - 1;
            place
        }));
    };
    for (piece, (before, after)) in before.iter().zip(after).enumerate() {
        add(piece, differences(before, after));
    }
    add(before.len(), differences(&padded(before_rest), &padded(after_rest)));
}

/// A bit for each byte, which is set where the two differ.
#[inline(always)]
fn differences(left: &[u8; PIECE], right: &[u8; PIECE]) -> u64 {
    // Multiplying by this moves the lowest bit of each of eight bytes into the highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut flags = [0; PIECE];
    for (at, flag) in flags.iter_mut().enumerate() {
        *flag = u8::from(left[at] != right[at]);
    }
    let bytes = flags.as_chunks().0.iter().map(|&eight| u64::from_le_bytes(eight).wrapping_mul(GATHER) >> 56);
    bytes.enumerate().fold(0, |bits, (number, byte)| bits | byte << (8 * number))
}

fn padded(bytes: &[u8]) -> [u8; PIECE] {
    let mut piece = [0; PIECE];
    piece[..bytes.len()].copy_from_slice(bytes);
    piece
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_start_wherever_a_byte_differs_from_the_one_before() {
        let mut rng = fastrand::Rng::with_seed(1);
        for length in 0..5 * PIECE {
            let body: Vec<u8> = (0..length).map(|_| [0, 0, 0, 1, 128][rng.usize(..5)]).collect();
            let expected: Vec<_> = (1..length).filter(|&at| body[at] != body[at - 1]).map(|at| at as u32).collect();
            let mut starts = Vec::new();
            find_starts(&body, &mut starts);
            assert_eq!(starts, expected);
            assert_eq!(count(&body), expected.len() + 1);
        }
    }
}
