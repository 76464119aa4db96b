//! Trigonometry in degrees, for headings. It has no branch that depends on the angle, since pets face every way
//! and the processor would guess wrong. That makes it much quicker in wasm than the standard library's.

use std::f64::consts::FRAC_1_SQRT_2;

/// The sine and cosine, to within 2e-15. Right angles are exact.
#[inline(always)]
pub fn sin_cos(degrees: f64) -> (f64, f64) {
    const SINE: [f64; 8] = taylor_terms(1, true);
    const COSINE: [f64; 8] = taylor_terms(0, true);
    const RIGHT_ANGLES: [(f64, f64); 4] = [(0.0, 1.0), (1.0, 0.0), (0.0, -1.0), (-1.0, 0.0)];
    /// Adding this rounds a number to a whole one, which is left in the sum's lowest bits.
    const ROUNDER: f64 = (3_u64 << 51) as f64;

    let degrees = if degrees.abs() > 1e9 { unwound(degrees) } else { degrees };
    let quarters = degrees * (1.0 / 90.0) + ROUNDER;
    let (base_sin, base_cos) = RIGHT_ANGLES[quarters.to_bits() as usize % 4];
    let rest = (degrees - (quarters - ROUNDER) * 90.0).to_radians();
    let (sin, cos) = (rest * series(&SINE, rest), series(&COSINE, rest));
    (base_sin * cos + base_cos * sin, base_cos * cos - base_sin * sin)
}

/// `degrees % 360.0`, for a size over 1e9. In wasm `%` is a call, and even one that is never made pushes the caller's
/// numbers out of their registers.
#[inline(always)]
fn unwound(degrees: f64) -> f64 {
    if degrees.is_infinite() {
        return f64::NAN;
    }
    // Its size is `digits` times two to the `power`.
    let bits = degrees.abs().to_bits();
    let (digits, power) = ((1 << 52) + bits % (1 << 52), (bits >> 52) as i32 - 1075);
    let rest = match power {
        ..0 => (digits % (360 << -power)) as f64 / f64::from(1 << -power),
        0..3 => ((digits << power) % 360) as f64,
        // From 8 on, the remainders of the powers of two repeat every twelve.
        3.. => (((digits % 360) << (3 + (power - 3) % 12)) % 360) as f64,
    };
    rest.copysign(degrees)
}

/// As [`f64::atan2`] for finite numbers, to within 1e-13 degrees. Axes and diagonals are exact.
#[inline(always)]
pub fn atan2(y: f64, x: f64) -> f64 {
    const ARCTANGENT: [f64; 10] = taylor_terms(1, false);
    const STEP: f64 = 22.5;
    /// The sine of each step of a right angle, and the tangent half way from each step to the next.
    const SINES: [f64; 5] = [0.0, 0.382_683_432_365_089_8, FRAC_1_SQRT_2, 0.923_879_532_511_286_7, 1.0];
    const BORDERS: [f64; 4] = [0.198_912, 0.668_179, 1.496_606, 5.027_339];

    let (rise, run) = (y.abs(), x.abs());
    let steps: u8 = BORDERS.map(|border| u8::from(rise > run * border)).iter().sum();
    let (sin, cos) = (SINES[usize::from(steps)], SINES[usize::from(4 - steps)]);
    // Turned back by those steps, it is close enough to the axis for a short series. The last term spares 0 / 0.
    let slope = (rise * cos - run * sin) / (run * cos + rise * sin + f64::MIN_POSITIVE);
    let acute = f64::from(steps) * STEP + (slope * series(&ARCTANGENT, slope)).to_degrees();
    (90.0 - (90.0 - acute).copysign(x)).copysign(y)
}

/// Alternating reciprocals of every second number from `first` on, or of their factorials.
const fn taylor_terms<const N: usize>(first: usize, are_factorials: bool) -> [f64; N] {
    let (mut terms, mut index) = ([1.0; N], 1);
    while index < N {
        let power = (first + 2 * index) as f64;
        let ratio = if are_factorials { 1.0 / (power * (power - 1.0)) } else { (power - 2.0) / power };
        terms[index] = -terms[index - 1] * ratio;
        index += 1;
    }
    terms
}

/// Sums terms in even powers of `x`. Taking them in pairs halves the chain that the processor must wait on.
#[inline(always)]
fn series<const N: usize>(terms: &[f64; N], x: f64) -> f64 {
    let square = x * x;
    let pairs = terms.as_chunks().0.iter().map(|[low, high]| low + high * square);
    pairs.rev().reduce(|sum, pair| pair + sum * (square * square)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_the_standard_library_all_the_way_round() {
        for degrees in (-18_000..=18_000).map(|hundredths| f64::from(hundredths) / 100.0) {
            let ((sin, cos), (y, x)) = (sin_cos(degrees), degrees.to_radians().sin_cos());
            assert!((sin - y).abs().max((cos - x).abs()) < 2e-15, "{degrees}");
            for length in [1e-9, 1.0, 3e7] {
                assert!((atan2(y * length, x * length) - degrees).abs() < 1e-13, "{degrees}");
            }
        }
    }

    #[test]
    fn a_huge_angle_is_unwound_exactly() {
        for size in std::iter::successors(Some(1e9_f64), |size| Some(size * 1.037).filter(|next| next.is_finite())) {
            assert_eq!([size, -size].map(unwound), [size % 360.0, -size % 360.0], "{size}");
        }
    }

    #[test]
    fn special_angles_are_exact() {
        assert_eq!([0.0, 90.0, -180.0, 630.0].map(sin_cos), [(0.0, 1.0), (1.0, 0.0), (0.0, -1.0), (-1.0, 0.0)]);
        assert_eq!(sin_cos(1e300), sin_cos(1e300 % 360.0));
        let points = [(0.0, 0.0), (0.0, 2.0), (3.0, 3.0), (2.0, 0.0), (0.0, -2.0), (-3.0, -3.0)];
        assert_eq!(points.map(|(y, x)| atan2(y, x)), [0.0, 0.0, 45.0, 90.0, 180.0, -135.0]);
        assert!(sin_cos(f64::NAN).0.is_nan() && sin_cos(f64::INFINITY).1.is_nan() && atan2(f64::NAN, 1.0).is_nan());
    }
}
