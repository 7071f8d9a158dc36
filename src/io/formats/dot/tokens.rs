//! The tokens of DOT.

use std::borrow::Cow;

use crate::io::{Source, excerpt};
use crate::{Error, Result};

const KEYWORDS: [&str; 6] = ["strict", "graph", "digraph", "subgraph", "node", "edge"];
const SYMBOLS: [&str; 10] = ["->", "--", "{", "}", "[", "]", ";", ",", "=", ":"];

#[derive(PartialEq)]
enum Token<'a> {
    /// A keyword or a symbol.
    Fixed(&'static str),
    /// Backslashes are still in it, but for those before a quote or a line break.
    Id(Cow<'a, str>),
    End,
}

/// A lexer that is one token ahead.
pub(super) struct Tokens<'a> {
    source: &'a Source<'a>,
    token: Token<'a>,
    /// The text from the start of the token, and from its end.
    here: &'a str,
    rest: &'a str,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(source: &'a Source<'a>) -> Result<Self> {
        let mut tokens = Self { source, token: Token::End, here: source.text(), rest: source.text() };
        tokens.advance()?;
        Ok(tokens)
    }

    pub(super) fn offset(&self) -> usize {
        self.source.offset_of(self.here)
    }

    pub(super) fn is_at(&self, fixed: &'static str) -> bool {
        self.token == Token::Fixed(fixed)
    }

    /// Whether the token starts with this text as the file spells it, quotes and angle brackets included.
    pub(super) fn starts_with(&self, text: &str) -> bool {
        self.here.starts_with(text)
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.token == Token::End
    }

    /// Takes this keyword or symbol if it is next.
    pub(super) fn accept(&mut self, fixed: &'static str) -> Result<bool> {
        if self.is_at(fixed) { self.advance().map(|_| true) } else { Ok(false) }
    }

    pub(super) fn expect(&mut self, fixed: &'static str) -> Result<()> {
        if self.accept(fixed)? { Ok(()) } else { Err(self.unexpected(&format!("`{fixed}`"))) }
    }

    pub(super) fn accept_id(&mut self) -> Result<Option<Cow<'a, str>>> {
        let Token::Id(id) = &mut self.token else { return Ok(None) };
        let id = std::mem::take(id);
        self.advance().map(|()| Some(id))
    }

    pub(super) fn id(&mut self) -> Result<Cow<'a, str>> {
        self.accept_id()?.ok_or_else(|| self.unexpected("a name"))
    }

    pub(super) fn unexpected(&self, expected: &str) -> Error {
        let found = self.here.lines().next().map_or("the end of the file".to_owned(), excerpt);
        self.source.error(self.here, format!("expected {expected} but found {found}"))
    }

    pub(super) fn advance(&mut self) -> Result<()> {
        self.skip_blanks()?;
        self.here = self.rest;
        self.token = if let Some(symbol) = SYMBOLS.into_iter().find(|symbol| self.rest.starts_with(symbol)) {
            self.take(symbol.len());
            Token::Fixed(symbol)
        } else {
            match self.rest.as_bytes().first() {
                None => Token::End,
                Some(b'"') => Token::Id(self.joined_strings()?),
                Some(b'<') => Token::Id(self.html()?.into()),
                Some(&first) => {
                    let is_part = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | 0x80..);
                    if !is_part(first) && first != b'-' {
                        return Err(self.unexpected("a name or a symbol of DOT"));
                    }
                    let word = self.take(1 + self.rest.bytes().skip(1).take_while(|&byte| is_part(byte)).count());
                    KEYWORDS
                        .into_iter()
                        .find(|keyword| keyword.eq_ignore_ascii_case(word))
                        .map_or(Token::Id(word.into()), Token::Fixed)
                }
            }
        };
        Ok(())
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn skip_blanks(&mut self) -> Result<()> {
        loop {
            self.rest = self.rest.trim_start();
            if self.rest.starts_with('#') || self.rest.starts_with("//") {
                self.take(self.rest.find('\n').unwrap_or(self.rest.len()));
            } else if let Some(comment) = self.rest.strip_prefix("/*") {
                self.rest =
                    comment.split_once("*/").ok_or_else(|| self.source.error(comment, "a comment is never closed"))?.1;
            } else {
                return Ok(());
            }
        }
    }

    /// A string, with any that `+` joins to it.
    fn joined_strings(&mut self) -> Result<Cow<'a, str>> {
        let mut text = self.string()?;
        loop {
            self.skip_blanks()?;
            let Some(rest) = self.rest.strip_prefix('+') else { return Ok(text) };
            self.rest = rest;
            self.skip_blanks()?;
            if !self.rest.starts_with('"') {
                return Err(self.source.error(rest, "only a quoted string can follow +"));
            }
            text.to_mut().push_str(&self.string()?);
        }
    }

    fn string(&mut self) -> Result<Cow<'a, str>> {
        let mut escaped = false;
        let end = self.rest.bytes().skip(1).position(|byte| {
            let is_end = byte == b'"' && !escaped;
            escaped = byte == b'\\' && !escaped;
            is_end
        });
        let end = end.ok_or_else(|| self.source.error(self.rest, "a string is never closed"))?;
        let text = &self.take(end + 2)[1..=end];
        if !text.contains('\\') {
            return Ok(text.into());
        }
        let parts = text.split(r"\\").map(|part| part.replace("\\\"", "\"").replace("\\\r\n", "").replace("\\\n", ""));
        Ok(parts.collect::<Vec<_>>().join(r"\\").into())
    }

    fn html(&mut self) -> Result<&'a str> {
        let mut depth = 0i64;
        let end = self.rest.bytes().position(|byte| {
            depth += i64::from(byte == b'<') - i64::from(byte == b'>');
            depth == 0
        });
        let end = end.ok_or_else(|| self.source.error(self.rest, "an HTML label is never closed"))?;
        Ok(&self.take(end + 1)[1..end])
    }
}
