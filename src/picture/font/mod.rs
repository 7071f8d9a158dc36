//! Sets one line of text in any script, from the user's font, the built-in one and the system's.

mod face;
mod line;
mod missing;
mod shaping;
#[cfg(feature = "system-fonts")]
mod system;

pub(crate) use face::Weight;
pub(crate) use line::Line;
pub(crate) use missing::note_on_missing;
pub(crate) use shaping::Font;
#[cfg(feature = "pdf")]
pub(crate) use {
    face::{Face, Segment},
    line::{Cluster, Glyph},
};

/// How far a line of Latin text reaches above its baseline, as a share of the font size.
pub(crate) const ASCENT: f32 = 0.95;
/// How far it reaches below.
pub(crate) const DESCENT: f32 = 0.25;
/// The distance from the baseline to the middle of a capital letter.
pub(crate) const MIDLINE: f32 = 0.36;
