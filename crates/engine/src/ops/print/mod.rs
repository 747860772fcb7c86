//! What `printf`'s conversions write. It needs no heap and no floating-point arithmetic.

mod decimal;
mod float;
#[cfg(test)]
mod tests;

/// Takes text, a piece at a time.
pub type Sink<'a> = &'a mut dyn FnMut(&[u8]);

/// The flag characters, in the order of the bits below.
#[cfg(any(feature = "alloc", test))]
pub const FLAGS: [u8; 5] = *b"-+ #0";
const LEFT: u8 = 1;
const PLUS: u8 = 2;
const SPACE: u8 = 4;
const ALTERNATE: u8 = 8;
const ZEROS: u8 = 16;

/// A conversion specification, which fits in one register.
#[derive(Clone, Copy)]
pub struct Spec {
    /// The conversion specifier.
    pub letter: u8,
    /// A bit for each flag character.
    pub flags: u8,
    /// The size of the value in bytes.
    pub size: u8,
    pub width: u16,
    pub precision: Option<u16>,
}

impl Spec {
    #[cfg(feature = "alloc")]
    pub fn pack(self) -> u64 {
        let head = u32::from_le_bytes([self.letter, self.flags, self.size, self.precision.is_some().into()]);
        u64::from(head) | u64::from(self.width) << 32 | u64::from(self.precision.unwrap_or(0)) << 48
    }

    pub fn unpack(bits: u64) -> Self {
        let [letter, flags, size, has_precision, ..] = bits.to_le_bytes();
        let precision = (has_precision != 0).then_some((bits >> 48) as u16);
        Self { letter, flags, size, width: (bits >> 32) as u16, precision }
    }

    fn has(self, flag: u8) -> bool {
        self.flags & flag != 0
    }

    /// Writes a value, given as its bits, for any conversion but `s`.
    pub fn write(self, bits: u64, sink: Sink) {
        match self.letter.to_ascii_lowercase() {
            b'c' => self.text(&|sink| sink(&[bits as u8]), sink),
            b'a' | b'e' | b'f' | b'g' => float::write(self, bits, sink),
            _ => self.integer(bits, sink),
        }
    }

    /// Pads what `body` writes with spaces.
    pub fn text(self, body: &dyn Fn(Sink), sink: Sink) {
        self.field([b"", b""], false, body, sink);
    }

    /// Writes a sign, a prefix and a body, padded to the width.
    fn field(self, head: [&[u8]; 2], may_use_zeros: bool, body: &dyn Fn(Sink), sink: Sink) {
        let mut length = head[0].len() + head[1].len();
        if self.width > 0 {
            body(&mut |bytes| length += bytes.len());
        }
        let padding = usize::from(self.width).saturating_sub(length);
        let [before, between, after] = match (self.has(LEFT), may_use_zeros && self.has(ZEROS)) {
            (true, _) => [0, 0, padding],
            (false, true) => [0, padding, 0],
            (false, false) => [padding, 0, 0],
        };
        repeat(b' ', before, sink);
        head.into_iter().for_each(&mut *sink);
        repeat(b'0', between, sink);
        body(sink);
        repeat(b' ', after, sink);
    }

    fn sign(self, is_negative: bool) -> &'static [u8] {
        match (is_negative, self.has(PLUS), self.has(SPACE)) {
            (true, ..) => b"-",
            (_, true, _) => b"+",
            (.., true) => b" ",
            _ => b"",
        }
    }

    /// Lower-case text in the case of the conversion specifier.
    fn cased<const N: usize>(self, text: [u8; N]) -> [u8; N] {
        if self.letter.is_ascii_uppercase() { text.map(|byte| byte.to_ascii_uppercase()) } else { text }
    }

    fn digit(self, digit: u64, sink: Sink) {
        sink(&self.cased([b"0123456789abcdef"[digit as usize % 16]]));
    }

    /// Writes `value` with at least `least` digits.
    fn digits(self, value: u64, radix: u64, least: usize, sink: Sink) {
        let count = digit_count(value, radix);
        repeat(b'0', least.saturating_sub(count as usize), sink);
        (0..count).rev().for_each(|place| self.digit(value / radix.pow(place) % radix, sink));
    }

    fn integer(self, bits: u64, sink: Sink) {
        let spare = 64 - 8 * u32::from(self.size.clamp(1, 8));
        let (signed, unsigned) = ((bits << spare) as i64 >> spare, bits << spare >> spare);
        let (mut least, hexadecimal) = (usize::from(self.precision.unwrap_or(1)), self.cased(*b"0x"));
        let (head, value, radix): (&[u8], _, _) = match self.letter {
            b'd' | b'i' => (self.sign(signed < 0), signed.unsigned_abs(), 10),
            b'u' => (b"", unsigned, 10),
            b'o' => (b"", unsigned, 8),
            letter if letter == b'p' || self.has(ALTERNATE) && unsigned != 0 => (&hexadecimal, unsigned, 16),
            _ => (b"", unsigned, 16),
        };
        if radix == 8 && self.has(ALTERNATE) {
            least = least.max(digit_count(value, radix) as usize + 1);
        }
        self.field([head, b""], self.precision.is_none(), &|sink| self.digits(value, radix, least, sink), sink);
    }
}

/// Zero has no digits.
fn digit_count(value: u64, radix: u64) -> u32 {
    value.checked_ilog(radix).map_or(0, |top| top + 1)
}

fn repeat(byte: u8, count: usize, sink: Sink) {
    const RUN: usize = 64;
    (0..count).step_by(RUN).for_each(|done| sink(&[byte; RUN][..RUN.min(count - done)]));
}
