//! Attributes as a reader meets them, one cell at a time, until they become columns.

use rayon::prelude::*;

use super::source::{Budget, Origin, excerpt};
use super::sparse_cells::{SparseCells, parse_single};
use crate::Result;
use crate::graph::{CellType, Column, FileType, Interner, TextList, parse_number};
use crate::memory::tabulate;
use crate::message::{Message, message, option};

/// What the rows of a table stand for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Domain {
    Nodes,
    Edges,
}

/// The attributes of all nodes, or of all edges.
pub(super) struct AttributeBuilder<'a> {
    budget: &'a Budget<'a>,
    names: Interner,
    fields: Vec<Field>,
    is_sheet: bool,
}

/// One attribute.
#[derive(Default)]
pub(super) struct Field {
    pub(super) name: String,
    declared: Option<CellType>,
    default: String,
    cells: SparseCells,
    /// The cells, in place of those, if they came as a typed column.
    typed: Option<Column>,
    taken: bool,
}

impl<'a> AttributeBuilder<'a> {
    pub(super) fn new(source: &'a impl Origin) -> Self {
        Self { budget: source.budget(), names: Interner::default(), fields: Vec::new(), is_sheet: source.is_sheet() }
    }

    /// The index of the field of this name, which is added if it is new.
    pub(super) fn index(&mut self, name: &str) -> usize {
        let index = self.names.intern(name) as usize;
        if index == self.fields.len() {
            self.fields.push(Field { name: name.to_owned(), ..Field::default() });
        }
        index
    }

    /// Adds a field, under a numbered name if this one is in use.
    pub(super) fn add(&mut self, name: &str) -> usize {
        let name = match self.names.find(name) {
            None => name.to_owned(),
            Some(_) => unique_name(name, self.fields.len() + 1, |name| self.names.find(name).is_some()),
        };
        self.index(&name)
    }

    /// As [`add`](Self::add), with a type and a default.
    pub(super) fn declare(&mut self, name: &str, kind: Option<CellType>, default: &str) -> usize {
        let index = self.add(name);
        self.fields[index].declare(kind, default);
        index
    }

    pub(super) fn get(&self, index: usize) -> &Field {
        &self.fields[index]
    }

    pub(super) fn field(&mut self, index: usize) -> &mut Field {
        &mut self.fields[index]
    }

    /// Sets a cell that is at `offset` in the file.
    pub(super) fn set(&mut self, index: usize, row: u32, cell: &str, offset: usize) -> Result<()> {
        self.budget.spend(cell.len() + SparseCells::OVERHEAD)?;
        let field = &mut self.fields[index];
        field.cells.push(row, field.canonical(cell), offset);
        Ok(())
    }

    /// Sets the cells that threads have read, in a field of no declared type. Each part comes with its first row.
    pub(super) fn set_parts(&mut self, index: usize, mut parts: Vec<(u32, SparseCells)>) -> Result<()> {
        self.budget.spend(parts.iter().map(|(_, cells)| cells.bytes()).sum())?;
        let cells = &mut self.fields[index].cells;
        if !parts.is_empty() {
            parts.insert(0, (0, std::mem::take(cells)));
            *cells = SparseCells::concat(parts);
        }
        Ok(())
    }

    /// Sets every cell of a field from a typed column.
    pub(super) fn fill(&mut self, index: usize, column: &Column) {
        let (field, is_numeric) = (&mut self.fields[index], column.is_numeric());
        let is_filled = |row: usize| if is_numeric { column.number(row).is_some() } else { column.text(row).is_some() };
        let is_not_number = |row: usize| match is_numeric {
            true => column.number(row).is_some_and(|number| (number as f32).is_infinite()),
            false => column.text(row).is_some_and(|cell| parse_single(cell.trim_ascii()).is_none()),
        };
        field.typed = (0..column.len()).any(is_filled).then(|| column.clone());
        let first = (0..column.len()).into_par_iter().position_first(is_not_number);
        field.cells.not_number = first.and_then(|row| Some((row + 1, column.text(row)?.into_owned())));
    }

    /// Says which typed columns hold infinities, which a graph's columns have no place for.
    pub(super) fn notes(&self) -> impl Iterator<Item = Message> {
        let fields = self.fields.iter().filter(|field| field.has_infinities());
        fields.map(|field| message!("the infinite values of {} are read as missing", excerpt(&field.name)))
    }

    /// Adds the field `mode` of a two-mode network, whose `first` nodes are in mode 1.
    pub(super) fn add_modes(&mut self, first: u32) -> Result<()> {
        let field = self.declare("mode", None, "2");
        (0..first).try_for_each(|node| self.set(field, node, "1", 0))
    }

    /// Sets a cell by name, in a format where each value has its own type.
    pub(super) fn put(
        &mut self,
        name: &str,
        row: u32,
        cell: &str,
        kind: Option<CellType>,
        offset: usize,
    ) -> Result<()> {
        let index = self.index(name);
        self.fields[index].declare(kind, "");
        self.set(index, row, cell, offset)
    }

    /// The field of this name, or else of this name in another letter case.
    pub(super) fn find(&self, name: &str) -> Option<usize> {
        let exact = self.names.find(name).map(|index| index as usize);
        exact.or_else(|| self.fields.iter().position(|field| field.name.eq_ignore_ascii_case(name)))
    }

    pub(super) fn names(&self) -> Vec<&str> {
        self.fields.iter().filter(|field| !field.taken).map(|field| field.name.as_str()).collect()
    }

    /// Labels the rows by their `name` if none has a label, for the tools that show that attribute.
    pub(super) fn label_by_name(&mut self, rows: usize) -> Result<()> {
        let filled = |name: &str| self.find(name).filter(|&index| self.fields[index].has_cells());
        let (None, Some(names)) = (filled("label"), filled("name")) else { return Ok(()) };
        self.budget.spend(rows.saturating_mul(self.fields[names].default.len()))?;
        let names: TextList = self.fields[names].dense(rows).collect();
        (0..).zip(names.iter()).try_for_each(|(row, name)| self.put("label", row, name, Some(CellType::Text), 0))
    }

    /// Removes a field.
    pub(super) fn take(&mut self, index: usize) -> Field {
        std::mem::replace(&mut self.fields[index], Field { taken: true, ..Field::default() })
    }

    /// The fields that hold anything, as columns of `rows` cells.
    pub(super) fn into_columns(mut self, rows: usize) -> Result<Vec<(String, Column)>> {
        let fields: Vec<Field> = self.fields.drain(..).filter(Field::has_cells).collect();
        self.budget.check_columns(fields.len())?;
        fields.iter().try_for_each(|field| self.budget.spend(rows.saturating_mul(field.default.len() + 8)))?;
        Ok(fields.into_iter().map(|field| (field.name.clone(), field.into_column(rows, self.is_sheet))).collect())
    }
}

impl Field {
    /// States a type, and a default unless it is empty. Types that disagree make a text column.
    pub(super) fn declare(&mut self, kind: Option<CellType>, default: &str) {
        self.declared = match (self.declared, kind) {
            (None, kind) | (kind, None) => kind,
            (old, new) if old == new => old,
            (Some(CellType::Integer | CellType::Real), Some(CellType::Integer | CellType::Real)) => {
                Some(CellType::Real)
            }
            _ => Some(CellType::Text),
        };
        if !default.trim().is_empty() {
            self.default = self.canonical(default).to_owned();
        }
    }

    /// A typed cell in its one spelling.
    fn canonical<'c>(&self, cell: &'c str) -> &'c str {
        let is = |word: &str| cell.trim_ascii().eq_ignore_ascii_case(word);
        match self.declared {
            None | Some(CellType::Text) => cell,
            Some(CellType::Boolean) if is("true") || is("1") => "true",
            Some(CellType::Boolean) if is("false") || is("0") => "false",
            Some(_) if is("nan") => "",
            Some(_) => cell.trim_ascii(),
        }
    }

    pub(super) fn has_cells(&self) -> bool {
        !self.cells.is_empty() || !self.default.is_empty() || self.typed.is_some()
    }

    fn has_infinities(&self) -> bool {
        let is_in = |column: &Column| (0..column.len()).any(|row| column.number(row).is_some_and(f64::is_infinite));
        self.cells.not_number.is_some()
            && self.typed.as_ref().is_some_and(|column| column.is_numeric() && is_in(column))
    }

    pub(super) fn file_type(&self) -> Option<FileType> {
        self.typed.as_ref().filter(|column| column.is_numeric())?.file_type()
    }

    /// Whether none of `rows` cells is missing.
    pub(super) fn is_full(&self, rows: usize) -> bool {
        match &self.typed {
            Some(column) if column.is_numeric() => (0..rows).all(|row| column.number(row).is_some()),
            Some(column) => column.cells().all(|cell| !cell.trim_ascii().is_empty()),
            None => self.dense(rows).all(|cell| !cell.trim_ascii().is_empty()),
        }
    }

    pub(super) fn is_numeric(&self) -> bool {
        self.cells.not_number.is_none()
    }

    /// The cells of rows `0..rows`, with the default where none was set.
    pub(super) fn dense(&self, rows: usize) -> impl Iterator<Item = &str> {
        (0..rows).map(self.cells.lookup(rows, &self.default))
    }

    fn into_column(self, rows: usize, is_sheet: bool) -> Column {
        match &self.typed {
            Some(column) if self.has_infinities() => {
                Column::from_numbers((0..rows).map(|row| column.number(row).unwrap_or(f64::NAN)))
                    .with_file_type(column.file_type())
            }
            Some(column) => column.clone(),
            None => {
                // A sheet's booleans have come as text.
                let is_boolean = || self.cells.texts.iter().all(|cell| matches!(cell, "" | "true" | "false"));
                let kind = self.declared.or_else(|| (is_sheet && is_boolean()).then_some(CellType::Boolean));
                match self.cells.is_dense(rows) {
                    true => Column::from_file(self.cells.texts, kind),
                    false => Column::from_file(TextList::tabulate(rows, self.cells.lookup(rows, &self.default)), kind),
                }
            }
        }
    }

    /// Every cell as a number, NaN where it is missing. `advice` ends the message about a cell that is not one.
    pub(super) fn numbers(&self, source: &impl Origin, rows: usize, advice: &Message) -> Result<Vec<f64>> {
        let fault = |cell: &str| {
            message!("{} is {}, which {}{}", excerpt(&self.name), excerpt(cell), why_not_number(cell), advice.clone())
        };
        if let Some((offset, cell)) = &self.cells.not_number {
            return Err(source.error_at(*offset, fault(cell)));
        }
        if let Some(column) = &self.typed {
            let number = |row: usize| column.decimal(row).or_else(|| parse_single(column.text(row)?.trim_ascii()));
            return Ok(tabulate(rows, |row| number(row).unwrap_or(f64::NAN)));
        }
        source.spend(rows.saturating_mul(self.default.len()))?;
        // All cells are numbers, so only the default can be none.
        let (cell, default) = (self.cells.lookup(rows, &self.default), self.default.trim_ascii());
        if !default.is_empty() && parse_single(default).is_none() && (0..rows).any(|row| cell(row) == self.default) {
            return Err(source.fault(message!("the default of {}", fault(default))));
        }
        Ok(tabulate(rows, |row| parse_single(cell(row).trim_ascii()).unwrap_or(f64::NAN)))
    }

    /// Turns decimal commas into points if that makes every cell a number. `1,234` alone proves nothing, so a column
    /// of only such cells is left as it is unless the caller is `certain`.
    pub(super) fn accept_decimal_commas(&mut self, certain: bool) {
        if self.is_numeric() || self.typed.as_ref().is_some_and(Column::is_numeric) {
            return;
        }
        let typed: Option<TextList> = self.typed.as_ref().map(|column| column.cells().collect());
        let all = typed.as_ref().unwrap_or(&self.cells.texts);
        let cells = || all.iter().filter(|cell| !cell.is_empty());
        let is_number = |cell: &str| !cell.contains('.') && parse_single(&cell.replacen(',', ".", 1)).is_some();
        let is_proof = |cell: &str| cell.contains(',') && !could_be_thousands(cell);
        if cells().all(is_number) && (certain || cells().any(is_proof)) {
            let points = all.iter().map(|cell| cell.replacen(',', ".", 1)).collect();
            match &mut self.typed {
                Some(column) => *column = Column::from_file(points, None),
                None => self.cells.texts = points,
            }
            (self.cells.not_number, self.declared) = (None, None);
        }
    }
}

fn could_be_thousands(cell: &str) -> bool {
    let digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    cell.trim_start_matches('-').split_once(',').is_some_and(|(high, low)| {
        (1..=3).contains(&high.len()) && !high.starts_with('0') && low.len() == 3 && digits(high) && digits(low)
    })
}

pub(super) fn why_not_number(cell: &str) -> Message {
    if parse_number(cell).is_some() {
        "is past the range of single precision".into()
    } else if could_be_thousands(cell) {
        let advice = option("decimal_comma").is(true);
        message!("could have a decimal comma (pass {}) or a thousands separator (save it without)", advice)
    } else if parse_number(&cell.replacen(',', ".", 1)).is_some() {
        "has a decimal comma, while another cell of the column has a point, a thousands separator or words".into()
    } else {
        "is not a finite number in plain digits".into()
    }
}

/// `name` with the lowest number from `first` that makes it unused.
pub(super) fn unique_name(name: &str, first: usize, is_used: impl Fn(&str) -> bool) -> String {
    (first..).map(|number| format!("{name}_{number}")).find(|name| !is_used(name)).expect("the numbers never end")
}
