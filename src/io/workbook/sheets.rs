//! Opening a workbook, and choosing among its sheets.

use std::io::{Cursor, sink};
use std::path::Path;

use calamine::{Reader, SheetType, SheetVisible, Xlsx};

use super::sheet_text::{Book, SheetText};
use crate::io::archive::Archive;
use crate::io::expansion::{ExpansionLimit, decode};
use crate::io::input::Data;
use crate::io::table::roles::position_of;
use crate::io::words::{is_among, words};
use crate::io::{ReadOptions, Source};
use crate::message::{message, option};
use crate::{Error, Result};

/// What Gephi, NodeXL, Kumu and people call their sheets.
const EDGE_SHEETS: &str = "edges edge edgelist links connections relationships relations ties";
const NODE_SHEETS: &str = "nodes node nodelist vertices elements";
const POSITION_SHEETS: &str = "positions coordinates layout";

pub(in crate::io) struct Workbook {
    book: Book,
    limit: ExpansionLimit,
    /// The sheet that the edges or the vectors came from.
    main: Option<String>,
}

fn is_called(usual: &str, name: &str) -> bool {
    words(name).iter().any(|word| is_among(usual, word))
}

impl Workbook {
    pub(in crate::io) fn open(data: Data) -> Result<Self> {
        let (limit, mut archive) = (ExpansionLimit::new(&data.path, data.stored_len), Archive::open(&data)?);
        // calamine decompresses without a limit.
        (0..archive.names().len()).try_for_each(|index| archive.copy(index, &limit, &mut sink()))?;
        drop(archive);
        let bytes = data.into_bytes()?;
        Ok(Self { book: decode(&limit.path, || Xlsx::new(Cursor::new(bytes)))?, limit, main: None })
    }

    /// The sheets that a user sees and that have not been read.
    fn candidates(&self) -> Vec<String> {
        let sheets = self.book.sheets_metadata().iter();
        let shown = sheets.filter(|it| it.typ == SheetType::WorkSheet && it.visible == SheetVisible::Visible);
        shown.map(|sheet| sheet.name.clone()).filter(|name| Some(name) != self.main.as_ref()).collect()
    }

    /// The sheet of the edges or the vectors.
    pub(in crate::io) fn main_sheet<'a>(&mut self, path: &'a Path, options: &ReadOptions) -> Result<Source<'a>> {
        let sheet = self.choose(options.sheet.as_deref(), "sheet", [EDGE_SHEETS, NODE_SHEETS])?;
        self.main = Some(sheet.sheet.name.clone());
        Ok(sheet.into_source(path))
    }

    pub(in crate::io) fn position_sheet<'a>(&mut self, path: &'a Path) -> Result<Source<'a>> {
        let named = self.candidates().into_iter().find(|name| is_called(POSITION_SHEETS, name));
        self.node_sheet(path, named.as_deref())
    }

    pub(in crate::io) fn node_sheet<'a>(&mut self, path: &'a Path, asked: Option<&str>) -> Result<Source<'a>> {
        Ok(self.choose(asked, "nodes_sheet", [NODE_SHEETS, EDGE_SHEETS])?.into_source(path))
    }

    /// The sheet that is joined to the main one without a file of nodes.
    pub(in crate::io) fn own_node_sheet(&self, options: &ReadOptions) -> Option<String> {
        options.nodes_sheet.clone().or_else(|| self.candidates().into_iter().find(|name| is_called(NODE_SHEETS, name)))
    }

    /// The sheet that was asked for, or else one with a `usual` name, or else the first that has a table.
    fn choose(&mut self, asked: Option<&str>, setting: &'static str, [usual, unfit]: [&str; 2]) -> Result<SheetText> {
        let (path, all) = (self.limit.path.clone(), self.book.sheet_names());
        if let Some(name) = asked {
            let unknown = || {
                Error::parse(&path, None, message!("{} names {name:?}, but the sheets are {all:?}", option(setting)))
            };
            return SheetText::read(&mut self.book, &all[position_of(&all, name).ok_or_else(unknown)?], &self.limit);
        }
        let (mut names, mut chosen) = (self.candidates(), None);
        names.sort_by_key(|name| (!is_called(usual, name), is_called(unfit, name)));
        for name in &names {
            let sheet = SheetText::read(&mut self.book, name, &self.limit)?;
            // A cover has a single column, and so has a list of labels.
            if sheet.width > 1 {
                chosen = Some(sheet);
                break;
            } else if sheet.width == 1 && chosen.is_none() {
                chosen = Some(sheet);
            }
        }
        let mut chosen =
            chosen.ok_or_else(|| Error::parse(&path, None, "the workbook has no sheet with cells to read"))?;
        if all.len() > 1 {
            let name = &chosen.sheet.name;
            chosen.sheet.notes.push(message!("read the sheet {name:?} of {all:?}; {} names another", option(setting)));
        }
        Ok(chosen)
    }
}
