//! A live map of services: `cargo run --release --example bevy_live_map --features render`
//!
//! Services come and go, and now and then one fails. Drag one to move it, and click a red one to restart it.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use bevy::prelude::*;
use bevy::time::common_conditions::on_timer;
use springfield::prelude::*;

const SERVICES: usize = 300;
const TEAMS: [&str; 6] = ["auth", "billing", "search", "mail", "media", "orders"];

#[derive(Component)]
struct Team(&'static str);

fn main() -> AppExit {
    let every = |millis| on_timer(Duration::from_millis(millis));
    App::new()
        .add_plugins((DefaultPlugins, SpringfieldPlugin::default()))
        .add_systems(Startup, setup)
        .add_systems(Update, (retire.run_if(every(300)), deploy, fail.run_if(every(5000))).chain())
        .run()
}

fn setup(mut commands: Commands) {
    let graph = commands.spawn(Graph::empty_directed()).id();
    let appearance = Appearance::default().color("communities").size("pagerank").labels(24).legend(true);
    commands.insert_resource(ClearColor(appearance.background()));
    let layout = commands.spawn((ForceAtlas2::default(), OnGraph(graph), appearance)).id();
    commands.spawn((Camera2d, KeepInView(layout)));
}

/// A new service calls three of its team, and one in five also calls a service of any team.
fn deploy(graph: Single<Entity, With<Graph>>, services: Query<(Entity, &Team)>, mut commands: Commands) {
    let mut all: Vec<_> = services.iter().map(|(service, team)| (service, team.0)).collect();
    while all.len() < SERVICES {
        let team = TEAMS[random(TEAMS.len())];
        let name = Name::new(format!("{team}-{}", random(1000)));
        let service = commands.spawn((NodeOf(*graph), name, Team(team))).observe(restart).id();
        let own = (0..3).filter_map(|_| any(all.iter().filter(|other| other.1 == team)));
        for &(other, _) in own.chain(any(all.iter()).filter(|_| random(5) == 0)) {
            commands.spawn(edge(service, other));
        }
        all.push((service, team));
    }
}

/// A node's edges go with it.
fn retire(services: Query<Entity, With<Team>>, mut commands: Commands) {
    if let Some(service) = any(services.iter()) {
        commands.entity(service).despawn();
    }
}

fn fail(services: Query<Entity, With<Team>>, failed: Query<(), With<NodeStyle>>, mut commands: Commands) {
    if let Some(service) = any(services.iter()).filter(|_| failed.count() < 3) {
        commands.entity(service).insert(NodeStyle::default().color(Color::srgb(1.0, 0.1, 0.1)).size(2.5));
    }
}

fn restart(click: On<Pointer<Click>>, names: Query<&Name>, mut commands: Commands) -> Result {
    info!("restarting {}", names.get(click.entity)?);
    commands.entity(click.entity).remove::<NodeStyle>();
    Ok(())
}

fn random(below: usize) -> usize {
    RandomState::new().hash_one(0) as usize % below
}

fn any<T>(items: impl Iterator<Item = T>) -> Option<T> {
    items.min_by_key(|_| random(usize::MAX))
}
