//! What the panels say, and how many labels are shown.

use bevy::prelude::*;

use super::panel::{Anchor, PanelFont, Row};
use super::search::Search;
use super::state::{Mode, Notice, Shown, ShownReadOnlyItem, ViewerSet};
use super::tuning::Tuning;
use crate::Graph;
use crate::io::counted;
use crate::layout::LayoutLevel;
use crate::picture::style::labels::Names;
use crate::render::{Appearance, Card};
use crate::scene::live::CurrentSpec;
use crate::schedule::{OnGraph, Progress, Status};

/// How many are shown on request where the graph would have none.
const LABELS_ON_REQUEST: usize = 30;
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
    app.init_resource::<Labels>().add_systems(Startup, spawn_panels);
    app.add_systems(Update, (set_appearance, write_panels).in_set(ViewerSet::Write));
}

#[derive(Resource, Default)]
pub(super) struct Labels {
    /// The user has asked for the opposite of what suits the graph.
    pub are_toggled: bool,
}

#[derive(Component, Clone, Copy)]
enum Panel {
    Status,
    Notice,
    Tooltip,
    Mode,
}

fn spawn_panels(world: &mut World) {
    for panel in [Panel::Status, Panel::Notice, Panel::Tooltip, Panel::Mode] {
        world.spawn((panel, Card::over(1 + panel as u8)));
    }
}

fn set_appearance(mut shown: Query<Shown>, labels: Res<Labels>, mut clear: ResMut<ClearColor>) {
    clear.0 = shown.single().map_or_else(|_| Appearance::default().background(), |it| it.appearance.background());
    let suited = shown.single().ok().and_then(|layout| {
        let resources = layout.resources()?;
        // A scene's labels may come from a measure that only its pictures run.
        let column =
            layout.picture.0.label.clone().filter(|_| Names::of(&layout.picture.0, &resources.measured.0).is_ok());
        Some((layout.picture.0.labels.unwrap_or(layout.names()?.worth_showing(&resources.styles.prominent)), column))
    });
    let (Ok(mut layout), Some((suited, label))) = (shown.single_mut(), suited) else { return };
    let count = match (suited, labels.are_toggled) {
        (count, false) => count,
        (0, true) => LABELS_ON_REQUEST,
        (_, true) => 0,
    };
    // The highlighted node is the first to be labelled.
    let wanted = Appearance { label, ..layout.appearance.clone() }.labels(count.max(layout.highlight.iter().len()));
    layout.appearance.set_if_neq(wanted.legend(layout.picture.0.legend));
}

fn write_panels(
    mut panels: Query<(&Panel, &mut Card)>,
    shown: Query<(Shown, &CurrentSpec, &Progress, Option<&LayoutLevel>)>,
    (on_graph, graphs): (Query<&OnGraph>, Query<&Graph>),
    (window, camera, font): (Single<&Window>, Single<Entity, With<Camera>>, Res<PanelFont>),
    (mode, search, tuning, notice): (Res<Mode>, Res<Search>, Res<Tuning>, Res<Notice>),
) {
    let shown = shown.single().ok();
    let layout = shown.as_ref().map(|shown| &shown.0);
    let theme = layout.map_or_else(|| Appearance::default().theme, |layout| layout.appearance.theme);
    for (panel, mut card) in &mut panels {
        let corner = |x, y| Some(Anchor::Window(Vec2::new(x, y)));
        let (rows, anchor) = match panel {
            Panel::Status => {
                let status =
                    shown.as_ref().map(|(layout, runs, progress, level)| status(layout, runs, progress, *level));
                (status.or_else(|| Some(vec![Row::line("this scene has no graph")])), corner(0.0, 0.0))
            }
            Panel::Notice => {
                (notice.current().map(|text| text.lines().take(8).map(Row::line).collect()), corner(0.5, 1.0))
            }
            Panel::Tooltip => {
                let rows = layout.and_then(|it| tooltip(it, graphs.get(on_graph.get(it.entity).ok()?.0).ok()?));
                (rows, window.physical_cursor_position().map(Anchor::Beside))
            }
            Panel::Mode => {
                let lines = match *mode {
                    Mode::Closed => Some(vec![Row::new("?", "help")]),
                    Mode::Help => Some(HELP.iter().map(|(key, action)| Row::new(key, action)).collect()),
                    Mode::Searching => Some(search.rows()),
                    Mode::Tuning => shown.as_ref().map(|(_, CurrentSpec(spec), ..)| tuning.rows(spec)),
                };
                (lines, corner(1.0, 0.0))
            }
        };
        card.set(font.content(&rows.unwrap_or_default(), window.scale_factor(), theme));
        card.place = anchor.zip(card.size()).map(|(anchor, size)| (*camera, anchor.corner(size, &window)));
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

/// After a reload, the `newest` graph may number the picked node otherwise than those that are styled and drawn.
fn tooltip(layout: &ShownReadOnlyItem, newest: &Graph) -> Option<Vec<Row>> {
    let (picked, resources) = (layout.picked?.node, layout.resources()?);
    let graph = &resources.measured.0;
    let node = newest.same_node(picked, graph)?;
    let (name, id) = (layout.names()?.get(node as usize), graph.id(node));
    let mut rows = vec![Row::line(&name).marked(true)];
    rows.extend((id != name).then(|| Row::new("id", &id)));
    rows.push(Row::new("edges", resources.positions.edges_at(resources.from_styled.new(node)?)));
    let cells = graph.columns().filter_map(|(title, column)| Some((title, column.text(node as usize)?)));
    let cells = cells.filter(|(title, cell)| !(title.eq_ignore_ascii_case("label") && *cell == name));
    rows.extend(cells.take(MOST_ATTRIBUTES).map(|(title, cell)| Row::new(title, cell)));
    rows.extend(layout.steering.is_pinned(picked).then(|| Row::new("pinned", "right click to let go")));
    Some(rows)
}
