//! Compares a buffer with what was expected of it.

use std::fmt::Write;

use super::{Data, Number};
use crate::error::counted;

/// How many differences a report lists.
const SHOWN: usize = 5;

/// How far a number may be from the expected one. It passes if it is within any limit that is set; with none set, it
/// must have the same bits. Any NaN matches any NaN.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tolerance {
    /// The largest difference.
    pub absolute: Option<f64>,
    /// The largest difference as a share of the expected value.
    pub relative: Option<f64>,
    /// The most steps between neighbouring values of the type.
    pub ulp: Option<f64>,
}

impl Tolerance {
    fn accepts(&self, found: Number, expected: Number) -> bool {
        let (a, b) = (found.to_f64(), expected.to_f64());
        if found == expected || (a.is_nan() && b.is_nan()) {
            return true;
        }
        let steps = (found.rank() - expected.rank()).abs() as f64;
        let difference = if found.ty().is_float() { (a - b).abs() } else { steps };
        a.is_finite()
            && b.is_finite()
            && (self.absolute.is_some_and(|limit| difference <= limit)
                || self.relative.is_some_and(|limit| difference <= limit * b.abs())
                || self.ulp.is_some_and(|limit| steps <= limit))
    }
}

impl Data {
    /// Says how it differs from `expected`, padding aside, or gives `None` if it does not.
    #[doc(hidden)]
    pub fn differences(&self, expected: &Self, tolerance: Tolerance) -> Option<String> {
        if self.element() != expected.element() || self.len() != expected.len() {
            let describe = |data: &Self| format!("{} of `{}`", counted(data.len(), "element"), data.element());
            return Some(format!("found {}, expected {}", describe(self), describe(expected)));
        }
        self.differences_at(0, expected, tolerance)
    }

    /// The same for the part that starts at element `start` and is as long as `expected`.
    pub(crate) fn differences_at(&self, start: usize, expected: &Self, tolerance: Tolerance) -> Option<String> {
        let fields = self.element().fields().len();
        let pairs = (start * fields..).zip(self.elements_from(start).flatten()).zip(expected.numbers());
        let mut wrong = pairs.filter(|&((_, found), expected)| !tolerance.accepts(found, expected));
        let (mut list, mut count) = (String::new(), 0);
        for ((index, found), expected) in wrong.by_ref().take(SHOWN) {
            let field = if fields > 1 { format!("[{}]", index % fields) } else { String::new() };
            let _ = write!(list, "\n[{}]{field} is {found}, expected {expected}", index / fields);
            count += 1;
        }
        count += wrong.count();
        let verb = if count == 1 { "differs" } else { "differ" };
        (count > 0).then(|| format!("{count} of {} {verb}{list}", counted(expected.len() * fields, "number")))
    }
}
