//! Finds capitals and the starts of words eight bytes at a time.

const ONES: u64 = u64::MAX / 0xff;
const TOPS: u64 = ONES * 0x80;
/// How many bytes one mask covers.
const BLOCK: usize = 64;

/// One bit for each of the eight bytes of `word` that lies in the ASCII range.
fn in_range(word: u64, first: u8, last: u8) -> u64 {
    let low = word & !TOPS;
    let tops = (low + ONES * u64::from(0x80 - first))
        & !(low + ONES * u64::from(0x7f - last))
        & !word
        & TOPS;
    (tops >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56
}

/// The offsets at which a run of bytes starts. `select` gives a bit for each byte of a run.
fn starts(text: &str, select: impl Fn(u64) -> u64) -> impl Iterator<Item = usize> {
    let (mut blocks, mut base, mut bits, mut carry) = (text.as_bytes().chunks(BLOCK), 0, 0u64, 0);
    std::iter::from_fn(move || {
        while bits == 0 {
            let (block, mut padded) = (blocks.next()?, [0; BLOCK]);
            let whole = <&[u8; BLOCK]>::try_from(block).unwrap_or_else(|_| {
                padded[..block.len()].copy_from_slice(block);
                &padded
            });
            let words = whole.as_chunks().0.iter().map(|&word| select(u64::from_le_bytes(word)));
            let mask = words.enumerate().fold(0, |mask, (index, bits)| mask | bits << (8 * index));
            (base, bits, carry) = (base + BLOCK, mask & !(mask << 1 | carry), mask >> 63);
        }
        let at = base - BLOCK + bits.trailing_zeros() as usize;
        bits &= bits - 1;
        Some(at)
    })
}

/// Where each run of ASCII capitals starts.
pub(crate) fn capitals(text: &str) -> impl Iterator<Item = usize> {
    starts(text, |word| in_range(word, b'A', b'Z'))
}

/// Where each run of ASCII letters starts.
pub(crate) fn words(text: &str) -> impl Iterator<Item = usize> {
    starts(text, |word| in_range(word | (ONES * 0x20), b'a', b'z'))
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_agrees_with_a_byte_at_a_time() {
        let (mut random, signs) =
            (fastrand::Rng::with_seed(1), ['@', 'A', 'Z', '[', '`', 'a', 'z', '{', ' ', 'Á']);
        for len in 0..300 {
            let text: String = (0..len).map(|_| signs[random.usize(..signs.len())]).collect();
            let bytes = text.as_bytes();
            let slowly = |test: fn(&u8) -> bool| {
                (0..bytes.len())
                    .filter(move |&at| test(&bytes[at]) && (at == 0 || !test(&bytes[at - 1])))
            };
            assert!(super::capitals(&text).eq(slowly(u8::is_ascii_uppercase)));
            assert!(super::words(&text).eq(slowly(u8::is_ascii_alphabetic)));
        }
    }
}
