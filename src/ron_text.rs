//! Reading and writing RON whose structs have names that are data, as in `PageRank(damping: 0.9)`. A struct is taken
//! apart into slices of its text, so that every fault can point at its place.
//!
//! Serde alone cannot do this: it has no struct whose name is data, and its `flatten` loses unknown fields.

use std::fmt;
use std::marker::PhantomData;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use ron::error::{Position, SpannedError};
use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use ron::value::RawValue;
use serde::de::value::{BorrowedStrDeserializer, MapAccessDeserializer};
use serde::de::{DeserializeSeed, Deserializer, MapAccess, Visitor};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::error::{nearest, unknown};

pub(crate) type Parsed<'a, T> = Result<T, Fault<'a>>;

/// What is wrong, and the slice of the scene's text where it is.
pub(crate) struct Fault<'a> {
    at: &'a str,
    pub reason: String,
}

impl<'a> Fault<'a> {
    pub fn new(at: &'a str, reason: impl ToString) -> Self {
        Self { at, reason: reason.to_string() }
    }

    pub fn unknown(at: &'a str, noun: &str, found: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self::new(at, unknown(noun, found, known))
    }

    fn from_ron(text: &'a str, SpannedError { code, span }: SpannedError) -> Self {
        let (start, end) = (offset(text, span.start), offset(text, span.end));
        let at = text[start.min(end)..end].trim_start();
        let reason = match code {
            ron::Error::NoSuchStructField { expected, found, .. } => {
                return Self::unknown(at, "field", &found, expected);
            }
            ron::Error::NoSuchEnumVariant { expected, found, .. } => {
                return Self::unknown(at, "value", &found, expected);
            }
            ron::Error::ExpectedString => "expected text, which goes in double quotes".to_owned(),
            ron::Error::ExpectedIdentifier => "expected a name, which has no quotes".to_owned(),
            ron::Error::InvalidEscape(_) => "a backslash in text must be doubled; in a path, / works too".to_owned(),
            ron::Error::ExceededRecursionLimit => "the nesting is deeper than the limit of 60 levels".to_owned(),
            ron::Error::ExpectedDifferentStructName { expected: "Scene", .. }
            | ron::Error::ExpectedNamedStructLike("Scene") => {
                "a scene starts with `Scene(`; for a graph file, use `springfield layout`".to_owned()
            }
            code => {
                let reason = code.to_string();
                let mut letters = reason.chars();
                letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
            }
        };
        Self::new(at, reason)
    }

    /// The error that shows this fault in `source`, which `at` is a slice of.
    pub fn locate(self, source: &str, path: &Path) -> Error {
        let start = self.at.as_ptr().addr().wrapping_sub(source.as_ptr().addr());
        let Some(before) = source.get(..start) else { return Error::parse(path, None, self.reason) };
        let span = start..start + self.at.lines().next().map_or(0, str::len);
        let snippet =
            Snippet::source(source).path(path.to_string_lossy()).annotation(AnnotationKind::Primary.span(span));
        let snippet = Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)]);
        let line = before.matches('\n').count() as u64 + 1;
        Error::parse(path, Some(line), format!("{}\n{snippet}", self.reason))
    }
}

/// The byte at which a line and a column of characters, both counted from 1, begin.
fn offset(text: &str, position: Position) -> usize {
    let line: usize = text.split_inclusive('\n').take(position.line - 1).map(str::len).sum();
    line + text[line..].chars().take(position.col - 1).map(char::len_utf8).sum::<usize>()
}

fn options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

pub(crate) fn value<'a, T: Deserialize<'a>>(text: &'a str) -> Parsed<'a, T> {
    options().from_str(text).map_err(|error| Fault::from_ron(text, error))
}

/// The text of each item of a list.
pub(crate) fn items(text: &str) -> Parsed<'_, Vec<&str>> {
    Ok(value::<Vec<&RawValue>>(text)?.into_iter().map(|item| item.trim().get_ron()).collect())
}

/// The text of each key and value of a map, in the order written.
pub(crate) fn entries(text: &str) -> Parsed<'_, Vec<(&str, &str)>> {
    let entries = pairs::<&RawValue>(text, None)?;
    Ok(entries.into_iter().map(|(key, value)| (key.trim().get_ron(), value)).collect())
}

/// The place among `known` of the name that `text` quotes.
pub(crate) fn index_of<'a, N: AsRef<str>>(
    text: &'a str,
    noun: &str,
    known: impl Iterator<Item = N> + Clone,
) -> Parsed<'a, usize> {
    let name: String = value(text)?;
    let index = known.clone().position(|known| known.as_ref() == name);
    index.ok_or_else(|| Fault::unknown(text, noun, &name, known))
}

fn pairs<'a, K: Deserialize<'a>>(text: &'a str, name: Option<&'static str>) -> Parsed<'a, Vec<(K, &'a str)>> {
    options().from_str_seed(text, Pairs(name, PhantomData)).map_err(|error| Fault::from_ron(text, error))
}

/// Reads the struct of this name or, without one, a map.
struct Pairs<K>(Option<&'static str>, PhantomData<K>);

impl<'a, K: Deserialize<'a>> DeserializeSeed<'a> for Pairs<K> {
    type Value = Vec<(K, &'a str)>;

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        match self.0 {
            Some(name) => deserializer.deserialize_struct(name, &[], self),
            None => deserializer.deserialize_map(self),
        }
    }
}

impl<'a, K: Deserialize<'a>> Visitor<'a> for Pairs<K> {
    type Value = Vec<(K, &'a str)>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("`name: value` pairs")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<Self::Value, M::Error> {
        let mut pairs = Vec::new();
        while let Some((key, value)) = map.next_entry::<K, &RawValue>()? {
            pairs.push((key, value.trim().get_ron()));
        }
        Ok(pairs)
    }
}

/// `Name(field: value, ...)`. The name may be empty, and a name alone has no fields.
pub(crate) struct Record<'a> {
    pub name: &'a str,
    pub fields: Vec<(&'a str, &'a str)>,
    asked: Vec<&'static str>,
}

impl<'a> Record<'a> {
    pub fn of(name: &'a str, fields: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        Self { name, fields: fields.into_iter().collect(), asked: Vec::new() }
    }

    /// Takes apart a value that has no comment or space before it.
    pub fn parse(text: &'a str) -> Parsed<'a, Self> {
        let (name, body) = text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()));
        if body.starts_with(['"', '[', '{']) {
            return Err(Fault::new(text, "expected `Name(field: value)` or `(field: value)`"));
        }
        Self::checked(name, if body.is_empty() { Vec::new() } else { pairs(body, Some(""))? })
    }

    /// Takes apart a whole file.
    pub fn document(text: &'a str, name: &'static str) -> Parsed<'a, Self> {
        Self::checked(&text[..0], pairs(text, Some(name))?)
    }

    fn checked(name: &'a str, fields: Vec<(&'a str, &'a str)>) -> Parsed<'a, Self> {
        let mut seen = hashbrown::HashSet::new();
        match fields.iter().find(|(key, _)| !seen.insert(*key)) {
            Some((key, _)) => Err(Fault::new(key, format!("the field `{key}` is given twice"))),
            None => Ok(Self::of(name, fields)),
        }
    }

    /// The text of a field, which [`rest`](Self::rest) then leaves out.
    pub fn text(&mut self, key: &'static str) -> Option<&'a str> {
        self.asked.push(key);
        self.find(key)
    }

    fn find(&self, key: &str) -> Option<&'a str> {
        self.fields.iter().find(|(known, _)| *known == key).map(|(_, text)| *text)
    }

    pub fn optional<T: Deserialize<'a>>(&mut self, key: &'static str) -> Parsed<'a, Option<T>> {
        self.text(key).map_or(Ok(None), value)
    }

    pub fn required_text(&mut self, key: &'static str) -> Parsed<'a, &'a str> {
        self.text(key).ok_or_else(|| match nearest(key, self.unasked().map(|(key, _)| key)) {
            Some(typo) => Fault::unknown(typo, "field", typo, [key]),
            None => Fault::new(self.name, format!("the field `{key}` is missing")),
        })
    }

    pub fn required<T: Deserialize<'a>>(&mut self, key: &'static str) -> Parsed<'a, T> {
        value(self.required_text(key)?)
    }

    fn unasked(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.fields.iter().copied().filter(|(key, _)| !self.asked.contains(key))
    }

    /// Refuses any field that was not asked for.
    pub fn finish(&self) -> Parsed<'a, ()> {
        self.unasked().next().map_or(Ok(()), |(key, _)| Err(Fault::unknown(key, "field", key, &self.asked)))
    }

    /// The fields that were not asked for, as one struct.
    pub fn rest<T: Deserialize<'a>>(&self) -> Parsed<'a, T> {
        let mut fields = Fields { left: self.unasked(), current: ("", ""), fault: None };
        T::deserialize(MapAccessDeserializer::new(&mut fields)).map_err(|error| match (fields.fault, error) {
            (Some(fault), _) => fault,
            (None, ron::Error::NoSuchStructField { expected, found, .. }) => {
                Fault::unknown(fields.current.0, "field", &found, self.asked.iter().chain(expected))
            }
            (None, ron::Error::MissingStructField { field, .. }) => {
                Fault::new(self.name, format!("the field `{field}` is missing"))
            }
            (None, error) => Fault::new(self.name, error),
        })
    }

    /// The field whose name or value `fault` points at.
    pub fn field_at(&self, fault: &Fault) -> Option<&'a str> {
        let holds = |text: &str| text.as_bytes().as_ptr_range().contains(&fault.at.as_ptr());
        self.fields.iter().find(|(name, text)| holds(name) || holds(text)).map(|(name, _)| *name)
    }

    /// Points an error from the library at the field that it names.
    pub fn blame(&self, error: Error) -> Fault<'a> {
        let field = if let Error::InvalidArgument { name, .. } = &error { self.find(name) } else { None };
        Fault::new(field.unwrap_or(self.name), error)
    }
}

/// Hands fields to a derived `Deserialize`, and keeps the place of what goes wrong.
struct Fields<'a, I> {
    left: I,
    current: (&'a str, &'a str),
    fault: Option<Fault<'a>>,
}

impl<'a, I: Iterator<Item = (&'a str, &'a str)>> MapAccess<'a> for Fields<'a, I> {
    type Error = ron::Error;

    fn next_key_seed<K: DeserializeSeed<'a>>(&mut self, seed: K) -> ron::Result<Option<K::Value>> {
        let Some(field) = self.left.next() else { return Ok(None) };
        self.current = field;
        seed.deserialize(BorrowedStrDeserializer::new(field.0)).map(Some)
    }

    fn next_value_seed<V: DeserializeSeed<'a>>(&mut self, seed: V) -> ron::Result<V::Value> {
        options().from_str_seed(self.current.1, seed).map_err(|error| {
            self.fault = Some(Fault::from_ron(self.current.1, error.clone()));
            error.code
        })
    }
}

/// A value on one line. Only a path that is not Unicode has no RON, and becomes a comment that says so.
pub(crate) fn ron_of(value: &impl Serialize) -> String {
    let one_line = PrettyConfig::new().depth_limit(0);
    options().to_string_pretty(value, one_line).unwrap_or_else(|error| format!("/* {error} */"))
}

/// Each field of a struct, in RON.
fn fields(value: &impl Serialize) -> Vec<(String, String)> {
    let text = ron_of(value);
    let fields = Record::parse(&text).map(|record| record.fields).unwrap_or_default();
    fields.into_iter().map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
}

/// The fields that do not have their defaults.
pub(crate) fn changed_fields<T: Serialize + Default>(value: &T) -> Vec<(String, String)> {
    let defaults = fields(&T::default());
    fields(value).into_iter().filter(|field| !defaults.contains(field)).collect()
}

/// `Name(field: value, ...)`.
pub(crate) struct Call {
    name: &'static str,
    fields: Vec<String>,
}

impl Call {
    pub fn new(name: &'static str) -> Self {
        Self { name, fields: Vec::new() }
    }

    pub fn raw(mut self, name: &str, value: impl fmt::Display) -> Self {
        self.fields.push(format!("{name}: {value}"));
        self
    }

    pub fn field(self, name: &str, value: &impl Serialize) -> Self {
        self.raw(name, ron_of(value))
    }

    pub fn some(self, name: &str, value: &Option<impl Serialize>) -> Self {
        value.iter().fold(self, |call, value| call.field(name, value))
    }

    pub fn list(self, name: &str, items: &[impl Serialize]) -> Self {
        if items.is_empty() { self } else { self.field(name, &items) }
    }

    pub fn fields(self, fields: Vec<(String, String)>) -> Self {
        fields.iter().fold(self, |call, (name, value)| call.raw(name, value))
    }
}

impl fmt::Display for Call {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}({})", self.name, self.fields.join(", "))
    }
}
