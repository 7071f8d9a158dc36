//! The program on the driver of `faulty_vulkan.c`.

use std::process::Command;

use springfield::gpu::Gpu;

use crate::support::{Folder, ends_with, project};

pub struct Driver {
    /// It comes first on the library path.
    pub folder: Folder,
    real_loader: String,
}

impl Driver {
    pub fn new() -> Self {
        let driver = Self { folder: Folder::new(), real_loader: loaded(&["/libvulkan.so"]) };
        driver.compile("faulty_vulkan.c", "libvulkan.so.1");
        driver
    }

    pub fn compile(&self, source: &str, library: &str) {
        let mut compile = Command::new("cc");
        compile.args(["-shared", "-fPIC", "-o"]).arg(self.folder.path(library));
        ends_with(0, compile.arg(project("tests/cli").join(source)).arg("-ldl"));
    }

    /// The program in `folder`, with `faults` in its environment.
    pub fn command(&self, folder: &Folder, line: &str, faults: &[(&str, &str)]) -> Command {
        let others = std::env::var("LD_LIBRARY_PATH").unwrap_or_default();
        let mut command = folder.command(line);
        command.env("LD_LIBRARY_PATH", format!("{}:{others}", self.folder.path("").display()));
        command.env("REAL_LOADER", &self.real_loader).envs(faults.iter().copied());
        command
    }
}

/// The path of a library that opening a device loads, by the first of `names` that is in one.
pub fn loaded(names: &[&str]) -> String {
    let _open = Gpu::open().unwrap();
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
    names.iter().find_map(|name| maps.split_whitespace().find(|word| word.contains(name))).unwrap().to_owned()
}
