//! Telling the format from the content.

use super::formats::{dimacs, dl, dot, gdf, gml, lgl, matrix_market, metis, sif, xml};
use super::{Format, Origin, Source, excerpt};
use crate::Result;

/// Whatever is no other format is a table, which [`Format::EdgeList`] stands for here. `is_table` says that the user
/// takes it for one, which settles it against SIF and LGL.
pub(super) fn format_of(source: &Source, is_table: bool) -> Result<Format> {
    let text = source.text().trim_ascii_start();
    let first = source.lines(&['%', '#']).next().unwrap_or_default();
    let starts_with =
        |line: &str, word: &str| line.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    if matrix_market::banner(source).is_some() {
        return Ok(Format::MatrixMarket);
    }
    if let Some(root) = xml::root_name(text) {
        return match root {
            "graphml" => Ok(Format::GraphMl),
            "gexf" => Ok(Format::Gexf),
            "graph" => Ok(Format::Xgmml),
            "html" | "HTML" => Err(source.fault("this is a web page and not a graph; download the raw file")),
            _ => {
                Err(source
                    .fault(format!("this is XML with the root {}, and not GraphML, GEXF or XGMML", excerpt(root))))
            }
        };
    }
    // A table may start with a bracket too, as in `{guid},{guid}`.
    let json_follows = |rest: &str| rest.trim_ascii_start().starts_with(['"', '\'', '{', '[', '}', ']']);
    // JSON under a comment or a Markdown fence is still JSON, so that its reader can object.
    let body = source.lines(&['/', '`']).next().map_or(text, |line| &source.text()[source.offset_of(line)..]);
    if body.starts_with("Scene(") {
        return Err(source.fault("this is a scene and not a graph; use `springfield run`"));
    }
    Ok(if body.strip_prefix(['{', '[']).is_some_and(json_follows) {
        Format::Json
    } else if starts_with(first, "*vertices") || starts_with(first, "*network") {
        Format::Pajek
    } else if dot::is_start(source) {
        Format::Dot
    } else if gml::is_start(source) {
        Format::Gml
    } else if dimacs::is_start(source) {
        Format::Dimacs
    } else if gdf::is_start(source) {
        Format::Gdf
    } else if dl::is_start(source) {
        Format::Dl
    } else if metis::fits(source) {
        Format::Metis
    } else if !is_table && lgl::fits(source)? {
        Format::Lgl
    } else if !is_table && sif::fits(source)? {
        Format::Sif
    } else {
        Format::EdgeList
    })
}
