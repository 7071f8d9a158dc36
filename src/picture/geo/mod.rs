//! Maps: places on the earth, their projection, and the great circles between them.

mod globe;
mod great_circle;
mod places;

pub use globe::MapProjection;
pub(crate) use globe::{EARTH_RADIUS, Globe};
pub(crate) use places::{Places, has_places, place_columns};
