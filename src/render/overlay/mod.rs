//! Text over the cameras' pictures, in the font and the colours of a PNG. Workers paint it, and only when it changes.

mod atlas;
mod candidates;
mod card;
mod labels;
mod legend;
mod placement;
mod plugin;
mod subject;

pub use plugin::LabelPlugin;

#[cfg(feature = "cli")]
pub(crate) use card::{Card, Content, FONT_SIZE, MARGIN};
