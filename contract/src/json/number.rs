//! JSON numbers, compared by their mathematical value.

use std::cmp::Ordering;
use std::fmt;

/// From here up, a float no longer tells neighbouring integers apart.
const EXACT_FLOATS: f64 = (1u64 << 53) as f64;

/// A finite number, as it was parsed.
#[derive(Clone, Copy, Debug)]
pub enum Number {
    /// An integer that fits `i64`.
    Signed(i64),
    /// An integer that fits `u64`.
    Unsigned(u64),
    /// Anything written with a fraction or an exponent, or too large for the others.
    Float(f64),
}

impl Number {
    /// The integer that was written, unless parsing may have rounded it.
    #[inline]
    pub(crate) fn exact_integer(self) -> Option<i128> {
        match self.widened() {
            Ok(integer) => Some(integer),
            Err(float) => {
                let integer = float as i64;
                (integer as f64 == float && float.abs() < EXACT_FLOATS).then_some(integer.into())
            }
        }
    }

    /// The value, if it is whole and near enough to the 64-bit range to equal an integer in it.
    pub(crate) fn whole(self) -> Option<i128> {
        match self.widened() {
            Ok(integer) => Some(integer),
            Err(float) => (float.fract() == 0.0 && float.abs() < 1e20).then_some(float as i128),
        }
    }

    #[inline]
    pub(crate) fn is_integer(self) -> bool {
        match self {
            Self::Float(float) => float as i64 as f64 == float || float.abs() >= EXACT_FLOATS,
            _ => true,
        }
    }

    #[inline]
    pub(crate) fn to_f64(self) -> f64 {
        match self {
            Self::Signed(integer) => integer as f64,
            Self::Unsigned(integer) => integer as f64,
            Self::Float(float) => float,
        }
    }

    #[inline]
    fn widened(self) -> Result<i128, f64> {
        match self {
            Self::Signed(integer) => Ok(integer.into()),
            Self::Unsigned(integer) => Ok(integer.into()),
            Self::Float(float) => Err(float),
        }
    }

    /// Compares without rounding either side.
    #[inline]
    pub fn compare(self, other: Self) -> Ordering {
        match (self.widened(), other.widened()) {
            (Ok(left), Ok(right)) => left.cmp(&right),
            (Err(left), Err(right)) => left.partial_cmp(&right).unwrap_or(Ordering::Equal),
            (Ok(integer), Err(float)) => compare_mixed(integer, self.to_f64(), float),
            (Err(float), Ok(integer)) => compare_mixed(integer, other.to_f64(), float).reverse(),
        }
    }

    /// Whether this is a whole multiple of `divisor`, reading both as decimals: 0.3 is one of 0.1.
    pub fn is_multiple_of(self, divisor: Self) -> bool {
        let (digits, exponent) = self.decimal();
        let (divisor, divisor_exponent) = divisor.decimal();
        if digits == 0 || divisor == 0 {
            return digits == 0;
        }
        // Neither ends in a zero, so a smaller exponent leaves a fraction.
        let Ok(shift) = u32::try_from(exponent - divisor_exponent) else {
            return false;
        };
        // A 64-bit divisor has fewer than 64 factors of 2 or 5, so further tens change nothing.
        let divisor = u128::from(divisor);
        let remainder = u128::from(digits) % divisor;
        (0..shift.min(64)).fold(remainder, |remainder, _| remainder * 10 % divisor) == 0
    }

    /// The magnitude as digits with no trailing zero, and a power of ten.
    pub(crate) fn decimal(self) -> (u64, i32) {
        let (mut digits, mut exponent) = match self {
            Self::Signed(integer) => (integer.unsigned_abs(), 0),
            Self::Unsigned(integer) => (integer, 0),
            Self::Float(float) => {
                let text = format!("{:e}", float.abs());
                let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
                let places = mantissa.len().saturating_sub("0.".len()) as i32;
                let digits = mantissa.replace('.', "").parse().unwrap_or(0);
                (digits, exponent.parse().unwrap_or(0) - places)
            }
        };
        while digits != 0 && digits % 10 == 0 {
            digits /= 10;
            exponent += 1;
        }
        (digits, exponent)
    }
}

/// Rounding keeps order, so only a tie needs the slower, exact comparison.
#[inline]
fn compare_mixed(integer: i128, rounded: f64, float: f64) -> Ordering {
    match rounded.partial_cmp(&float) {
        Some(Ordering::Equal) | None => integer.cmp(&(float as i128)),
        Some(order) => order,
    }
}

impl From<&serde_json::Number> for Number {
    fn from(number: &serde_json::Number) -> Self {
        (number.as_i64().map(Self::Signed))
            .or(number.as_u64().map(Self::Unsigned))
            .unwrap_or_else(|| Self::Float(number.as_f64().unwrap_or(f64::MAX)))
    }
}

/// Equal numbers are written alike: `1.0` as `1`.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.whole() {
            Some(integer) => integer.fmt(f),
            None => write!(f, "{:?}", self.to_f64()),
        }
    }
}
