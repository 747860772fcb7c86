//! Between linear values and the 8-bit codes of sRGB, both correctly rounded.
//!
//! The tables are worked out as the crate is compiled, in double precision.

/// The linear value of a code, which need not be whole, by the formula of the OpenCL C specification.
const fn linear(code: f64) -> f64 {
    let c = code / 255.0;
    if c <= 0.04045 {
        return c / 12.92;
    }
    // The power 2.4 is a square times its fifth root, which Newton's method comes down to from 1.
    let base = (c + 0.055) / 1.055;
    let (square, mut root, mut turns) = (base * base, 1.0, 0);
    while turns < 16 {
        root = (4.0 * root + square / (root * root * root * root)) / 5.0;
        turns += 1;
    }
    square * root
}

static VALUES: [f32; 256] = {
    let (mut table, mut code) = ([0.0; 256], 0);
    while code < table.len() {
        table[code] = linear(code as f64) as f32;
        code += 1;
    }
    table
};

/// The least value that rounds to each code but the first.
static THRESHOLDS: [f32; 256] = {
    let (mut table, mut code) = ([0.0; 256], 1);
    while code < table.len() {
        let exact = linear(code as f64 - 0.5);
        let nearest = exact as f32;
        table[code] = if (nearest as f64) < exact { nearest.next_up() } else { nearest };
        code += 1;
    }
    table
};

/// The value of the code at `shift` in a word.
#[inline(always)]
pub(crate) fn unpack(word: u32, shift: u32) -> f32 {
    VALUES[usize::from(word.unbounded_shr(shift) as u8)]
}

/// The code of a value, at `shift`. It saturates, and takes NaN to zero.
#[inline(always)]
pub(crate) fn pack(value: f32, shift: u32) -> u32 {
    let mut code = 0u8;
    for bit in (0..8).rev() {
        code |= u8::from(value >= THRESHOLDS[usize::from(code | 1 << bit)]) << bit;
    }
    u32::from(code).unbounded_shl(shift)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The specification's rule for a write, which the tables do not use.
    fn code_of(value: f32) -> u32 {
        let c = f64::from(value);
        let encoded = if c < 0.0031308 { 12.92 * c } else { 1.055 * c.powf(1.0 / 2.4) - 0.055 };
        (encoded * 255.0 + 0.5) as u32
    }

    #[test]
    fn each_code_begins_where_the_formula_says() {
        for (code, &least) in (0..).zip(&THRESHOLDS).skip(1) {
            assert_eq!([code_of(least.next_down()), code_of(least)], [code - 1, code]);
            assert_eq!([pack(least.next_down(), 0), pack(least, 0), pack(unpack(code, 0), 0)], [code - 1, code, code]);
        }
    }
}
