//! The size of a picture in print.

use crate::picture::length::MILLIMETERS_PER_INCH;
use crate::picture::{Length, Picture};

pub(crate) struct Paper {
    /// The width and the height. Neither is in pixels.
    pub(crate) sides: [Length; 2],
    dpi: u32,
}

impl Paper {
    /// None for a picture that has only its size in `pixels`.
    pub(super) fn of(picture: &Picture, pixels: [u32; 2]) -> Option<Self> {
        let (dpi, pixels) = (picture.resolution()?, pixels.map(f64::from));
        let given = [picture.width, picture.height].map(|side| side.filter(|side| side.inches().is_some()));
        // A given side was rounded to whole pixels, and the other keeps its proportion to that.
        let pixel = (0..2).find_map(|axis| Some(given[axis]?.inches()? / pixels[axis])).unwrap_or(1.0 / f64::from(dpi));
        let measured = |axis: usize| (1e3 * MILLIMETERS_PER_INCH * pixel * pixels[axis]).round() / 1e3;
        Some(Self { sides: [0, 1].map(|axis| given[axis].unwrap_or(Length::Millimeters(measured(axis)))), dpi })
    }

    pub(crate) fn pixels_per_meter(&self) -> u32 {
        (1e3 * f64::from(self.dpi) / MILLIMETERS_PER_INCH).round() as u32
    }
}
