//! Text on top of the graph. It is painted on the host when it changes, in the pictures' font and colours.

use std::sync::Arc;

use bevy::prelude::*;

use super::state::ViewerSet;
use crate::gpu::Buffer;
use crate::picture::Theme;
use crate::picture::font::Font;
use crate::picture::raster::overlay::paint_overlay;
use crate::picture::raster::strokes::packed;
use crate::picture::style::{Mark, Palette, Text};
use crate::render::{Appearance, DrawResources, DrawSet, Layer, Layers, Place};
use crate::schedule::external::ExternalWork;

/// Sizes in logical pixels.
const FONT_SIZE: f32 = 13.0;
const MARGIN: f32 = 10.0;
const MOST_LETTERS: usize = 120;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, paint_overlays.in_set(ViewerSet::Paint));
    app.add_systems(Last, place_overlays.in_set(PlaceOverlays).after(DrawSet));
}

/// In `Last`, where the camera has its final place for the frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct PlaceOverlays;

#[derive(Resource)]
pub(super) struct OverlayFont(pub Font);

#[derive(Component)]
#[require(Layers)]
pub(super) struct Overlay {
    pub content: Content,
    /// None hides it.
    pub anchor: Option<Anchor>,
    order: u8,
    painted: Option<Painted>,
}

#[derive(Clone, PartialEq)]
pub(super) enum Content {
    Panel(Vec<Row>),
    Label(String),
    Legend(LegendOf),
}

#[derive(Clone)]
pub(super) struct LegendOf(pub Arc<DrawResources>);

/// One line of a panel, in two columns.
#[derive(Clone, PartialEq)]
pub(super) struct Row {
    pub name: String,
    pub value: String,
    pub is_marked: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Anchor {
    /// Within the window's margin, from 0 at its top left to 1 at its bottom right.
    Window(Vec2),
    /// Below and to the right of this point, or wherever keeps it in the window.
    Beside(Vec2),
    /// Its top left corner.
    At(Vec2),
}

struct Painted {
    of: (Content, f32, Theme),
    pixels: Buffer<u32>,
    size: UVec2,
}

impl PartialEq for LegendOf {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Row {
    pub(super) fn new(name: impl ToString, value: impl ToString) -> Self {
        Self { name: name.to_string(), value: value.to_string(), is_marked: false }
    }

    /// Across both columns.
    pub(super) fn line(text: impl ToString) -> Self {
        Self::new("", text)
    }

    pub(super) fn marked(self, is_marked: bool) -> Self {
        Self { is_marked, ..self }
    }
}

impl Overlay {
    pub(super) fn new(content: Content, order: u8) -> Self {
        Self { content, anchor: None, order, painted: None }
    }

    /// In physical pixels.
    pub(super) fn size(&self) -> Option<Vec2> {
        self.painted.as_ref().map(|painted| painted.size.as_vec2())
    }
}

impl Content {
    /// The marks from the origin down, the space round them, and the opacity of the backdrop.
    fn marks(&self, scale: f32, font: &Font, palette: &Palette) -> (Vec<Mark>, f32, f32) {
        let em = FONT_SIZE * scale;
        let text = |content: &str, color| Text::new(content, MOST_LETTERS, em, color, font);
        match self {
            Self::Label(name) => {
                (vec![Mark::Text(Text::new(name, 40, em, palette.text, font).at(0.0, 0.6 * em))], 0.3 * em, 0.0)
            }
            Self::Legend(LegendOf(resources)) => (resources.styles.legend.clone(), 0.6 * em, 0.93),
            Self::Panel(rows) => {
                let names: Vec<_> = rows.iter().map(|row| text(&row.name, palette.quiet_text)).collect();
                let indent = names.iter().map(|name| name.width + 1.2 * em).fold(0.0, f32::max);
                let mut marks = Vec::new();
                for (line, (row, mut name)) in rows.iter().zip(names).enumerate() {
                    let (middle, mut value) = ((1.45 * line as f32 + 0.6) * em, text(&row.value, palette.text));
                    if row.is_marked {
                        (name.color, value.color) = (palette.group(0), palette.group(0));
                    }
                    let left = if row.name.is_empty() { 0.0 } else { indent };
                    marks.extend([name.at(0.0, middle), value.at(left, middle)].map(Mark::Text));
                }
                (marks, 0.7 * em, 0.96)
            }
        }
    }
}

fn paint_overlays(
    mut overlays: Query<&mut Overlay>,
    appearance: Option<Single<&Appearance>>,
    window: Single<&Window>,
    font: Res<OverlayFont>,
    mut clear: ResMut<ClearColor>,
    external: If<ExternalWork>,
) {
    let appearance = appearance.map_or_else(Appearance::default, |appearance| appearance.clone());
    let (theme, scale, palette) = (appearance.theme, window.scale_factor(), Palette::of(appearance.theme));
    clear.0 = appearance.background();
    for mut overlay in &mut overlays {
        let of = (overlay.content.clone(), scale, theme);
        if overlay.painted.as_ref().is_some_and(|painted| painted.of == of) {
            continue;
        }
        let (marks, padding, backdrop) = overlay.content.marks(scale, &font.0, palette);
        let reach = marks.iter().map(|mark| mark.bounds().max).reduce(Vec2::max);
        let marks: Vec<_> = marks.into_iter().map(|mark| mark.moved(Vec2::splat(padding))).collect();
        overlay.painted = reach.and_then(|reach| {
            let size = (reach + 2.0 * padding).ceil().as_uvec2();
            let pixels = paint_overlay(&marks, size.as_usizevec2(), &font.0, palette.background, backdrop);
            // With no memory even for this, the layout has failed and said so on the terminal.
            Some(Painted { of, pixels: external.context().ok()?.upload(&pixels).ok()?.cast(), size })
        });
    }
}

fn place_overlays(
    mut overlays: Query<(&Overlay, &mut Layers)>,
    camera: Single<Entity, With<Camera>>,
    window: Single<&Window>,
) {
    let (room, margin) = (window.physical_size().as_vec2(), MARGIN * window.scale_factor());
    for (overlay, mut layers) in &mut overlays {
        layers.0.clear();
        let (Some(anchor), Some(Painted { of, pixels, size })) = (overlay.anchor, &overlay.painted) else { continue };
        let free = room - size.as_vec2();
        let corner = match anchor {
            Anchor::Window(share) => margin + share * (free - 2.0 * margin).max(Vec2::ZERO),
            Anchor::Beside(point) => {
                let (after, before) = (point + 1.5 * margin, point - margin - size.as_vec2());
                Vec2::select(after.cmple(free), after, before).max(Vec2::ZERO)
            }
            Anchor::At(corner) => corner,
        };
        layers.0.push(Layer {
            camera: *camera,
            pixels: pixels.clone(),
            size: *size,
            background: packed(Palette::of(of.2).background),
            place: Place::OnScreen { corner: corner.round().as_ivec2(), order: overlay.order },
        });
    }
}
