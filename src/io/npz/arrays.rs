//! The arrays of an `.npz`, by name.

use crate::io::archive::Archive;
use crate::io::expansion::ExpansionLimit;
use crate::io::input::Data;
use crate::io::npy_array::{Array, Header, TOP_BYTES};
use crate::io::source::check_columns;
use crate::message::{Message, message, option};
use crate::{Column, Result};

pub(in crate::io) struct Npz {
    pub(super) data: Data,
    pub(super) limit: ExpansionLimit,
    names: Vec<String>,
}

impl Npz {
    pub(in crate::io) fn open(data: Data) -> Result<Self> {
        let names = Archive::open(&data)?.names();
        check_columns(&data.path, names.len())?;
        let names = names.iter().map(|name| name.strip_suffix(".npy").unwrap_or(name).to_owned()).collect();
        Ok(Self { limit: ExpansionLimit::new(&data.path, data.stored_len), data, names })
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.names.iter().any(|known| known == name)
    }

    pub(in crate::io) fn is_sparse(&self) -> bool {
        ["format", "shape", "data"].into_iter().all(|name| self.has(name))
    }

    fn member(&self, archive: &mut Archive, index: usize) -> Result<Data> {
        let mut bytes = Vec::new();
        archive.copy(index, &self.limit, &mut bytes).map(|()| Data::from_bytes(bytes, &self.data.path))
    }

    fn named(&self, name: &str) -> Result<Data> {
        let absent = || self.data.fault(format!("it has no array {name:?}, but only {:?}", self.names));
        self.member(
            &mut Archive::open(&self.data)?,
            self.names.iter().position(|known| known == name).ok_or_else(absent)?,
        )
    }

    pub(super) fn array(&self, name: &str) -> Result<Array> {
        Array::read(self.named(name)?)
    }

    pub(in crate::io) fn only_array(&self) -> Result<Data> {
        match &self.names[..] {
            [name] => self.named(name),
            names => Err(self.data.fault(format!("it has the arrays {names:?}; save the one that is meant as .npy"))),
        }
    }

    /// The members whose header can be read and `fits`.
    fn find(&self, archive: &mut Archive, fits: impl Fn(&Header) -> bool) -> Result<Vec<usize>> {
        let mut found = Vec::new();
        for index in 0..self.names.len() {
            let (top, length) = archive.head(index, TOP_BYTES)?;
            found.extend(Header::parse(&top, length).is_ok_and(|header| fits(&header)).then_some(index));
        }
        Ok(found)
    }

    /// The array that was asked for, or else the only one of more than one dimension.
    pub(in crate::io) fn matrix(&self, asked: &[String], notes: &mut Vec<Message>) -> Result<Data> {
        let advice = option("vector_columns");
        match asked {
            [name] => return self.named(name),
            [] if self.names.len() == 1 => return self.only_array(),
            [] => {}
            _ => return Err(self.data.fault(message!("{} must name one array", advice))),
        }
        let mut archive = Archive::open(&self.data)?;
        let [index] = self.find(&mut archive, |header| header.shape.len() > 1 && !header.is_text())?[..] else {
            let names = &self.names;
            let reason =
                message!("it needs one matrix, and has the arrays {names:?}; for vectors, name one with {}", advice);
            return Err(self.data.fault(reason));
        };
        notes.push(format!("the matrix is the array {:?}", self.names[index]).into());
        self.member(&mut archive, index)
    }

    /// The arrays beside a matrix that have one value for each of its `rows`.
    pub(in crate::io) fn columns(&self, rows: usize) -> Result<Vec<(String, Column)>> {
        let (mut archive, mut columns) = (Archive::open(&self.data)?, Vec::new());
        for index in self.find(&mut archive, |header| header.shape == [rows] && self.names.len() > 1)? {
            let cells = Array::read(self.member(&mut archive, index)?)?.columns(&self.data.path)?;
            let name = if self.names[index] == "ids" { "id" } else { &self.names[index] };
            columns.extend(cells.into_iter().map(|cells| (name.to_owned(), cells)));
        }
        Ok(columns)
    }
}
