//! One value of a column.

use super::spell;

/// A value for [`GraphEdits::set_cell`](crate::GraphEdits::set_cell), made from a number, a boolean or text. `None`,
/// NaN, infinity and empty text make a missing cell.
#[derive(Clone, Debug, PartialEq)]
pub struct Cell(pub(super) Option<Value>);

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value {
    Number(f64),
    Integer(i128),
    Boolean(bool),
    Text(String),
}

impl Value {
    pub(super) fn number(&self) -> Option<f64> {
        match *self {
            Self::Number(number) => Some(number),
            Self::Integer(integer) => Some(integer as f64),
            Self::Boolean(_) | Self::Text(_) => None,
        }
    }

    pub(super) fn text(&self) -> String {
        match self {
            Self::Number(number) => spell(*number, f64::from(*number as f32) == *number),
            Self::Integer(integer) => integer.to_string(),
            Self::Boolean(is) => is.to_string(),
            Self::Text(text) => text.clone(),
        }
    }
}

macro_rules! cells_from {
    ($($($source:ty),+ => $value:expr;)*) => {$($(
        impl From<$source> for Cell {
            fn from(value: $source) -> Self {
                let convert: fn($source) -> Option<Value> = $value;
                Self(convert(value))
            }
        }
    )+)*};
}

cells_from! {
    f64 => |number| number.is_finite().then_some(Value::Number(number));
    f32 => |number| Cell::from(f64::from(number)).0;
    i32, i64, u32, u64, usize => |integer| Some(Value::Integer(integer as i128));
    bool => |is| Some(Value::Boolean(is));
    String => |text| (!text.is_empty()).then_some(Value::Text(text));
    &str, &String => |text| Cell::from(text.to_owned()).0;
}

impl<T: Into<Self>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self(None), Into::into)
    }
}
