//! Bob Jenkins' `hashlittle2`, from his public-domain lookup3.

/// The hash under which a UOP archive lists an entry's name.
pub fn archive_name_hash(name: &str) -> u64 {
    let mut state = [0xDEAD_BEEF_u32.wrapping_add(name.len() as u32); 3];
    let mut blocks = name.as_bytes().chunks(12).peekable();
    while let Some(block) = blocks.next() {
        for (at, &byte) in block.iter().enumerate() {
            state[at / 4] = state[at / 4].wrapping_add(u32::from(byte) << (at % 4 * 8));
        }
        if blocks.peek().is_some() {
            for (round, bits) in [4, 6, 8, 16, 19, 4].into_iter().enumerate() {
                let [a, b, c] = [round % 3, (round + 1) % 3, (round + 2) % 3];
                state[a] = state[a].wrapping_sub(state[c]) ^ state[c].rotate_left(bits);
                state[c] = state[c].wrapping_add(state[b]);
            }
        } else {
            for (round, bits) in [14, 11, 25, 16, 4, 14, 24].into_iter().enumerate() {
                let [a, b] = [(round + 2) % 3, (round + 1) % 3];
                state[a] = (state[a] ^ state[b]).wrapping_sub(state[b].rotate_left(bits));
            }
        }
    }
    u64::from(state[1]) << 32 | u64::from(state[2])
}

#[cfg(test)]
mod tests {
    #[test]
    fn gives_the_values_of_the_reference_driver() {
        assert_eq!(super::archive_name_hash(""), 0xDEAD_BEEF_DEAD_BEEF);
        assert_eq!(super::archive_name_hash("Four score and seven years ago"), 0xCE72_26E6_1777_0551);
    }
}
