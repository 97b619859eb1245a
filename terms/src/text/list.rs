//! Fixed lists of phrases, indexed at compile time so that most words are refused at a glance.

/// A list of lower-case phrases.
pub(crate) type List = &'static Phrases;

/// Writes a [`List`].
macro_rules! list {
    ($($phrase:literal)*) => {
        const {
            const ALL: &[&str] = &[$($phrase),*];
            &$crate::text::Phrases::new(ALL, &const { $crate::text::Phrases::marks::<{ ALL.len() }>(ALL) })
        }
    };
}
pub(crate) use list;

pub(crate) struct Phrases {
    all: &'static [&'static str],
    /// For each phrase, the marks of its start and of its end.
    marks: &'static [[u8; 2]],
    /// The sets of those marks.
    sets: [[u64; 4]; 2],
}

/// Which end of a text is matched.
#[derive(Clone, Copy)]
pub(super) enum End {
    Start,
    Finish,
}

/// A hash of up to three letters or digits at one end of `bytes`, or else of the one sign there.
#[inline(always)]
const fn mark(bytes: &[u8], end: End) -> u8 {
    let (mut packed, mut count) = (0u32, 0);
    while count < 3 && count < bytes.len() {
        let byte = match end {
            End::Start => bytes[count],
            End::Finish => bytes[bytes.len() - 1 - count],
        };
        let is_plain = byte.is_ascii_alphanumeric();
        if is_plain || count == 0 {
            packed = packed << 8 | (byte | 0x20) as u32;
        }
        count = if is_plain { count + 1 } else { 3 };
    }
    (packed.wrapping_mul(0x9e37_79b1) >> 24) as u8
}

impl Phrases {
    pub const fn marks<const N: usize>(all: &[&str]) -> [[u8; 2]; N] {
        let (mut marks, mut index) = ([[0; 2]; N], 0);
        while index < N {
            let bytes = all[index].as_bytes();
            marks[index] = [mark(bytes, End::Start), mark(bytes, End::Finish)];
            index += 1;
        }
        marks
    }

    pub const fn new(all: &'static [&'static str], marks: &'static [[u8; 2]]) -> Self {
        let (mut sets, mut index) = ([[0; 4]; 2], 0);
        while index < 2 * marks.len() {
            let mark = marks[index / 2][index % 2] as usize;
            sets[index % 2][mark / 64] |= 1 << (mark % 64);
            index += 1;
        }
        Self { all, marks, sets }
    }

    pub fn iter(&self) -> impl Iterator<Item = &'static str> {
        self.all.iter().copied()
    }

    /// The first result that `test` gives for a phrase that `text` may have at that end.
    #[inline(always)]
    pub(super) fn find_map<T>(
        &self,
        text: &[u8],
        end: End,
        mut test: impl FnMut(&str) -> Option<T>,
    ) -> Option<T> {
        let mark = mark(text, end);
        if self.sets[end as usize][usize::from(mark / 64)] & 1 << (mark % 64) == 0 {
            return None;
        }
        let likely =
            self.all.iter().zip(self.marks).filter(|(_, marks)| marks[end as usize] == mark);
        likely.map(|(phrase, _)| phrase).find_map(|phrase| test(phrase))
    }
}
