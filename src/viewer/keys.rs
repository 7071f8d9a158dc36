//! The keyboard.

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;

use super::camera::CameraControl;
use super::hud::Labels;
use super::save::Saving;
use super::search::Search;
use super::state::{Mode, Notice, Shown, ShownItem, ViewerSet};
use super::tuning::Tuning;
use crate::picture::{ColorScale, Theme};
use crate::render::Highlight;
use crate::scene::live::CurrentSpec;
use crate::schedule::Paused;
use crate::schedule::external::Background;

const PAN_STEP: f32 = 80.0;
/// The measures that the colouring goes through, after the graph's own columns. All are quick on any graph.
const MEASURES: [&str; 5] = ["communities", "degree", "pagerank", "core", "components"];

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Tuning>().add_systems(Update, press_keys.in_set(ViewerSet::Keys));
}

fn press_keys(
    mut input: MessageReader<KeyboardInput>,
    mut shown: Query<(Shown, &CurrentSpec)>,
    mut camera: CameraControl,
    background: Background,
    (mut mode, mut notice): (ResMut<Mode>, ResMut<Notice>),
    (mut search, mut tuning, mut labels, mut saving): (ResMut<Search>, ResMut<Tuning>, ResMut<Labels>, ResMut<Saving>),
    mut commands: Commands,
) {
    for press in input.read().filter(|press| press.state.is_pressed()) {
        let key = &press.logical_key;
        if *mode == Mode::Searching && *key != Key::Escape {
            if let Ok((layout, _)) = shown.single() {
                search.press(press, &layout, &background, &mut commands);
            }
            continue;
        }
        let letter = if let Key::Character(text) = key { text.to_lowercase() } else { String::new() };
        let mut toggle = |panel: Mode| *mode = if *mode == panel { Mode::Closed } else { panel };
        match (key, letter.as_str()) {
            (_, "+" | "=") => camera.zoom(2.0, None),
            (_, "-") => camera.zoom(-2.0, None),
            _ if press.repeat && direction(key).is_none() => {}
            (Key::F1, _) | (_, "?" | "h") => toggle(Mode::Help),
            (_, "o") => toggle(Mode::Tuning),
            (_, "/") => (*mode, *search) = (Mode::Searching, default()),
            (_, "q") => _ = commands.write_message(AppExit::Success),
            (_, "l") => labels.are_toggled ^= true,
            (_, "s") => saving.is_asked = true,
            (Key::Escape, _) if *mode != Mode::Closed => *mode = Mode::Closed,
            _ => {
                let Ok((mut layout, CurrentSpec(spec))) = shown.single_mut() else { continue };
                match direction(key) {
                    Some(step) if *mode == Mode::Tuning => tuning.press(step, spec, layout.entity, &mut commands),
                    Some(step) => camera.pan(-PAN_STEP * step.as_vec2()),
                    None if letter == "f" => camera.fit(layout.entity),
                    None => steer(key, &letter, &mut layout, &mut notice, &mut commands),
                }
            }
        }
    }
}

fn direction(key: &Key) -> Option<IVec2> {
    match key {
        Key::ArrowLeft => Some(IVec2::NEG_X),
        Key::ArrowRight => Some(IVec2::X),
        Key::ArrowUp => Some(IVec2::NEG_Y),
        Key::ArrowDown => Some(IVec2::Y),
        _ => None,
    }
}

fn steer(key: &Key, letter: &str, layout: &mut ShownItem, notice: &mut Notice, commands: &mut Commands) {
    let mut entity = commands.entity(layout.entity);
    match (key, letter) {
        (Key::Escape, _) => _ = entity.remove::<Highlight>(),
        (Key::Space, _) if layout.is_paused => _ = entity.remove::<Paused>(),
        (Key::Space, _) => _ = entity.insert(Paused::now()),
        (_, "r") => {
            entity.remove::<Paused>();
            layout.steering.reheat();
        }
        (_, "u") => _ = layout.steering.unpin_all(),
        (_, "t") => {
            layout.appearance.theme = if layout.appearance.theme == Theme::Dark { Theme::Light } else { Theme::Dark }
        }
        (Key::Character(typed), "c") => {
            let colorings = colorings(layout);
            let step = if typed == "C" { colorings.len() - 1 } else { 1 };
            let now = colorings.iter().position(|name| *name == layout.appearance.color).unwrap_or(0);
            let next = &colorings[(now + step) % colorings.len()];
            notice.tell(next.as_ref().map_or("the default colours".into(), |name| format!("colours by {name}")));
            let given = &layout.picture.0;
            layout.appearance.color_scale = if *next == given.color { given.color_scale } else { ColorScale::Auto };
            layout.appearance.color = next.clone();
        }
        _ => {}
    }
}

fn colorings(layout: &ShownItem) -> Vec<Option<String>> {
    let columns =
        layout.styling.resources.iter().flat_map(|resources| resources.positions.graph.columns()).map(|(name, _)| name);
    let columns = columns.filter(|name| !["x", "y", "z", "label"].contains(&name.to_lowercase().as_str()));
    let mut colorings = vec![None];
    for name in layout.picture.0.color.as_deref().into_iter().chain(columns).chain(MEASURES) {
        if !colorings.iter().any(|known: &Option<String>| known.as_deref() == Some(name)) {
            colorings.push(Some(name.to_owned()));
        }
    }
    colorings
}
