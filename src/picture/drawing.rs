//! A styled graph, and the files that it writes.

use std::path::Path;
use std::sync::Arc;

use super::font::Font;
use super::geo::Places;
use super::options::{Overlap, Picture};
use super::page::{self, PageColumn, Still};
use super::raster::{self, EdgeLayer};
use super::scales::Scales;
use super::style::{Style, labels};
use super::subject::{Kept, Subject};
use super::vector;
use crate::gpu::block_on;
use crate::graph::{Column, Graph};
use crate::io::{Files, to_hex};
use crate::message::Message;
use crate::{Engine, Error, Result};

impl Picture {
    /// Styles `graph` at `positions`, which hold two or three coordinates a node, row by row. The y axis points up.
    /// A [map](Self::draw_map) does not look at them.
    pub fn draw(&self, graph: &Graph, positions: &[f32]) -> Result<Drawing> {
        let Subject { graph, style, kept } = Subject::new(self, graph, positions)?;
        Ok(Drawing { style: Arc::new(style), graph, edges: None, added: Vec::new(), kept })
    }

    /// Styles `graph` as a map, by the nodes' latitudes and longitudes. Nodes that have none are left out, with a note.
    pub fn draw_map(&self, graph: &Graph) -> Result<Drawing> {
        self.clone().projection(self.projection.unwrap_or_default()).draw(graph, &[])
    }

    /// The frame and the scales that it would [`draw`](Self::draw) with, for panels to [share](Self::sharing).
    pub fn scales_of(&self, graph: &Graph, positions: &[f32]) -> Result<Scales> {
        let mut picture = self.clone().labels(0);
        picture.context.is_measured = true;
        let own = Subject::new(&picture, graph, positions)?.style.scales.unwrap_or_default();
        self.scales.iter().try_fold(own, |scales, path| Scales::load(path)?.merged(&scales))
    }

    /// As [`draw`](Self::draw) with [`Overlap::Move`]: no two nodes overlap, however many there are.
    pub fn draw_apart(&self, graph: &Graph, positions: &[f32]) -> Result<Drawing> {
        self.clone().overlap(Overlap::Move).draw(graph, positions)
    }

    /// Refuses what would keep a picture of `graph` from being written to `path` at any positions. Columns are not
    /// looked up, since a job may yet give them.
    pub(crate) fn check(&self, graph: &Graph, path: &Path) -> Result<()> {
        self.validate()?;
        Font::load(self.font.as_deref())?;
        self.scales.iter().try_for_each(|path| Scales::load(path).map(drop))?;
        if self.is_map() {
            Places::of(self, graph)?;
        }
        labels::listed_nodes(self, graph)?;
        match Format::of(path) {
            Some(Format::Pdf) if cfg!(not(feature = "pdf")) => Err(no_pdf()),
            Some(Format::Svg | Format::Pdf) => vector::check_size(graph, self.edge_opacity != Some(0.0)),
            _ => Ok(()),
        }
    }

    /// Whether [`Drawing::save`] knows the extension of `path`, or it is that of a picture's [`Scales`].
    pub(crate) fn supports(path: impl AsRef<Path>) -> bool {
        Format::of(path.as_ref()).is_some() || Scales::is_named(path.as_ref())
    }

    /// Whether a picture at `path` is a live map, which holds every column.
    pub(crate) fn is_page(path: &Path) -> bool {
        matches!(Format::of(path), Some(Format::Html | Format::MapData))
    }
}

/// A styled graph, ready to be written. The same inputs give the same bytes, whatever the number of threads.
pub struct Drawing {
    graph: Graph,
    style: Arc<Style>,
    edges: Option<EdgeLayer>,
    added: Vec<PageColumn>,
    kept: Kept,
}

impl Drawing {
    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.style.width
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.style.height
    }

    /// What the user should be told, a sentence each: far nodes moved to the border, a legend that did not fit.
    pub fn notes(&self) -> &[Message] {
        &self.style.notes
    }

    /// Each node's colour, and its radius in the units of the layout, as graph files hold them.
    pub(crate) fn node_styles(&self) -> [Column; 2] {
        let nodes = (0..self.style.nodes.len()).map(|index| self.style.unmixed(index));
        let radii = nodes.clone().map(|(node, _)| (f64::from(node.radius) / self.style.scale) as f32);
        let colors = nodes.map(|(node, alpha)| to_hex([node.color[0], node.color[1], node.color[2], alpha]));
        [Column::from_text(colors), Column::from_numbers(radii)].map(|column| self.kept.widened(column))
    }

    /// Draws the edges on the engine's device, for the pixels and PNG files that follow. On a GPU that is far faster
    /// for a large graph. The picture looks the same, and on one adapter it has the same bytes every time.
    ///
    /// If a job has left the graph on the device, its edges are read from there. After a failure, the CPU draws them.
    /// It also draws the curved edges of a map.
    pub fn draw_edges_on(&mut self, engine: &mut Engine) -> Result<()> {
        block_on(self.await_edges_from(engine))
    }

    pub(crate) async fn await_edges_from(&mut self, engine: &mut Engine) -> Result<()> {
        self.edges = None;
        if self.style.edges.opacity > 0.0 && self.graph.edge_count() > 0 && self.style.curves.is_empty() {
            self.edges = Some(EdgeLayer::draw(engine, &self.graph, &self.style).await?);
        }
        Ok(())
    }

    /// Whether a GPU would write `path` sooner than the CPU, counting the time to compile its kernels.
    pub(crate) fn gains_from_gpu(&self, path: &Path) -> bool {
        const WORK: u64 = 400_000_000;
        let side = u64::from(self.width().max(self.height()));
        matches!(Format::of(path), Some(Format::Png | Format::Html)) && self.graph.edge_count() as u64 * side >= WORK
    }

    /// The sRGB pixels, row by row from the top.
    pub fn pixels(&self) -> Vec<[u8; 3]> {
        raster::paint(&self.graph, &self.style, self.edges.as_ref())
    }

    /// The bytes of a PNG file.
    pub fn png(&self) -> Result<Vec<u8>> {
        raster::encode(&self.pixels(), &self.style)
            .map_err(|error| Error::Compute(format!("cannot encode the PNG: {error}")))
    }

    /// The text of an SVG file. Fails past two million nodes and edges, which viewers cannot open.
    pub fn svg(&self) -> Result<String> {
        vector::svg::document(&self.graph, &self.style)
    }

    /// The bytes of a PDF file, with its fonts embedded. It has the limit of an SVG, and fails without the feature `pdf`.
    pub fn pdf(&self) -> Result<Vec<u8>> {
        cfg_select! {
            feature = "pdf" => vector::pdf::document(&self.graph, &self.style),
            _ => Err(no_pdf()),
        }
    }

    /// The text of an HTML file that shows the drawing as a live map, and needs no network.
    pub fn html(&self) -> Result<String> {
        let Self { graph, style, added, .. } = self;
        let (still, data) =
            rayon::join(|| Still::of(graph, style, || self.pixels()), || page::data(graph, style, added));
        Ok(page::document(style, &still?, &data?))
    }

    /// What a file at `path` will lack, besides what [`notes`](Self::notes) say.
    pub(crate) fn note_on_format(&self, path: &Path) -> Option<Message> {
        page::note_on_omissions(&self.graph).filter(|_| Picture::is_page(path))
    }

    /// Gives the page of [`html`](Self::html) more columns to show. Pictures stay as they are.
    pub(crate) fn with_page_columns(self, mut added: Vec<PageColumn>) -> Self {
        added.iter_mut().for_each(|added| added.column = self.kept.narrowed(&added.column));
        Self { added, ..self }
    }

    /// Writes a `.png`, `.svg`, `.pdf` or `.html` file, or as `.mapdata` only the data of the last. A failure leaves an
    /// existing file as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.save_in(&Files::Disk, path.as_ref())
    }

    pub(crate) fn save_in(&self, files: &Files, path: &Path) -> Result<()> {
        let bytes = match Format::of(path) {
            Some(Format::Png) => self.png()?,
            Some(Format::Svg) => self.svg()?.into_bytes(),
            Some(Format::Html) => self.html()?.into_bytes(),
            Some(Format::MapData) => page::data(&self.graph, &self.style, &self.added)?,
            Some(Format::Pdf) => self.pdf()?,
            None => {
                return Err(Error::invalid(
                    "picture path",
                    format!("{} must end in .html, .png, .svg or .pdf", path.display()),
                ));
            }
        };
        files.write(path, |file| file.write_all(&bytes))
    }
}

impl std::fmt::Debug for Drawing {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Drawing").field("width", &self.width()).field("height", &self.height()).finish_non_exhaustive()
    }
}

fn no_pdf() -> Error {
    Error::invalid("picture format", "this build writes no PDF; turn on springfield's feature `pdf`, or write SVG")
}

enum Format {
    Png,
    Svg,
    Pdf,
    Html,
    MapData,
}

impl Format {
    fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "png" => Some(Self::Png),
            "svg" => Some(Self::Svg),
            "pdf" => Some(Self::Pdf),
            "html" | "htm" => Some(Self::Html),
            "mapdata" => Some(Self::MapData),
            _ => None,
        }
    }
}
