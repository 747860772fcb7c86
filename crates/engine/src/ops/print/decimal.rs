//! The exact decimal digits of a binary floating-point number.

const LIMB_DIGITS: usize = 9;
const BASE: u64 = 1_000_000_000;
/// A `double` has up to 767 significant digits.
const LIMBS: usize = 87;

/// A digit's *place* is the power of ten that it stands for.
pub struct Decimal {
    /// Nine digits each, the lowest first.
    limbs: [u32; LIMBS],
    len: usize,
    /// The place of the lowest digit.
    lowest: i32,
}

impl Decimal {
    /// `mantissa * 2^exponent`, which must be the value of a `double`.
    pub fn new(mantissa: u64, exponent: i32) -> Self {
        let mut number = Self { limbs: [0; LIMBS], len: 0, lowest: exponent.min(0) };
        number.multiply_add(0, 1, mantissa);
        // Halving is multiplying by five and moving the point.
        let (factor, mut left) = (if exponent < 0 { 5u64 } else { 2 }, exponent.unsigned_abs());
        while left > 0 {
            let step = left.min(13);
            number.multiply_add(0, factor.pow(step), 0);
            left -= step;
        }
        number
    }

    /// Applies to the limbs from `first` up.
    fn multiply_add(&mut self, first: usize, factor: u64, mut carry: u64) {
        for (index, limb) in self.limbs.iter_mut().enumerate().skip(first) {
            if index >= self.len && carry == 0 {
                break;
            }
            carry += u64::from(*limb) * factor;
            (*limb, carry, self.len) = ((carry % BASE) as u32, carry / BASE, self.len.max(index + 1));
        }
    }

    /// The limb that holds a place, and the place's weight in it.
    fn locate(&self, place: i32) -> Option<(usize, u32)> {
        let position = usize::try_from(place - self.lowest).ok()?;
        Some((position / LIMB_DIGITS, 10u32.pow((position % LIMB_DIGITS) as u32)))
    }

    pub fn digit(&self, place: i32) -> u32 {
        self.locate(place).and_then(|(index, weight)| Some(self.limbs.get(index)? / weight % 10)).unwrap_or(0)
    }

    /// The place of the first digit that is not zero, or 0 if there is none.
    pub fn highest(&self) -> i32 {
        let end = self.lowest + (self.len * LIMB_DIGITS) as i32;
        (self.lowest..end).rev().find(|&place| self.digit(place) != 0).unwrap_or(0)
    }

    /// Rounds the digits from `place` up to nearest, with ties to even. Those below it are then not to be read.
    pub fn round(&mut self, place: i32) {
        let breaks_tie = || self.digit(place) % 2 == 1 || (self.lowest..place - 1).any(|below| self.digit(below) != 0);
        let next = self.digit(place - 1);
        if let Some((index, weight)) = self.locate(place).filter(|_| next > 5 || next == 5 && breaks_tie()) {
            self.multiply_add(index, 1, weight.into());
        }
    }
}
