//! The Rust types that an option can have, and how each meets an [`OptionValue`].

use crate::OptionValue;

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
    pub(super) fn expectation(self) -> String {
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

/// The type of a field in [`options!`](super::options).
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
