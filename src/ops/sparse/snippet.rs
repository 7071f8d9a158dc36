//! A caller's WGSL for the value of an arc, checked by itself before it meets a kernel.

use std::marker::PhantomData;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer};
use wgpu::naga::valid::{Capabilities, ValidationFlags, Validator};
use wgpu::naga::{self, Block, Expression, Function, Span, Statement};

use crate::ops::primitives::Element;
use crate::{Error, Result};

/// The compiler recurses over an expression, so its length must have a bound.
const MOST_BYTES: usize = 1024;
const NAMES: &str = "a snippet reads `row`, `arc`, `nbr` and `weight`, and assigns `v`";
/// What ends a line comment in WGSL.
const LINE_BREAKS: [char; 7] = ['\n', '\x0b', '\x0c', '\r', '\u{85}', '\u{2028}', '\u{2029}'];

/// WGSL statements that assign `v`, a `T` that starts at 0, from what is known of one arc:
///
/// | name | type | meaning |
/// |---|---|---|
/// | `row` | `u32` | the node whose row holds the arc |
/// | `nbr` | `u32` | the node at its far end |
/// | `arc` | `u32` | its index among the arcs of all rows |
/// | `weight` | `f32` | its weight, or 1 |
///
/// They may use variables, branches and WGSL's functions, and no loops. The limit is 1,024 bytes.
///
/// ```
/// use springfield::ops::Snippet;
///
/// assert!(Snippet::<f32>::new("if nbr != row { v = sqrt(weight); }").is_ok());
/// assert!(Snippet::<f32>::new("v = length;").is_err());
/// ```
pub struct Snippet<T> {
    text: String,
    value: PhantomData<T>,
}

/// An error, at these bytes of the snippet.
struct SnippetError(Range<usize>, String);

impl<T: Element> Snippet<T> {
    /// Checks `text`. The error quotes the line of the first mistake and points at it.
    pub fn new(text: impl Into<String>) -> Result<Self> {
        let snippet = Self { text: text.into(), value: PhantomData };
        if snippet.text.len() > MOST_BYTES {
            return Err(Error::too_large("a snippet, in bytes,", snippet.text.len() as u64, MOST_BYTES as u64));
        }
        match check_words(&snippet.text).and_then(|()| snippet.compile()) {
            Ok(()) => Ok(snippet),
            Err(error) => Err(Error::invalid("snippet", error.render(&snippet.text))),
        }
    }

    pub(super) fn function(&self) -> String {
        format!("{}{}\n; return v; }}", Self::opening(), self.text)
    }

    fn opening() -> String {
        format!("fn arc_value(row: u32, arc: u32, nbr: u32, weight: f32) -> {0} {{ var v: {0};\n", T::WGSL)
    }

    /// The function stands alone here, so no name of a kernel is in its scope.
    fn compile(&self) -> Result<(), SnippetError> {
        let module = naga::front::wgsl::parse_str(&self.function())
            .map_err(|error| self.error_at(error.labels().map(|(span, _)| span), error.message()))?;
        let mut assigns = false;
        for (_, function) in module.functions.iter() {
            check_statements(function, &function.body, &mut assigns)
                .map_err(|span| self.error_at([span], "only assignments and branches can be used here"))?;
        }
        Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).map_err(|error| {
            let causes =
                std::iter::successors(Some(error.as_inner() as &dyn std::error::Error), |error| error.source());
            let message = causes.last().map(ToString::to_string).unwrap_or_default();
            self.error_at(error.spans().map(|(span, _)| *span), &message)
        })?;
        if assigns { Ok(()) } else { Err(SnippetError(0..self.text.len(), "`v` is never assigned".into())) }
    }

    /// At the first of `spans` that starts in the snippet, or else at its end.
    fn error_at(&self, spans: impl IntoIterator<Item = Span>, message: &str) -> SnippetError {
        let (skipped, len) = (Self::opening().len(), self.text.len());
        let place = spans.into_iter().filter_map(|span| span.to_range()).find(|place| place.start >= skipped);
        let own = |byte: usize| (byte - skipped).min(len);
        SnippetError(place.map_or(len..len, |place| own(place.start)..own(place.end)), message.into())
    }
}

/// Refuses loops, and whatever would leave the function or swallow its end.
fn check_words(text: &str) -> Result<(), SnippetError> {
    let in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let (mut at, mut braces, mut comments) = (0, Vec::new(), Vec::new());
    while let Some(letter) = text[at..].chars().next() {
        let rest = &text[at..];
        let len = match letter {
            _ if rest.starts_with("/*") || (rest.starts_with("*/") && !comments.is_empty()) => 2,
            _ if rest.starts_with("//") && comments.is_empty() => rest.find(LINE_BREAKS).unwrap_or(rest.len()),
            _ if in_word(letter) => rest.find(|letter| !in_word(letter)).unwrap_or(rest.len()),
            _ => letter.len_utf8(),
        };
        let refuse = |why: &str| Err(SnippetError(at..at + len, why.into()));
        match &rest[..len] {
            "/*" => comments.push(at),
            "*/" => drop(comments.pop()),
            _ if !comments.is_empty() => {}
            "loop" | "for" | "while" => return refuse("loops are not allowed"),
            "return" | "discard" => return refuse("a snippet cannot leave its function"),
            "{" => braces.push(at),
            "}" if braces.is_empty() => return refuse("this closes nothing that the snippet opened"),
            "}" => drop(braces.pop()),
            _ => {}
        }
        at += len;
    }
    comments
        .first()
        .or(braces.last())
        .map_or(Ok(()), |&at| Err(SnippetError(at..at + 1, "this is never closed".into())))
}

/// Finds a statement that involves other threads, such as a barrier, and notes whether `v` is assigned.
fn check_statements(function: &Function, block: &Block, assigns: &mut bool) -> Result<(), Span> {
    for (statement, span) in block.span_iter() {
        let inner = match statement {
            Statement::Block(inner) => vec![inner],
            Statement::If { accept, reject, .. } => vec![accept, reject],
            Statement::Switch { cases, .. } => cases.iter().map(|case| &case.body).collect(),
            Statement::Store { pointer, .. } => {
                *assigns |= matches!(function.expressions[*pointer], Expression::LocalVariable(v) if v.index() == 0);
                continue;
            }
            Statement::Emit(_) | Statement::Break | Statement::Return { .. } => continue,
            _ => return Err(*span),
        };
        inner.into_iter().try_for_each(|inner| check_statements(function, inner, assigns))?;
    }
    Ok(())
}

impl SnippetError {
    fn render(self, text: &str) -> String {
        let Self(place, message) = self;
        let quote = annotate_snippets::Snippet::source(text).path("snippet");
        let report = (Level::ERROR.no_name().primary_title(&message))
            .element(quote.annotation(AnnotationKind::Primary.span(place)))
            .element(Level::HELP.message(NAMES));
        Renderer::plain().render(&[report])
    }
}
