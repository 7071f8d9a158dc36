//! Lengths in the two words of `analytics/weights/double.wgsl`: an `f32`, and 32 more bits of its mantissa.

/// The length where there is no path. WGSL has no infinity, two of these still add up, and no path is near as long.
pub(in crate::analytics) const NO_PATH: f32 = 1e38;
/// An `f32` holds every whole number up to this, so under it whole lengths need no second word.
pub(in crate::analytics) const MOST_WHOLE: f32 = (1 << 24) as f32;
/// The bits of an `f64`'s mantissa that an `f32` lacks.
const EXTRA_BITS: u32 = 29;

/// What is under the normal range of `f32` becomes 0.
pub(in crate::analytics) fn to_words(length: f64) -> [u32; 2] {
    if length < f32::MIN_POSITIVE.into() {
        return [0, 0];
    }
    let high = f64::from_bits(length.to_bits() >> EXTRA_BITS << EXTRA_BITS) as f32;
    [high.to_bits(), (length.to_bits() as u32) << (32 - EXTRA_BITS)]
}

pub(in crate::analytics) fn from_words([high, low]: [u32; 2]) -> f64 {
    let extra = (u64::from(low) + (1 << (31 - EXTRA_BITS))) >> (32 - EXTRA_BITS);
    f64::from_bits(f64::from(f32::from_bits(high)).to_bits() + extra)
}
