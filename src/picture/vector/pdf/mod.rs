//! Writes a PDF of one page. It holds no date and nothing random, so the same style gives the same bytes.

mod cff;
mod file;
mod fonts;
mod page;

pub(in crate::picture) use page::document;
