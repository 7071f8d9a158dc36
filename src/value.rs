//! The value of an option, whatever its type in Rust.

use std::fmt;

/// The value of an option. It displays as a scene has it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum OptionValue {
    /// An optional one is not set.
    None,
    /// Yes or no.
    Bool(bool),
    /// A whole number.
    Integer(i128),
    /// Any number.
    Number(f64),
    /// Text, such as a node's id or a column's name.
    Text(String),
    /// The name of an enum's variant: `PivotMds`.
    Choice(&'static str),
    /// The ids of nodes.
    NodeIds(Vec<String>),
}

macro_rules! from {
    ($($variant:ident: $($type:ty),+;)+) => {$($(
        impl From<$type> for OptionValue {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )+)+};
}

from! { Bool: bool; Integer: i32, i64, u32, u64; Number: f64; Text: &str, String; }

impl fmt::Display for OptionValue {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = |text: &String| ron::to_string(text).map_err(|_| fmt::Error);
        match self {
            Self::None => out.write_str("None"),
            Self::Bool(value) => write!(out, "{value}"),
            Self::Integer(value) => write!(out, "{value}"),
            Self::Number(value) => write!(out, "{value:?}"),
            Self::Text(text) => out.write_str(&quoted(text)?),
            Self::Choice(variant) => out.write_str(variant),
            Self::NodeIds(ids) => {
                write!(out, "[{}]", ids.iter().map(quoted).collect::<Result<Vec<_>, _>>()?.join(", "))
            }
        }
    }
}
