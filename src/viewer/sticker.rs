//! Text on top of the graph. It is painted on the host when it changes, in the pictures' font and colours.

use std::sync::Arc;

use bevy::prelude::*;

use crate::gpu::Buffer;
use crate::picture::Theme;
use crate::picture::font::Font;
use crate::picture::raster::sticker::paint_sticker;
use crate::picture::raster::strokes::packed;
use crate::picture::style::{Mark, Palette, Text};
use crate::render::{Appearance, Kit, Layer, Layers, Place};
use crate::schedule::guest::Guest;

/// Sizes in logical pixels.
const FONT_SIZE: f32 = 13.0;
const MARGIN: f32 = 10.0;
const MOST_LETTERS: usize = 120;

#[derive(Resource)]
pub(super) struct Lettering(Font);

#[derive(Component)]
#[require(Layers)]
pub(super) struct Sticker {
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
pub(super) struct LegendOf(pub Arc<Kit>);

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

impl Lettering {
    pub(super) fn new() -> crate::Result<Self> {
        Font::load(None).map(Self)
    }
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

impl Sticker {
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
            Self::Legend(LegendOf(kit)) => (kit.looks.legend.clone(), 0.6 * em, 0.93),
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

pub(super) fn paint_stickers(
    mut stickers: Query<&mut Sticker>,
    appearance: Option<Single<&Appearance>>,
    window: Single<&Window>,
    lettering: Res<Lettering>,
    mut clear: ResMut<ClearColor>,
    guest: If<Guest>,
) {
    let appearance = appearance.map_or_else(Appearance::default, |appearance| appearance.clone());
    let (theme, scale, palette) = (appearance.theme, window.scale_factor(), Palette::of(appearance.theme));
    clear.0 = appearance.background();
    for mut sticker in &mut stickers {
        let of = (sticker.content.clone(), scale, theme);
        if sticker.painted.as_ref().is_some_and(|painted| painted.of == of) {
            continue;
        }
        let (marks, padding, backdrop) = sticker.content.marks(scale, &lettering.0, palette);
        let reach = marks.iter().map(|mark| Vec2::from(mark.bounds().max)).reduce(Vec2::max);
        let marks: Vec<_> = marks.into_iter().map(|mark| mark.moved([padding; 2])).collect();
        sticker.painted = reach.and_then(|reach| {
            let size = (reach + 2.0 * padding).ceil().as_uvec2();
            let pixels = paint_sticker(&marks, size.as_usizevec2().into(), &lettering.0, palette.background, backdrop);
            // With no memory even for this, the layout has failed and said so on the terminal.
            Some(Painted { of, pixels: guest.context().ok()?.upload(&pixels).ok()?.cast(), size })
        });
    }
}

pub(super) fn place_stickers(
    mut stickers: Query<(&Sticker, &mut Layers)>,
    camera: Single<Entity, With<Camera>>,
    window: Single<&Window>,
) {
    let (room, margin) = (window.physical_size().as_vec2(), MARGIN * window.scale_factor());
    for (sticker, mut layers) in &mut stickers {
        layers.0.clear();
        let (Some(anchor), Some(Painted { of, pixels, size })) = (sticker.anchor, &sticker.painted) else { continue };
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
            place: Place::OnScreen { corner: corner.round().as_ivec2(), order: sticker.order },
        });
    }
}
