//! Options structs: one declaration gives the fields, their defaults, the builder methods, the scene form and the flags.

use std::ops::RangeInclusive;

use crate::{Error, Result};

/// One option, as the command line shows it.
#[cfg(feature = "cli")]
#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    pub name: &'static str,
    pub doc: &'static str,
    /// The Rust type, without its `Option`.
    pub type_name: &'static str,
}

/// Declares an options struct. A field without a default is an `Option`, and its builder takes the plain value.
macro_rules! options {
    (
        $(#[$meta:meta])*
        pub struct $name:ident { $($(#[doc = $doc:literal])+ $field:ident: $type:ident $(= $default:expr)?,)* }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "render", derive(bevy::reflect::Reflect))]
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[doc = $doc])+ pub $field: $crate::options::options!(@type $type $(, $default)?),)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $crate::options::options!(@default $($default)?),)* }
            }
        }

        impl $name {
            #[cfg(feature = "cli")]
            #[allow(dead_code, reason = "not every algorithm has flags")]
            pub(crate) const FIELDS: &[$crate::options::Field] = &[$($crate::options::Field {
                name: stringify!($field),
                doc: concat!($($doc),+),
                type_name: stringify!($type),
            }),*];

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
