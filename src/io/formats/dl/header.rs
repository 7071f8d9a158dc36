//! The words of DL, and what its header says.

use crate::Result;
use crate::io::{Origin, Source, excerpt};

/// Each shape's name and its short form, and whether the rows and the columns are different nodes.
const SHAPES: [(&str, &str, Shape, bool); 8] = [
    ("fullmatrix", "fm", Shape::Full, false),
    ("upperhalf", "uh", Shape::Upper, false),
    ("lowerhalf", "lh", Shape::Lower, false),
    ("edgelist1", "el1", Shape::Edges, false),
    ("edgelist2", "el2", Shape::Edges, true),
    ("nodelist1", "nl1", Shape::Neighbors, false),
    ("nodelist2", "nl2", Shape::Neighbors, true),
    ("nodelist1b", "nl1b", Shape::CountedNeighbors, false),
];

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Shape {
    #[default]
    Full,
    Upper,
    Lower,
    Edges,
    Neighbors,
    /// A line for each row in turn, which starts with the number of neighbours.
    CountedNeighbors,
}

/// Words between spaces, commas and equals signs. One in quotes may have those in it.
#[derive(Clone, Copy)]
pub(super) struct Words<'a>(pub(super) &'a str);

fn is_separator(character: char) -> bool {
    character.is_ascii_whitespace() || matches!(character, ',' | '=')
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let rest = self.0.trim_start_matches(is_separator);
        let quoted = rest.strip_prefix('"').and_then(|inner| inner.split_once('"'));
        let (word, after) = quoted.unwrap_or_else(|| rest.split_at(rest.find(is_separator).unwrap_or(rest.len())));
        self.0 = after;
        (!rest.is_empty()).then_some(word)
    }
}

impl Words<'_> {
    /// Takes this keyword or sign, in any letter case, if it is next.
    fn accept(&mut self, keyword: &str) -> bool {
        let rest = self.0.trim_start_matches(is_separator);
        let after = rest.split_at_checked(keyword.len()).filter(|(word, after)| {
            word.eq_ignore_ascii_case(keyword) && (keyword == ":" || !after.starts_with(char::is_alphanumeric))
        });
        after.map(|(_, after)| self.0 = after).is_some()
    }

    fn accept_any(&mut self, keywords: &[&'static str]) -> Option<&'static str> {
        keywords.iter().copied().find(|keyword| self.accept(keyword))
    }

    /// Whether a list of labels ends here. A label may be a keyword too, but has no colon or value after it.
    fn is_at_keyword(mut self) -> bool {
        if self.accept_any(&["format", "diagonal", "n", "nr", "nc", "nm", "datafile"]).is_some() {
            return self.0.trim_ascii_start().starts_with('=') || self.accept_any(&["present", "absent"]).is_some();
        }
        self.accept_any(&["row", "column", "col", "matrix", "level"]);
        self.accept_any(&["labels", "data"]).is_some() && self.accept_any(&[":", "embedded"]).is_some()
    }
}

/// The rows or the columns.
#[derive(Clone, Default)]
pub(super) struct Side<'a> {
    pub(super) count: Option<usize>,
    pub(super) labels: Vec<&'a str>,
    pub(super) embedded: bool,
}

#[derive(Default)]
pub(super) struct Header<'a> {
    pub(super) shape: Shape,
    pub(super) sides: [Side<'a>; 2],
    /// Set by `nr` and `nc`, or by the shape.
    pub(super) two_mode: bool,
    pub(super) no_diagonal: bool,
    pub(super) matrices: Option<usize>,
    pub(super) matrix_labels: Vec<&'a str>,
    pub(super) data: &'a str,
}

pub(in crate::io) fn is_start(source: &Source) -> bool {
    let mut words = Words(source.text());
    let is_sized = |mut words: Words| {
        words.accept_any(&["n", "nr", "nc", "nm", "format"]).is_some()
            && Words(source.text()).any(|word| word.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("data:")))
    };
    words.accept("dl") && (words.is_at_keyword() || is_sized(words))
}

impl<'a> Header<'a> {
    pub(super) fn read(source: &'a Source) -> Result<Self> {
        let (mut header, mut words) = (Self::default(), Words(source.text()));
        if !words.accept("dl") {
            return Err(source.fault("a DL file starts with `dl`"));
        }
        let mut list_is_two_mode = None;
        while !words.accept("data") {
            let here = words.0.trim_start_matches(is_separator);
            if let Some(size) = words.accept_any(&["n", "nr", "nc", "nm"]) {
                let count = source.integer(here, words.next(), &format!("the value of {size}"))?;
                let count = Some(source.check_declared_nodes(here, count)?);
                match size {
                    "n" => header.sides.iter_mut().for_each(|side| side.count = count),
                    "nm" => header.matrices = count,
                    _ => (header.sides[usize::from(size == "nc")].count, header.two_mode) = (count, true),
                }
            } else if words.accept("format") {
                let shape = SHAPES.iter().find(|(name, short, ..)| words.accept_any(&[name, short]).is_some());
                let unknown = || format!("the format is not one of {}", SHAPES.map(|shape| shape.0).join(", "));
                let &(_, _, shape, two_mode) = shape.ok_or_else(|| source.error(here, unknown()))?;
                (header.shape, list_is_two_mode) = (shape, (shape != Shape::Full).then_some(two_mode));
            } else if words.accept("diagonal") {
                let neither = || source.error(here, "the diagonal is present or absent");
                header.no_diagonal = words.accept_any(&["present", "absent"]).ok_or_else(neither)? == "absent";
            } else if words.accept("datafile") {
                return Err(source.error(here, "the data is in another file; put it in this one, after `data:`"));
            } else if !header.read_labels(&mut words) {
                let found = Words(here).next().map_or("the end of the file".to_owned(), excerpt);
                return Err(source.error(here, format!("expected a keyword of DL or `data:` but found {found}")));
            }
        }
        words.accept(":");
        header.two_mode = list_is_two_mode.unwrap_or(header.two_mode);
        Ok(Self { data: words.0, ..header })
    }

    /// Says whether labels were next.
    fn read_labels(&mut self, words: &mut Words<'a>) -> bool {
        let owner = words.accept_any(&["row", "column", "col", "matrix", "level"]);
        if !words.accept("labels") {
            return false;
        }
        let embedded = words.accept("embedded");
        words.accept(":");
        let labels: Vec<_> =
            std::iter::from_fn(|| if embedded || words.is_at_keyword() { None } else { words.next() }).collect();
        let sides = match owner {
            None => &mut self.sides[..],
            Some("row") => &mut self.sides[..1],
            Some("column" | "col") => &mut self.sides[1..],
            Some(_) => {
                self.matrix_labels = labels;
                return true;
            }
        };
        for side in sides {
            side.embedded |= embedded;
            side.labels.extend(&labels);
        }
        true
    }
}
