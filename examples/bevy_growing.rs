//! A graph that grows while it is laid out: `cargo run --release --example bevy_growing --features render`
//!
//! Replacing the `Graph` component is all it takes. The layout keeps its positions, and new nodes start beside their
//! neighbours. The node under the cursor lights up.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::common_conditions::on_timer;
use springfield::prelude::*;

const MOST_NODES: usize = 3_000;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, SpringfieldPlugin::default()))
        .insert_resource(ClearColor(Appearance::default().background()))
        .add_systems(Startup, setup)
        .add_systems(Update, (grow.run_if(on_timer(Duration::from_millis(400))), light_up))
        .run()
}

fn setup(mut commands: Commands) -> Result {
    let graph = commands.spawn(Graph::undirected(3, [(0, 1), (1, 2), (2, 0)])?).id();
    let layout = commands.spawn((ForceAtlas2::default(), OnGraph(graph), Appearance::default())).id();
    commands.spawn((Camera2d, KeepInView(layout), Picking::Cursor));
    Ok(())
}

/// Each newcomer joins one end of an edge, so well-connected nodes gain the most.
fn grow(mut graph: Single<&mut Graph>, layout: Single<&Status, With<Appearance>>) -> Result {
    let count = graph.node_count();
    if count >= MOST_NODES || matches!(*layout, Status::Waiting) {
        return Ok(());
    }
    let mut edges: Vec<_> = graph.edges().iter().map(|&[source, target]| (source, target)).collect();
    let grown = count + 2 + count / 20;
    for newcomer in count as u32..grown as u32 {
        let lot = newcomer.wrapping_mul(2_654_435_761) as usize >> 8;
        let (source, target) = edges[lot / 2 % edges.len()];
        edges.push((newcomer, [source, target][lot % 2]));
    }
    **graph = Graph::undirected(grown, edges)?;
    Ok(())
}

fn light_up(layout: Single<(Entity, Option<&Picked>), With<Appearance>>, mut commands: Commands) {
    let mut entity = commands.entity(layout.0);
    match layout.1 {
        Some(picked) => entity.insert(Highlight(picked.node)),
        None => entity.remove::<Highlight>(),
    };
}
