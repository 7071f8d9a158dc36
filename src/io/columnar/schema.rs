//! The flat columns that a schema stands for.

use arrow_schema::{DataType, Field, Schema};
use serde_json::Value;

/// The key under which a table of edges that we write says `true` or `false`.
pub(super) const DIRECTED: &str = "springfield.directed";

/// How a column's cells are kept.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Missing,
    Signed,
    Unsigned,
    Single,
    Double,
    /// Numbers of which only the spelling has every digit.
    Decimal,
    Boolean,
    Text,
    Vectors,
    Nested,
}

impl Kind {
    pub(super) fn of(data_type: &DataType) -> Self {
        use DataType::*;
        match data_type {
            Null => Self::Missing,
            Int8 | Int16 | Int32 | Int64 => Self::Signed,
            UInt8 | UInt16 | UInt32 | UInt64 => Self::Unsigned,
            Float16 | Float32 => Self::Single,
            Float64 | Duration(_) => Self::Double,
            Decimal32(..) | Decimal64(..) | Decimal128(..) | Decimal256(..) => Self::Decimal,
            Boolean => Self::Boolean,
            Dictionary(_, values) => Self::of(values).unless_listed(),
            RunEndEncoded(_, values) => Self::of(values.data_type()).unless_listed(),
            Struct(_) | Map(..) | Union(..) | Interval(_) => Self::Nested,
            _ => match item_of(data_type).map(Field::data_type) {
                None => Self::Text,
                Some(item) if item.is_integer() || item.is_floating() => Self::Vectors,
                Some(Utf8 | LargeUtf8 | Utf8View) => Self::Text,
                Some(_) => Self::Nested,
            },
        }
    }

    fn unless_listed(self) -> Self {
        if self == Self::Vectors { Self::Nested } else { self }
    }

    pub(super) fn is_numeric(self) -> bool {
        matches!(self, Self::Signed | Self::Unsigned | Self::Single | Self::Double | Self::Decimal)
    }

    /// The kind that holds the cells of both, where the parts of a table disagree.
    pub(super) fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Missing, kind) | (kind, Self::Missing) => kind,
            _ if self == other => self,
            (Self::Single | Self::Double, Self::Single | Self::Double) => Self::Double,
            _ if self.is_numeric() && other.is_numeric() => Self::Decimal,
            (Self::Vectors | Self::Nested, _) | (_, Self::Vectors | Self::Nested) => Self::Nested,
            _ => Self::Text,
        }
    }
}

/// The items of any type of list.
pub(super) fn item_of(data_type: &DataType) -> Option<&Field> {
    use DataType::*;
    match data_type {
        List(item) | LargeList(item) | FixedSizeList(item, _) | ListView(item) | LargeListView(item) => Some(item),
        _ => None,
    }
}

/// A column as one part of a table has it.
#[derive(Clone)]
pub(super) struct Leaf {
    pub name: String,
    pub data_type: DataType,
    pub values: Values,
}

#[derive(Clone)]
pub(super) enum Values {
    /// The index of a field of the schema, and then of one in each struct on the way down.
    Stored(Vec<usize>),
    /// pandas' `RangeIndex`, which is only described.
    Counting { start: i64, step: i64 },
    /// What the name of a folder says about all its rows.
    Constant(Option<String>),
}

/// The columns, with structs flattened, and with pandas' index first as it is in a CSV file.
pub(super) fn leaves(schema: &Schema) -> Vec<Leaf> {
    let mut stored = Vec::new();
    for (index, field) in schema.fields().iter().enumerate() {
        flatten(field.name().clone(), field.data_type(), vec![index], &mut stored);
    }
    let pandas: Option<Value> = schema.metadata.get("pandas").and_then(|text| serde_json::from_str(text).ok());
    let levels = pandas.as_ref().and_then(|pandas| pandas["index_columns"].as_array()).into_iter().flatten();
    let level = |level: &Value| match level.as_str() {
        Some(name) => stored.iter().position(|leaf| leaf.name == name).map(|at| stored.remove(at)),
        None => Some(Leaf {
            name: level["name"].as_str()?.to_owned(),
            data_type: DataType::Int64,
            values: Values::Counting { start: level["start"].as_i64()?, step: level["step"].as_i64()? },
        }),
    };
    let mut leaves: Vec<Leaf> = levels.take(MAX_INDEX_LEVELS).filter_map(level).collect();
    // A tool that does not know pandas keeps its index, but not the note on it.
    stored.sort_by_key(|leaf| !is_unnamed_index(&leaf.name));
    leaves.append(&mut stored);
    leaves
}

const MAX_INDEX_LEVELS: usize = 32;

/// Whether this is what pandas or Dask store an index without a name as.
pub(super) fn is_unnamed_index(name: &str) -> bool {
    name == "__null_dask_index__" || (name.starts_with("__index_level_") && name.ends_with("__"))
}

fn flatten(name: String, data_type: &DataType, path: Vec<usize>, leaves: &mut Vec<Leaf>) {
    let DataType::Struct(fields) = data_type else {
        return leaves.push(Leaf { name, data_type: data_type.clone(), values: Values::Stored(path) });
    };
    for (index, field) in fields.iter().enumerate() {
        // A long name must not be copied for each of many fields.
        let outer = &name[..name.floor_char_boundary(200)];
        flatten(format!("{outer}_{}", field.name()), field.data_type(), [&path[..], &[index]].concat(), leaves);
    }
}
