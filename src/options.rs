//! The options of the built-in jobs. One declaration gives the fields, their defaults, the builder methods, the form
//! in scenes and the schema that flags, the viewer and bindings read.

use std::ops::RangeInclusive;

use crate::error::unknown;
use crate::{Error, OptionValue, Result};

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
            const ATTRIBUTES: &'static [&'static str] = &[$(stringify!($meta)),*];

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

/// One option of a kind of job.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct OptionInfo {
    /// Its name in Rust and in scenes: `max_iterations`.
    pub name: &'static str,
    /// What it does, in a sentence or two.
    pub doc: &'static str,
    /// The values that it takes.
    pub value_type: OptionType,
    /// Exactly the optional ones have [`OptionValue::None`] here, and take it as a value too.
    pub default: OptionValue,
}

impl OptionInfo {
    /// Whether its value is the name of a node column.
    pub(crate) fn names_column(&self) -> bool {
        self.name.ends_with("_column")
    }
}

/// The jobs in the catalogue's list, which alone implements this.
#[diagnostic::on_unimplemented(message = "add `{Self}` to the list in src/catalog/built_in.rs")]
pub(crate) trait Listed {}

/// A struct that [`options!`] declares.
pub(crate) trait Options: Listed + Clone + Default {
    /// Those of the struct, as source text. Its doc comment is among them, a line in each.
    const ATTRIBUTES: &'static [&'static str];

    fn fields(&mut self) -> Vec<Field<'_>>;

    /// The doc comment up to its first example.
    fn doc() -> String {
        let literals = Self::ATTRIBUTES.iter().filter_map(|it| it.strip_prefix("doc")?.trim_start().strip_prefix('='));
        let lines: Vec<String> = literals.filter_map(|literal| ron::from_str(literal).ok()).collect();
        let prose = lines.iter().map(|line| line.trim()).take_while(|line| !line.starts_with("```"));
        prose.collect::<Vec<_>>().join("\n").trim_end().to_owned()
    }

    fn schema() -> Vec<OptionInfo> {
        Self::default().fields().iter().map(Field::info).collect()
    }

    fn option(&self, name: &str) -> Option<OptionValue> {
        self.clone().fields().iter().find(|field| field.name == name).map(|field| field.value.get())
    }

    /// The defaults, but for `settings`.
    fn with_settings(settings: &[(&str, OptionValue)]) -> Result<Self> {
        let mut options = Self::default();
        settings.iter().try_for_each(|(name, value)| set(&mut options.fields(), name, value))?;
        Ok(options)
    }
}

pub(crate) struct Field<'a> {
    name: &'static str,
    doc: &'static str,
    value_type: OptionType,
    value: &'a mut dyn DynTyped,
}

impl<'a> Field<'a> {
    pub(crate) fn new<T: Typed>(name: &'static str, doc: &'static str, value: &'a mut T) -> Self {
        Self { name, doc: doc.trim(), value_type: T::TYPE, value }
    }

    fn info(&self) -> OptionInfo {
        OptionInfo { name: self.name, doc: self.doc, value_type: self.value_type, default: self.value.get() }
    }
}

fn set(fields: &mut [Field], name: &str, value: &OptionValue) -> Result<()> {
    let Some(field) = fields.iter_mut().find(|field| field.name == name) else {
        return Err(Error::invalid(name, unknown("option", name, fields.iter().map(|field| field.name))));
    };
    let expected = field.value_type;
    field
        .value
        .set(value)
        .ok_or_else(|| Error::invalid(name, format!("it takes {}, not {value}", expected.expectation())))
}

trait DynTyped {
    fn get(&self) -> OptionValue;
    fn set(&mut self, value: &OptionValue) -> Option<()>;
}

impl<T: Typed> DynTyped for T {
    fn get(&self) -> OptionValue {
        self.to_value()
    }

    fn set(&mut self, value: &OptionValue) -> Option<()> {
        T::from_value(value).map(|value| *self = value)
    }
}

/// The values that an option takes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum OptionType {
    /// Yes or no.
    Bool,
    /// A whole number from 0 to this one.
    Integer(u64),
    /// Any number.
    Number,
    /// Text. A whole number will do, as it may be a node's id.
    Text,
    /// One of these variants. Text will do, in any letter case and with any `-` or `_`.
    Choice(&'static [&'static str]),
    /// The ids of nodes, or of one.
    NodeIds,
}

impl OptionType {
    fn expectation(self) -> String {
        match self {
            Self::Bool => "true or false".into(),
            Self::Integer(most) => format!("a whole number from 0 to {most}"),
            Self::Number => "a number".into(),
            Self::Text => "text".into(),
            Self::Choice(variants) => format!("one of {}", variants.join(", ")),
            Self::NodeIds => "a list of node ids".into(),
        }
    }
}

/// The type of a field in [`options!`].
#[diagnostic::on_unimplemented(note = "for an enum, list its variants with `choices!`")]
pub(crate) trait Typed: Sized {
    const TYPE: OptionType;

    fn to_value(&self) -> OptionValue;

    fn from_value(value: &OptionValue) -> Option<Self>;
}

impl<T: Typed> Typed for Option<T> {
    const TYPE: OptionType = T::TYPE;

    fn to_value(&self) -> OptionValue {
        self.as_ref().map_or(OptionValue::None, T::to_value)
    }

    fn from_value(value: &OptionValue) -> Option<Self> {
        if *value == OptionValue::None { Some(None) } else { T::from_value(value).map(Some) }
    }
}

impl Typed for bool {
    const TYPE: OptionType = OptionType::Bool;

    fn to_value(&self) -> OptionValue {
        OptionValue::Bool(*self)
    }

    fn from_value(value: &OptionValue) -> Option<Self> {
        if let OptionValue::Bool(value) = *value { Some(value) } else { None }
    }
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl Typed for $type {
            const TYPE: OptionType = OptionType::Integer(<$type>::MAX as u64);

            fn to_value(&self) -> OptionValue {
                OptionValue::Integer(*self as i128)
            }

            fn from_value(value: &OptionValue) -> Option<Self> {
                if let OptionValue::Integer(value) = *value { value.try_into().ok() } else { None }
            }
        }
    )*};
}

integers!(u32, u64, usize);

impl Typed for f32 {
    const TYPE: OptionType = OptionType::Number;

    /// By way of its digits, so that 0.85 does not become 0.8500000238418579.
    fn to_value(&self) -> OptionValue {
        OptionValue::Number(self.to_string().parse().unwrap_or(f64::NAN))
    }

    fn from_value(value: &OptionValue) -> Option<Self> {
        match *value {
            OptionValue::Number(value) => Some(value as f32),
            OptionValue::Integer(value) => Some(value as f32),
            _ => None,
        }
    }
}

impl Typed for String {
    const TYPE: OptionType = OptionType::Text;

    fn to_value(&self) -> OptionValue {
        OptionValue::Text(self.clone())
    }

    fn from_value(value: &OptionValue) -> Option<Self> {
        match value {
            OptionValue::Text(text) => Some(text.clone()),
            OptionValue::Integer(id) => Some(id.to_string()),
            _ => None,
        }
    }
}

/// Lets an enum be an option: `choices!(Side: Left, Right)`. To leave a variant out does not compile.
macro_rules! choices {
    ($name:ident: $($variant:ident),+) => {
        impl $crate::options::Typed for $name {
            const TYPE: $crate::options::OptionType = $crate::options::OptionType::Choice(&[$(stringify!($variant)),+]);

            fn to_value(&self) -> $crate::OptionValue {
                $crate::OptionValue::Choice(match self { $(Self::$variant => stringify!($variant)),+ })
            }

            fn from_value(value: &$crate::OptionValue) -> Option<Self> {
                let name = match value {
                    $crate::OptionValue::Choice(name) => *name,
                    $crate::OptionValue::Text(name) => name.as_str(),
                    _ => return None,
                };
                let mut variants = [$((stringify!($variant), Self::$variant)),+].into_iter();
                variants.find(|(known, _)| $crate::options::same_name(known, name)).map(|(_, variant)| variant)
            }
        }
    };
}

pub(crate) use choices;

/// Whether two names differ only as `PivotMds`, `pivot-mds` and `pivot_mds` do.
pub(crate) fn same_name(one: &str, other: &str) -> bool {
    one.replace(['-', '_'], "").eq_ignore_ascii_case(&other.replace(['-', '_'], ""))
}
