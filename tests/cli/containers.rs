//! The program in a container: with no runtime folder, and with an NVIDIA GPU that Vulkan is not told of.

use std::process::Command;

use crate::faulty::{Driver, loaded};
use crate::support::{Folder, assert_says, ends_with, json};

/// The program, with a device file of NVIDIA's and a cache of its own in the driver's folder.
fn beside_a_gpu(driver: &Driver, folder: &Folder, line: &str) -> Command {
    driver.compile("fake_container.c", "container.so");
    driver.folder.write("nvidia0", "");
    let mut command = driver.command(folder, line, &[]);
    command.env("LD_PRELOAD", driver.folder.path("container.so")).env("DEVICE_FOLDER", driver.folder.path(""));
    command.env("XDG_CACHE_HOME", driver.folder.path("cache"));
    command
}

#[test]
fn it_runs_quietly_without_a_runtime_folder() {
    let folder = Folder::new();
    let command = || folder.command("analyze edges.csv pagerank --directed --quiet");
    for command in [command().env_remove("XDG_RUNTIME_DIR"), command().env("XDG_RUNTIME_DIR", folder.path("gone"))] {
        let said = ends_with(0, command).err;
        assert!(said.lines().all(|line| line.starts_with("note: running on")), "{said}");
    }
}

#[test]
fn a_software_driver_is_never_used_without_a_word_on_the_gpu() {
    let (driver, folder) = (Driver::new(), Folder::new());
    let said = |line| ends_with(0, beside_a_gpu(&driver, &folder, line).env("SOFTWARE", "1")).err;
    let warning = said("analyze edges.csv pagerank --quiet --report report.json");
    let advice = json(&folder.read("report.json"))["unusable_gpu"].as_str().unwrap().to_owned();
    assert_says(&advice, &["an NVIDIA GPU (/dev/nvidia0)"]);
    assert_says(&warning, &["a software driver", &format!("warning: {advice}")]);
    assert_eq!(said("devices"), format!("warning: {advice}\n"));

    // Nothing is said once there is an adapter for it.
    assert_eq!(ends_with(0, beside_a_gpu(&driver, &folder, "devices").env("HEAP_BYTES", "1")).err, "");
}

#[test]
fn a_driver_without_a_manifest_is_found() {
    let (driver, folder) = (Driver::new(), Folder::new());
    // Whichever driver the tests run on plays NVIDIA's.
    let real = loaded(&["/libGLX_nvidia.so", "/libvk_swiftshader.so", "/libvulkan_lvp.so"]);
    std::os::unix::fs::symlink(real, driver.folder.path("libGLX_nvidia.so.0")).unwrap();
    let mut command = beside_a_gpu(&driver, &folder, "analyze edges.csv pagerank");
    command.env("MANIFESTS_IN", driver.folder.path("")).env_remove("VK_DRIVER_FILES").env_remove("VK_ICD_FILENAMES");
    assert_says(&ends_with(0, &mut command).out, &["id,pagerank"]);

    // With nowhere to write a manifest, it says how to.
    let said = ends_with(1, command.env("XDG_CACHE_HOME", folder.path("edges.csv"))).err;
    assert_says(&said, &["no GPU adapter was found", "an NVIDIA GPU", "Vulkan manifest", "mesa-vulkan-drivers"]);
}
