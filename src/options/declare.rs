//! The declaration of a job's options.

use std::ops::RangeInclusive;

use crate::{Error, Result};

/// Declares the options of a built-in job. A field without a default is an `Option`, and its builder takes the plain
/// value. The fields are public, unless `@fields` and another visibility come first.
macro_rules! options {
    ($(#[$meta:meta])* pub struct $($rest:tt)*) => {
        $crate::options::options!(@fields pub, $(#[$meta])* pub struct $($rest)*);
    };
    (
        @fields $visibility:vis,
        $(#[$meta:meta])*
        pub struct $name:ident { $($(#[doc = $doc:literal])+ $field:ident: $type:ident $(= $default:expr)?,)* }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "render", derive(bevy::reflect::Reflect))]
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[doc = $doc])+ $visibility $field: $crate::options::options!(@type $type $(, $default)?),)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $crate::options::options!(@default $($default)?),)* }
            }
        }

        impl $crate::options::Options for $name {
            fn fields(&mut self) -> Vec<$crate::options::Field<'_>> {
                vec![$($crate::options::Field::new(stringify!($field), concat!($($doc),+), &mut self.$field)),*]
            }
        }

        impl $name {
            $(
                $(#[doc = $doc])+
                #[must_use]
                pub fn $field(mut self, $field: $crate::options::options!(@argument $type)) -> Self {
                    self.$field = Into::<$type>::into($field).into();
                    self
                }
            )*
        }
    };
    (@type $type:ty) => { Option<$type> };
    (@type $type:ty, $default:expr) => { $type };
    (@argument String) => { impl Into<String> };
    (@argument NodeIds) => { impl Into<NodeIds> };
    (@argument $type:ident) => { $type };
    (@default) => { None };
    (@default $default:expr) => { $default };
}

pub(crate) use options;

/// Refuses a value outside `range`, and NaN, by name.
pub(crate) fn require_within(name: &str, value: f32, range: RangeInclusive<f32>) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Error::invalid(name, format!("it must be from {:?} to {:?}, not {value:?}", range.start(), range.end())))
}
