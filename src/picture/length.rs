//! A side of a picture, in pixels or on paper.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::Error;

pub(super) const MILLIMETERS_PER_INCH: f64 = 25.4;
pub(super) const POINTS_PER_INCH: f64 = 72.0;
const FORMS: &str = "a whole number of pixels, or a length such as \"85mm\", \"18cm\", \"7in\" or \"240pt\"";

/// The width or height of a picture. A whole number converts to pixels, and text such as `85mm` or `7in` parses.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Length {
    /// So many pixels.
    Pixels(u32),
    /// So many millimetres on paper.
    Millimeters(f64),
    /// So many inches on paper.
    Inches(f64),
}

impl Length {
    /// None for pixels.
    pub(super) fn inches(self) -> Option<f64> {
        match self {
            Self::Pixels(_) => None,
            Self::Millimeters(millimeters) => Some(millimeters / MILLIMETERS_PER_INCH),
            Self::Inches(inches) => Some(inches),
        }
    }

    pub(super) fn pixels(self, dpi: u32) -> f64 {
        match self {
            Self::Pixels(pixels) => pixels.into(),
            _ => (self.inches().unwrap_or_default() * f64::from(dpi)).round(),
        }
    }
}

impl From<u32> for Length {
    fn from(pixels: u32) -> Self {
        Self::Pixels(pixels)
    }
}

impl FromStr for Length {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let lower = text.trim().to_ascii_lowercase();
        let digits = lower.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
        let number = digits.trim().parse::<f64>().ok();
        let length = match &lower[digits.len()..] {
            "" | "px" => digits.trim().parse().ok().map(Self::Pixels),
            "mm" => number.map(Self::Millimeters),
            "cm" => number.map(|centimeters| Self::Millimeters(10.0 * centimeters)),
            "in" => number.map(Self::Inches),
            "pt" => number.map(|points| Self::Inches(points / POINTS_PER_INCH)),
            _ => None,
        };
        length.ok_or_else(|| Error::invalid("length", format!("{text:?} is not {FORMS}")))
    }
}

impl Display for Length {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Pixels(pixels) => write!(f, "{pixels}"),
            Self::Millimeters(millimeters) => write!(f, "{millimeters}mm"),
            Self::Inches(inches) => write!(f, "{inches}in"),
        }
    }
}

impl Serialize for Length {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Pixels(pixels) => serializer.serialize_u32(*pixels),
            _ => serializer.collect_str(self),
        }
    }
}

impl<'de> Deserialize<'de> for Length {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(LengthVisitor)
    }
}

struct LengthVisitor;

impl de::Visitor<'_> for LengthVisitor {
    type Value = Length;

    fn expecting(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(FORMS)
    }

    fn visit_u64<E: de::Error>(self, pixels: u64) -> Result<Length, E> {
        u32::try_from(pixels).map(Length::Pixels).map_err(|_| E::invalid_value(de::Unexpected::Unsigned(pixels), &self))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Length, E> {
        text.parse().map_err(|_| E::invalid_value(de::Unexpected::Str(text), &self))
    }
}
