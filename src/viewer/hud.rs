//! What the panels say.

use bevy::prelude::*;

use super::overlay::{Anchor, Content, LegendOf, Overlay, Row};
use super::search::Search;
use super::state::{Mode, Notice, Shown, ShownReadOnlyItem, ViewerSet};
use super::tuning::Tuning;
use crate::io::counted;
use crate::layout::LayoutLevel;
use crate::scene::live::CurrentSpec;
use crate::schedule::{Progress, Status};

const MOST_ATTRIBUTES: usize = 14;
const HELP: [(&str, &str); 17] = [
    ("drag", "pan, or in 3D orbit"),
    ("right drag, arrows", "pan"),
    ("wheel, + -", "zoom"),
    ("click", "light up a node's neighbours"),
    ("drag a node", "move and pin it"),
    ("right click, U", "unpin a node, or all"),
    ("/", "search by id or label"),
    ("F", "fit the graph to the window"),
    ("Space", "pause or go on"),
    ("R", "reheat"),
    ("O", "model and options"),
    ("C, Shift C", "next or last colouring"),
    ("L", "labels"),
    ("T", "light or dark"),
    ("S", "save the picture and the positions"),
    ("Esc", "close, or put out the light"),
    ("Q", "quit"),
];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_panels).add_systems(Update, write_panels.in_set(ViewerSet::Write));
}

#[derive(Component, Clone, Copy)]
enum Panel {
    Legend,
    Status,
    Notice,
    Mode,
    Tooltip,
}

fn spawn_panels(world: &mut World) {
    for panel in [Panel::Legend, Panel::Status, Panel::Notice, Panel::Tooltip, Panel::Mode] {
        world.spawn((panel, Overlay::new(Content::Panel(Vec::new()), 2 + panel as u8)));
    }
}

fn write_panels(
    mut panels: Query<(&Panel, &mut Overlay)>,
    shown: Query<(Shown, &CurrentSpec, &Progress, Option<&LayoutLevel>)>,
    window: Single<&Window>,
    (mode, search, tuning, notice): (Res<Mode>, Res<Search>, Res<Tuning>, Res<Notice>),
) {
    let shown = shown.single().ok();
    let layout = shown.as_ref().map(|shown| &shown.0);
    for (panel, mut overlay) in &mut panels {
        let rows = |rows: Option<Vec<Row>>| Content::Panel(rows.unwrap_or_default());
        let corner = |x, y| Some(Anchor::Window(Vec2::new(x, y)));
        (overlay.content, overlay.anchor) = match panel {
            Panel::Legend => {
                let resources = layout.and_then(|layout| layout.resources().filter(|_| layout.picture.0.legend));
                (
                    resources.map_or(rows(None), |resources| Content::Legend(LegendOf(resources.clone()))),
                    corner(0.0, 1.0),
                )
            }
            Panel::Status => {
                let status =
                    shown.as_ref().map(|(layout, runs, progress, level)| status(layout, runs, progress, *level));
                (rows(status.or_else(|| Some(vec![Row::line("this scene has no graph")]))), corner(0.0, 0.0))
            }
            Panel::Notice => {
                (rows(notice.current().map(|text| text.lines().take(8).map(Row::line).collect())), corner(0.5, 1.0))
            }
            Panel::Tooltip => (rows(layout.and_then(tooltip)), window.physical_cursor_position().map(Anchor::Beside)),
            Panel::Mode => {
                let lines = match *mode {
                    Mode::Closed => Some(vec![Row::new("?", "help")]),
                    Mode::Help => Some(HELP.iter().map(|(key, action)| Row::new(key, action)).collect()),
                    Mode::Searching => Some(search.rows()),
                    Mode::Tuning => shown.as_ref().map(|(_, CurrentSpec(spec), ..)| tuning.rows(spec)),
                };
                (rows(lines), corner(1.0, 0.0))
            }
        };
    }
}

fn status(
    layout: &ShownReadOnlyItem,
    CurrentSpec(spec): &CurrentSpec,
    progress: &Progress,
    level: Option<&LayoutLevel>,
) -> Vec<Row> {
    let is_starting = level.is_none_or(LayoutLevel::is_starting);
    let state = match layout.status {
        Status::Failed(_) => "failed".to_owned(),
        _ if is_starting => "unfolding".to_owned(),
        _ if layout.is_paused => format!("paused at iteration {}", progress.iteration),
        Status::Finished(stop) => stop.to_string(),
        _ => format!("iteration {}", progress.iteration),
    };
    let size = layout.resources().map(|resources| &resources.positions.graph).map(|graph| {
        Row::line(format!("{}, {}", counted(graph.node_count(), "node"), counted(graph.edge_count(), "edge")))
    });
    size.into_iter().chain([Row::new(spec.kind.label, state)]).collect()
}

fn tooltip(layout: &ShownReadOnlyItem) -> Option<Vec<Row>> {
    let (node, resources) = (layout.picked?.node, layout.resources()?);
    let graph = Some(&resources.measured.0).filter(|graph| (node as usize) < graph.node_count())?;
    let (name, id) = (layout.names()?.get(node as usize), graph.id(node));
    let mut rows = vec![Row::line(&name).marked(true)];
    rows.extend((id != name).then(|| Row::new("id", &id)));
    rows.push(Row::new("edges", resources.positions.edges_at(node)));
    let cells = graph.columns().filter_map(|(title, column)| Some((title, column.text(node as usize)?)));
    let cells = cells.filter(|(title, cell)| !(title.eq_ignore_ascii_case("label") && *cell == name));
    rows.extend(cells.take(MOST_ATTRIBUTES).map(|(title, cell)| Row::new(title, cell)));
    rows.extend(layout.steering.is_pinned(node).then(|| Row::new("pinned", "right click to let go")));
    Some(rows)
}
