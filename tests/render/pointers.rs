//! Custom pointers, and graphs to point at.

use bevy::asset::uuid::Uuid;
use bevy::camera::RenderTarget;
use bevy::picking::pointer::{Location, PointerAction, PointerId, PointerInput, PointerLocation};
use bevy::prelude::*;
use springfield::prelude::*;

use crate::support::*;

pub const PRESS: PointerAction = PointerAction::Press(PointerButton::Primary);
pub const RELEASE: PointerAction = PointerAction::Release(PointerButton::Primary);

/// A pointer on the target of the stage's camera.
pub struct Finger {
    pub id: PointerId,
    pub entity: Entity,
    location: Location,
}

impl Finger {
    /// It is there from the next frame on, as a touch is.
    pub fn new(stage: &mut Stage, number: u128, position: Vec2) -> Self {
        let target = stage.get::<RenderTarget>(stage.camera).normalize(None).unwrap();
        let (id, location) = (PointerId::Custom(Uuid::from_u128(number)), Location { target, position });
        Self { id, entity: stage.spawn((id, PointerLocation::new(location.clone()))), location }
    }

    /// Acts, and runs a frame.
    pub fn act(&self, stage: &mut Stage, action: PointerAction) {
        stage.app.world_mut().write_message(PointerInput::new(self.id, self.location.clone(), action));
        stage.app.update();
    }

    pub fn go(&mut self, stage: &mut Stage, to: Vec2) {
        let delta = to - std::mem::replace(&mut self.location.position, to);
        self.act(stage, PointerAction::Move { delta });
    }
}

impl Stage {
    /// Runs until the layout is drawn, and until its discs have been read back. On a busy device they are asked for
    /// only after the first screenshot.
    pub fn ready(&mut self, layout: Entity) {
        self.finished_picture(layout);
        self.screenshot();
    }

    /// A paused layout of entity nodes at `POINTS`, with the colours of the painted path.
    pub fn hold_entities(&mut self, appearance: Appearance) -> (Entity, [Entity; 4]) {
        let graph = self.spawn(Graph::undirected(0, []).unwrap());
        let nodes = COLORS.map(|[red, green, blue]| {
            self.spawn((NodeOf(graph), NodeStyle::default().color(Color::srgb_u8(red, green, blue))))
        });
        self.spawn(edge(nodes[0], nodes[1]));
        self.spawn(edge(nodes[1], nodes[2]));
        self.until(|stage| stage.get::<Graph>(graph).edge_count() == 2);
        let mut start = [[0.0; 2]; 4];
        for (node, point) in nodes.iter().zip(POINTS) {
            start[self.get::<Graph>(graph).node_of(*node).unwrap() as usize] = point;
        }
        let start = self.spawn(Array::matrix(start.as_flattened().to_vec(), 2).unwrap());
        let job = (ForceAtlas2::default(), Inputs::default().with("start", start), Paused::now());
        let layout = self.spawn((job, OnGraph(graph), appearance));
        self.until(|stage| nodes.iter().all(|&node| stage.entity(node).contains::<Placed>()));
        self.entity(layout).remove::<Inputs>();
        self.ready(layout);
        (layout, nodes)
    }

    /// A paused layout of `count` nodes without edges: the first at `POINTS`, and the others in a row at the top.
    pub fn hold_crowd(&mut self, count: usize, appearance: Appearance) -> Entity {
        let row = (4..count).map(|node| [300.0 * node as f32 / count as f32 - 150.0, 115.0]);
        let positions: Vec<_> = POINTS.into_iter().chain(row).flatten().collect();
        self.hold(Graph::undirected(count, []).unwrap(), &positions, appearance)
    }

    pub fn edits(&mut self, layout: Entity) -> Mut<'_, GraphEdits> {
        let graph = self.get::<OnGraph>(layout).0;
        self.app.world_mut().get_mut(graph).unwrap()
    }

    pub fn graph_of(&self, layout: Entity) -> &Graph {
        self.get(self.get::<OnGraph>(layout).0)
    }

    pub fn use_camera(&mut self, camera: impl Bundle) {
        self.app.world_mut().despawn(self.camera);
        self.camera = self.spawn(camera);
        self.resize(SIZE);
    }
}
