//! Sends the page a layout's positions while it runs.

use std::time::Duration;

use bevy_app::{App, Last};
use bevy_ecs::prelude::*;
use bevy_platform::time::Instant;
use js_sys::{Float32Array, Function, Uint32Array};
use springfield::Graph;
use springfield::entities::LivePositions;
use springfield::schedule::OnGraph;
use wasm_bindgen::JsValue;

/// The time between two previews: this much, and more for each node.
const INTERVAL: Duration = Duration::from_millis(40);
const INTERVAL_PER_NODE: Duration = Duration::from_nanos(200);
/// The page must draw them in a frame, while the layout has the GPU.
const MOST_EDGES: usize = 100_000;

/// Takes x and y of each node and, with a layout's first positions, the ends of a sample of the edges.
pub(crate) struct Receiver(pub Function);

/// When the page was last sent this layout's positions.
#[derive(Component, Default)]
struct Sent(Option<Instant>);

pub(crate) fn plugin(app: &mut App) {
    // Only a layout fills them in.
    app.add_observer(|job: On<Add, OnGraph>, mut commands: Commands| {
        commands.entity(job.entity).try_insert((LivePositions::default(), Sent::default()));
    });
    app.add_systems(Last, send_positions);
}

fn send_positions(layouts: Query<(&LivePositions, &mut Sent), Changed<LivePositions>>, receiver: NonSend<Receiver>) {
    for (positions, mut sent) in layouts {
        let Some(graph) = positions.graph() else { continue };
        if sent.0.is_some_and(|sent| sent.elapsed() < INTERVAL + INTERVAL_PER_NODE * graph.node_count() as u32) {
            continue;
        }
        let points: Vec<_> = positions.points().flat_map(|point| [point.x, point.y]).collect();
        let ends = if sent.0.replace(Instant::now()).is_none() { sample_edges(graph).into() } else { JsValue::NULL };
        receiver.0.call2(&JsValue::NULL, &Float32Array::from(&points[..]), &ends).ok();
    }
}

fn sample_edges(graph: &Graph) -> Uint32Array {
    let stride = graph.edge_count().div_ceil(MOST_EDGES).max(1);
    Uint32Array::from(&graph.edges().iter().step_by(stride).flatten().copied().collect::<Vec<_>>()[..])
}
