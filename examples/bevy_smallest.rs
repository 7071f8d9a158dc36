//! One plugin, a graph, a layout and a camera: `cargo run --release --example bevy_smallest --features render`

use bevy::prelude::*;
use springfield::graph::generate;
use springfield::prelude::*;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, SpringfieldPlugin::default()))
        .insert_resource(ClearColor(Appearance::default().background()))
        .add_systems(Startup, setup)
        .run()
}

fn setup(mut commands: Commands) -> Result {
    let graph = commands.spawn(generate::communities(5_000, 1)?).id();
    let layout = commands
        .spawn((ForceAtlas2::default(), OnGraph(graph), Appearance::default().color("communities")))
        .observe(|finished: On<Finished>| info!("the layout has {}", finished.stop))
        .id();
    commands.spawn((Camera2d, KeepInView(layout)));
    Ok(())
}
