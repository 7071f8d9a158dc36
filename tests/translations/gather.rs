//! Every kernel must translate for Metal and DirectX 12. Kernels are put together while jobs plan, so this runs some.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use parking_lot::Mutex;

use super::Kernel;
use crate::picture::Picture;
use crate::scene::{Registry, Scene};
use crate::{Engine, Graph};

/// Only Vulkan offers the tensor cores that these are for.
const LEFT_OUT: [&str; 2] = ["ops/dense/tensor_gemm.wgsl", "ops/dense/split_halves.wgsl"];

/// The name and the source of each kernel that this process has asked for.
static KERNELS: Mutex<BTreeSet<(String, String)>> = Mutex::new(BTreeSet::new());

pub(super) fn note(kernel: &Kernel) {
    KERNELS.lock().insert((kernel.name.replace('/', "-"), kernel.source()));
}

fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn shader_files(path: PathBuf) -> Vec<PathBuf> {
    match path.read_dir() {
        _ if LEFT_OUT.iter().any(|name| path.ends_with(name)) => Vec::new(),
        Ok(entries) => entries.flat_map(|entry| shader_files(entry.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}

fn use_every_kernel() {
    let mut engine = Engine::new();
    let scene = Scene::load(project("tests/translations/every_kernel.ron"), &Registry::default()).unwrap();
    scene.run_on(&mut engine, |_| {}).unwrap();
    // A slow random walk takes a ranking through the solver and its multigrid.
    let steps = (1..1000).flat_map(|node| [(node - 1, node), (node, node - 1)]).chain([(0, 1), (999, 998)]);
    let walk = Graph::directed(1000, steps).unwrap();
    engine.run(&walk, crate::analytics::Eigenvector::default()).unwrap();
    engine.run(&walk, crate::analytics::PageRank::default().damping(0.999)).unwrap();
    let edge = Graph::directed(2, [(0, 1)]).unwrap();
    Picture::default().draw(&edge, &[0.0, 0.0, 1.0, 1.0]).unwrap().draw_edges_on(&mut engine).unwrap();
}

/// Layouts of several components with an anchor and an app's force go on through an edit.
fn edit_under_layouts() {
    use bevy_ecs::prelude::*;

    use crate::layout::{LayoutStage, OwnForce};
    use crate::prelude::*;
    use crate::schedule::{EngineSchedule, EngineSet, Planned, Step};

    fn add_idle_work(jobs: Query<(&Planned, &mut Step), With<OwnForce>>) {
        for (planned, mut step) in jobs {
            let scratch = planned.context().zeroed::<u32>(1).unwrap();
            step.append(&crate::ops::fill(planned.context(), &scratch, 0).unwrap());
        }
    }

    let mut engine = Engine::new();
    let as_a_force = add_idle_work.in_set(EngineSet::Record).after(LayoutStage::Near).before(LayoutStage::Speed);
    engine.app_mut().add_systems(EngineSchedule, as_a_force);
    let small = Graph::undirected(40, [(0, 1), (1, 2), (2, 3), (4, 5)]).unwrap();
    let small = engine.spawn(small.with_weights(vec![1.0, 2.0, 3.0, 2.0]).unwrap());
    // Only the views of a large graph are patched.
    let large = engine.spawn(Graph::undirected(70_000, (1..70_000).map(|node| (node - 1, node))).unwrap());
    let mut steering = Steering::default();
    steering.anchor(0, NodeAnchor::row(1.0).strength(1.0));
    let jobs = [
        engine.spawn((Balanced::default().iterations(2), OnGraph(small))),
        engine.spawn((ForceAtlas2::default().iterations(2), OnGraph(small), steering, OwnForce)),
        engine.spawn((Components::default(), OnGraph(large))),
    ];
    jobs.iter().for_each(|&job| _ = engine.wait(job).unwrap());
    for graph in [small, large] {
        engine.world_mut().get_mut::<GraphEdits>(graph).unwrap().add_node("new");
    }
    engine.world_mut().get_mut::<GraphEdits>(large).unwrap().add_edge("new", 0);
    jobs.iter().for_each(|&job| _ = engine.wait(job).unwrap());
}

fn draw_in_an_app() {
    use bevy::prelude::*;

    use crate::prelude::*;

    let windows = WindowPlugin { primary_window: None, ..default() };
    let plugins = DefaultPlugins.set(windows).disable::<bevy::winit::WinitPlugin>().disable::<bevy::log::LogPlugin>();
    let mut app = App::new();
    app.add_plugins((plugins, SpringfieldPlugin::default()));
    while app.plugins_state() == bevy::app::PluginsState::Adding {
        bevy::tasks::tick_global_task_pools_on_main_thread();
    }
    app.finish();
    app.cleanup();
    app.add_observer(|failed: On<Failed>| assert_eq!(failed.error.to_string(), ""));
    let world = app.world_mut();
    let image = Image::new_target_texture(64, 64, wgpu::TextureFormat::Rgba8UnormSrgb, None);
    let image = world.resource_mut::<Assets<Image>>().add(image);
    world.spawn((Camera2d, bevy::camera::RenderTarget::from(image)));
    let graph = world.spawn(Graph::directed(3, [(0, 1), (1, 2)]).unwrap().with_weights(vec![1.0, 3.0]).unwrap()).id();
    for dim in [2, 3] {
        let job = (ForceAtlas2::default().dim(dim).iterations(1), OnGraph(graph), Appearance::default());
        let layout = app.world_mut().spawn(job).id();
        while app.world().get::<FullyDrawn>(layout).is_none() {
            app.update();
        }
    }
    // Only from a large graph are the followed nodes picked out.
    let graph = app.world_mut().spawn(crate::graph::generate::communities(5_000, 1).unwrap()).id();
    let layout = app.world_mut().spawn((ForceAtlas2::default().iterations(1), OnGraph(graph))).id();
    let follower = app.world_mut().spawn(AtNode { layout, node: 0 }).id();
    while app.world().get::<Placed>(follower).is_none() {
        app.update();
    }
    KERNELS.lock().insert(("composite".into(), super::shader!("render/composite").into()));
}

#[test]
#[ignore = "long"]
fn every_kernel_translates_for_metal_and_directx() {
    use_every_kernel();
    edit_under_layouts();
    draw_in_an_app();
    let kernels = KERNELS.lock().clone();
    let mut unused = shader_files(project("shaders"));
    unused.retain(|file| {
        let text = std::fs::read_to_string(file).unwrap();
        !kernels.iter().any(|(_, source)| source.contains(&text))
    });
    assert!(unused.is_empty(), "add jobs to every_kernel.ron that use {unused:#?}");

    let folder = project("target/translations/kernels");
    std::fs::remove_dir_all(&folder).ok();
    std::fs::create_dir_all(&folder).unwrap();
    for (index, (name, source)) in kernels.iter().enumerate() {
        std::fs::write(folder.join(format!("{name}-{index}.wgsl")), source).unwrap();
    }
    let mut translate = Command::new(env!("CARGO"));
    translate.current_dir(project("tests/translations")).env("KERNELS", folder);
    translate.args(["test", "--quiet", "--locked", "--target-dir"]).arg(project("target/translations"));
    assert!(translate.status().unwrap().success());
}
