//! The cells of a sheet as comma-separated text, without its empty rows and columns.

use std::borrow::Cow;
use std::io::Cursor;
use std::path::Path;

use calamine::{DataRef, ExcelDateTime, Xlsx};

use crate::Result;
use crate::graph::{TextList, spell};
use crate::io::expansion::{ExpansionLimit, decode};
use crate::io::source::{Sheet, check_columns};
use crate::io::{Source, counted, csv};

pub(super) type Book = Xlsx<Cursor<Vec<u8>>>;

pub(super) struct SheetText {
    text: String,
    pub sheet: Sheet,
    /// The number of columns that have a cell.
    pub width: usize,
}

/// The cells that hold anything: each one's row and column, and the index of its text.
#[derive(Default)]
struct Cells {
    places: Vec<((u32, u32), usize)>,
    texts: TextList,
}

const BYTES_PER_CELL: usize = 24;

impl SheetText {
    pub(super) fn read(book: &mut Book, name: &str, limit: &ExpansionLimit) -> Result<Self> {
        let (mut cells, mut unsaved, mut errors) = (Cells::default(), Vec::new(), 0);
        let mut reader = decode(&limit.path, || book.worksheet_cells_reader(name))?;
        while let Some(cell) = decode(&limit.path, || reader.next_cell_with_formula_metadata())? {
            errors += usize::from(matches!(cell.value, DataRef::Error(_)));
            unsaved.extend((cell.formula.is_some() && cell.value == DataRef::Empty).then_some(cell.pos.0));
            let text = text_of(&cell.value);
            if !text.is_empty() {
                limit.spend(text.len() + BYTES_PER_CELL)?;
                cells.places.push((cell.pos, cells.texts.len()));
                cells.texts.push(&text);
            }
        }
        drop(reader);
        cells.sort();
        // pandas and people merge the cells of a column that would repeat.
        let mut repeats = Vec::new();
        for merged in decode(&limit.path, || book.merge_cells_by_sheet_name(name))? {
            let ((top, column), (bottom, last)) = (merged.start, merged.end);
            if let (true, Ok(at)) = (column == last, cells.places.binary_search_by_key(&merged.start, |cell| cell.0)) {
                limit.spend(bottom.saturating_sub(top) as usize * BYTES_PER_CELL)?;
                repeats.extend((top..bottom).map(|row| ((row + 1, column), cells.places[at].1)));
            }
        }
        cells.places.append(&mut repeats);
        cells.sort();
        let warning = unsaved.first().map(|row| {
            let (count, row) = (counted(unsaved.len(), "formula"), row.saturating_add(1));
            format!(
                "no value was saved for {count}, the first in row {row}; open the workbook in a spreadsheet and save it"
            )
        });
        let notes =
            (errors > 0).then(|| format!("read {} with an error such as #N/A as empty", counted(errors, "cell")));
        let sheet = Sheet {
            name: name.to_owned(),
            rows: Vec::new(),
            warning,
            notes: notes.into_iter().map(Into::into).collect(),
        };
        cells.into_text(sheet, limit)
    }

    pub(super) fn into_source(self, path: &Path) -> Source<'_> {
        Source::new(path, self.text.into(), Some(self.sheet))
    }
}

impl Cells {
    fn sort(&mut self) {
        self.places.sort_by_key(|cell| cell.0);
        self.places.dedup_by_key(|cell| cell.0);
    }

    fn into_text(self, mut sheet: Sheet, limit: &ExpansionLimit) -> Result<SheetText> {
        let mut columns: Vec<u32> = self.places.iter().map(|((_, column), _)| *column).collect();
        columns.sort_unstable();
        columns.dedup();
        check_columns(&limit.path, columns.len())?;
        let mut text = String::new();
        for row in self.places.chunk_by(|a, b| a.0.0 == b.0.0) {
            let (start, mut commas) = (text.len(), 0);
            sheet.rows.push((start, row[0].0.0.saturating_add(1)));
            for &((_, column), cell) in row {
                let index = columns.partition_point(|&known| known < column);
                text.extend(std::iter::repeat_n(',', index - std::mem::replace(&mut commas, index)));
                csv::push_cell(&mut text, self.texts.get(cell), row.len() == 1);
            }
            text.push('\n');
            limit.spend(text.len() - start)?;
        }
        Ok(SheetText { text, sheet, width: columns.len() })
    }
}

fn text_of<'a>(value: &'a DataRef) -> Cow<'a, str> {
    match value {
        DataRef::Int(integer) => integer.to_string().into(),
        // A sheet has no integers, so the id 7 is the float 7.
        DataRef::Float(number) if number.fract() == 0.0 && number.abs() < 1e19 => (*number as i128).to_string().into(),
        DataRef::Float(number) => spell(*number, false).into(),
        DataRef::Bool(is) => is.to_string().into(),
        DataRef::SharedString(text) => text.trim().into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.trim().into(),
        DataRef::DateTime(time) => time_text(time).into(),
        DataRef::Error(_) | DataRef::Empty => "".into(),
    }
}

/// A date, a time or both as ISO 8601 has them, or a duration in seconds.
fn time_text(time: &ExcelDateTime) -> String {
    const LAST_DAY: f64 = 2_958_466.0;
    let days = time.as_f64();
    if time.is_duration() {
        return spell((days * 86_400_000.0).round() / 1000.0, false);
    } else if !(0.0..LAST_DAY).contains(&days) {
        return spell(days, false);
    }
    let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
    let fraction = if milli == 0 { String::new() } else { format!(".{milli:03}") };
    let (date, clock) =
        (format!("{year:04}-{month:02}-{day:02}"), format!("{hour:02}:{minute:02}:{second:02}{fraction}"));
    match clock.as_str() {
        _ if days < 1.0 => clock,
        "00:00:00" => date,
        _ => format!("{date} {clock}"),
    }
}
