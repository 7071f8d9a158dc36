//! Text for the user that may name options. Each front end spells those in its own way.

use std::cell::RefCell;
use std::fmt;
use std::ops::{Deref, Range};

use crate::value::OptionValue;

/// The text of an error or a note. It displays, and derefs to a `str`, with options spelled as scenes have them.
#[derive(Clone, Default, PartialEq)]
pub struct Message {
    text: String,
    /// Where in the text each option is. Nothing is ever searched for, so a user's own text is safe.
    settings: Vec<(Range<usize>, Setting)>,
    /// The option whose fault it tells of, and which an error names before it.
    pub(crate) subject: Option<&'static str>,
}

/// An option that a [`Message`] names.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Setting {
    /// Its name in Rust and in scenes: `max_iterations`.
    pub option: &'static str,
    /// The value that the message speaks of, if any.
    pub value: Option<OptionValue>,
}

/// Names an option in a [`message!`].
pub(crate) fn option(option: &'static str) -> Setting {
    Setting { option, value: None }
}

impl Setting {
    pub(crate) fn is(self, value: impl Into<OptionValue>) -> Self {
        Self { value: Some(value.into()), ..self }
    }

    pub(crate) fn set_to(self, variant: &'static str) -> Self {
        self.is(OptionValue::Choice(variant))
    }
}

impl Message {
    /// The text, with each option as `spell` gives it.
    pub fn spell(&self, spell: impl Fn(&Setting) -> String) -> String {
        let mut text = self.text.clone();
        for (place, setting) in self.settings.iter().rev() {
            text.replace_range(place.clone(), &spell(setting));
        }
        text
    }

    /// The text in pieces, each with the option that follows it, for a front end that shows options as controls.
    pub fn parts(&self) -> impl Iterator<Item = (&str, Option<&Setting>)> {
        let starts = std::iter::once(0).chain(self.settings.iter().map(|(place, _)| place.end));
        let ends = self.settings.iter().map(|(place, setting)| (place.start, Some(setting)));
        starts.zip(ends.chain([(self.text.len(), None)])).map(|(start, (end, next))| (&self.text[start..end], next))
    }

    /// An option's name without quotes.
    pub(crate) fn bare(name: &'static str) -> Self {
        Self { settings: vec![(0..name.len(), option(name))], ..name.into() }
    }

    pub(crate) fn about(self, option: &'static str) -> Self {
        Self { subject: Some(option), ..self }
    }

    fn append(&mut self, other: &Self) {
        let shifted = |place: &Range<usize>| self.text.len() + place.start..self.text.len() + place.end;
        self.settings.extend(other.settings.iter().map(|(place, setting)| (shifted(place), setting.clone())));
        self.text += &other.text;
    }
}

/// As `format!`, but each `{}` takes an [`option`], another [`Message`] or text, and keeps the options in it.
macro_rules! message {
    ($text:literal $(, $part:expr)* $(,)?) => {{
        let writer = $crate::message::Writer::default();
        writer.write(format_args!($text $(, writer.part($part))*));
        writer.finish()
    }};
}

pub(crate) use message;

/// Collects the text and the parts of a [`message!`] in the order in which they are formatted.
#[derive(Default)]
pub(crate) struct Writer(RefCell<Message>);

impl Writer {
    pub(crate) fn part(&self, part: impl Into<Message>) -> impl fmt::Display {
        let part = part.into();
        fmt::from_fn(move |_| {
            self.0.borrow_mut().append(&part);
            Ok(())
        })
    }

    pub(crate) fn write(&self, text: fmt::Arguments) {
        // Only a faulty `Display` can fail, and then the text up to it is the best there is.
        let _ = fmt::write(&mut &*self, text);
    }

    pub(crate) fn finish(&self) -> Message {
        self.0.take()
    }
}

impl fmt::Write for &Writer {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.borrow_mut().text.write_str(text)
    }
}

impl From<Setting> for Message {
    fn from(setting: Setting) -> Self {
        let text = match &setting.value {
            Some(value) => format!("`{}: {value}`", setting.option),
            None => format!("`{}`", setting.option),
        };
        Self { settings: vec![(0..text.len(), setting)], ..text.into() }
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

impl From<&String> for Message {
    fn from(text: &String) -> Self {
        text.clone().into()
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl Deref for Message {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl PartialEq<&str> for Message {
    fn eq(&self, text: &&str) -> bool {
        self.text == *text
    }
}

impl fmt::Display for Message {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(out)
    }
}

impl fmt::Debug for Message {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(out)
    }
}

impl serde::Serialize for Message {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_was_named_as_an_option_is_spelled_anew() {
        let (cell, advice) =
            ("`header: false` {} é", message!("pass {} or {}", option("header").is(false), option("a_b")));
        let whole = message!("{cell:?} and {} are odd; {}", cell, advice);
        assert_eq!(&*whole, format!("{cell:?} and {cell} are odd; pass `header: false` or `a_b`"));
        let spelled = whole.spell(|setting| setting.option.to_uppercase());
        assert_eq!(spelled, format!("{cell:?} and {cell} are odd; pass HEADER or A_B"));
        let parts: Vec<_> = whole.parts().map(|(text, next)| (text, next.map(|setting| setting.option))).collect();
        assert_eq!(parts[1..], [(" or ", Some("a_b")), ("", None)]);
    }
}
