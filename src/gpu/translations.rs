//! Every kernel must translate for Metal and DirectX 12. Kernels are put together while jobs plan, so this runs some.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use parking_lot::Mutex;

use super::Kernel;
use crate::picture::Picture;
use crate::scene::{Registry, Scene};
use crate::{Engine, Graph};

/// Only Vulkan offers the tensor cores that the first two are for. The last is for drawing in a Bevy app.
const LEFT_OUT: [&str; 3] = ["blas/tensor_gemm.wgsl", "blas/split_halves.wgsl", "live"];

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
    let edge = Graph::directed(2, [(0, 1)]).unwrap();
    Picture::default().draw(&edge, &[0.0, 0.0, 1.0, 1.0]).unwrap().draw_edges_on(&mut engine).unwrap();
}

#[test]
#[ignore = "long"]
fn every_kernel_translates_for_metal_and_directx() {
    use_every_kernel();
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
