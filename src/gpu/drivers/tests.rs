//! Containers as people find them, each in a folder of its own.

use super::advice::on_unlisted_gpu;
use super::machine::Machine;
use super::variables::needed;

const GPU: &[&str] = &["/dev/nvidia3", "/dev/nvidiactl"];
const LOADERS: &[&str] = &["/lib/libvulkan.so.1", "/lib/libEGL.so.1", "/lib/libX11.so.6", "/lib/libXext.so.6"];
const DRIVER: &[&str] = &["/usr/lib64/libGLX_nvidia.so.0", "/usr/lib64/libEGL_nvidia.so.0"];
const MANIFESTS: &[&str] = &["/etc/vulkan/icd.d/nvidia_icd.json", "/usr/share/glvnd/egl_vendor.d/10_nvidia.json"];
const MOUNTED: &[&str] = &[
    "/usr/local/nvidia/lib64/libGLX_nvidia.so.0",
    "/usr/local/nvidia/share/vulkan/icd.d/nvidia_icd.json",
    "/usr/local/nvidia/share/glvnd/egl_vendor.d/10_nvidia.json",
];

struct Container {
    machine: Machine,
    _folder: tempfile::TempDir,
}

impl Container {
    /// It has a home, a runtime folder and lavapipe's manifest.
    fn with(files: &[&[&str]]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let machine = Machine { root: folder.path().display().to_string(), variables: Default::default() };
        let container = Self { machine, _folder: folder }.set("HOME", "/home").set("XDG_RUNTIME_DIR", "/usr");
        container.write("/usr/share/vulkan/icd.d/lvp.json", "libvulkan_lvp.so");
        files.concat().iter().for_each(|file| container.write(file, "libGLX_nvidia.so.0"));
        container
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.machine.path(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    fn set(mut self, name: &str, value: &str) -> Self {
        self.machine.variables.insert(name.into(), value.into());
        self
    }

    fn variables(&self) -> Vec<String> {
        needed(&self.machine).iter().map(|(name, value)| format!("{name}={value}")).collect()
    }

    fn mended(self) -> Self {
        needed(&self.machine).iter().fold(self, |container, (name, value)| container.set(name, value))
    }

    /// The advice has one sentence for each of `causes`, and no other.
    #[track_caller]
    fn is_told(&self, causes: &[&str]) {
        let advice = on_unlisted_gpu(&self.machine).unwrap();
        let sentences: Vec<_> = advice.split(". ").skip(1).collect();
        assert_eq!(sentences.len(), causes.len(), "{advice}");
        assert!(sentences.iter().zip(causes).all(|(sentence, cause)| sentence.contains(cause)), "{advice}");
    }
}

#[test]
fn a_machine_without_a_gpu_is_left_alone() {
    let container = Container::with(&[&["/dev/nvidiactl", "/dev/nvidia-uvm", "/dev/dri/renderD128"], DRIVER]);
    assert_eq!((on_unlisted_gpu(&container.machine), container.variables()), (None, vec![]));
}

#[test]
fn missing_manifests_are_written_to_the_cache_and_hide_no_other_driver() {
    let container = Container::with(&[GPU, LOADERS, DRIVER]).set("XDG_DATA_DIRS", "/opt:/usr/share");
    container.is_told(&["> /etc/vulkan/icd.d/nvidia_icd.json`", "> /etc/glvnd/egl_vendor.d/10_nvidia.json`"]);
    let variables = container.variables();
    assert_eq!(variables[0], "XDG_DATA_DIRS=/opt:/usr/share:/home/.cache/springfield");
    assert!(variables[1].ends_with(":/usr/share/glvnd/egl_vendor.d:/home/.cache/springfield/glvnd/egl_vendor.d"));
    let written = container.machine.text("/home/.cache/springfield/glvnd/egl_vendor.d/10_nvidia.json");
    let manifest: serde_json::Value = serde_json::from_str(&written).unwrap();
    assert_eq!(manifest["ICD"]["library_path"], "libEGL_nvidia.so.0");

    let mended = container.mended();
    assert_eq!(mended.variables(), [""; 0]);
    mended.is_told(&["VK_LOADER_DEBUG"]);
}

#[test]
fn without_a_cache_the_advice_remains() {
    let container = Container::with(&[GPU, LOADERS, DRIVER]).set("HOME", "/dev/nvidiactl");
    container.mended().is_told(&["no Vulkan manifest", "no EGL manifest"]);
}

#[test]
fn a_mounted_driver_has_its_own_manifests() {
    let container = Container::with(&[GPU, LOADERS, MOUNTED]);
    container.is_told(&[
        "export LD_LIBRARY_PATH=/usr/local/nvidia/lib64",
        "export XDG_DATA_DIRS='/usr/local/share:/usr/share:/usr/local/nvidia/share'",
        ":/usr/local/nvidia/share/glvnd/egl_vendor.d'",
    ]);
    let mended = container.set("LD_LIBRARY_PATH", "/cuda:/usr/local/nvidia/lib64").mended();
    mended.is_told(&["does not start"]);
    assert!(!mended.machine.path("/home").exists());
}

#[test]
fn missing_libraries_are_told_apart() {
    let with_loaders = |loaders| Container::with(&[GPU, loaders, DRIVER, MANIFESTS]);
    with_loaders(&LOADERS[1..]).is_told(&["`apt install libvulkan1`"]);
    with_loaders(&[LOADERS[0], LOADERS[2], LOADERS[3]]).is_told(&["`apt install libegl1`"]);

    let for_cuda_only = Container::with(&[GPU]);
    for_cuda_only.is_told(&["libvulkan1 libegl1 libx11-6 libxext6", "NVIDIA_DRIVER_CAPABILITIES=all"]);
    assert_eq!(for_cuda_only.variables(), [""; 0]);

    let cached = Container::with(&[GPU, LOADERS, MANIFESTS, &["/opt/libGLX_nvidia.so.0"]]);
    cached.write("/etc/ld.so.cache", "glibc\0libGLX_nvidia.so.0\0/opt/libGLX_nvidia.so.0\0");
    cached.is_told(&["does not start"]);
}

#[test]
fn the_users_choice_of_drivers_is_kept_and_named() {
    let container = || Container::with(&[GPU, LOADERS, DRIVER, MANIFESTS]);
    for name in ["VK_DRIVER_FILES", "VK_ICD_FILENAMES", "__EGL_VENDOR_LIBRARY_FILENAMES"] {
        let narrowed = container().set(name, "/usr/share/vulkan/icd.d/lvp.json");
        narrowed.is_told(&[&format!("{name} hides")]);
        assert_eq!(narrowed.variables(), [""; 0]);
        container().set(name, MANIFESTS[0]).is_told(&["does not start"]);
    }
    container().set("WGPU_BACKEND", "gl").is_told(&["WGPU_BACKEND"]);

    let added = Container::with(&[GPU, DRIVER, &MANIFESTS[1..], &["/opt/own.json"]]);
    assert_eq!(added.set("VK_ADD_DRIVER_FILES", "/opt/own.json").variables(), [""; 0]);
}

#[test]
fn a_gpu_of_another_maker() {
    let container = Container::with(&[&["/dev/dri/card0", "/dev/dri/renderD129"], LOADERS]);
    container.write("/sys/class/drm/renderD129/device/vendor", "0x1002\n");
    assert!(on_unlisted_gpu(&container.machine).unwrap().contains("an AMD GPU (/dev/dri/renderD129)"));
    container.is_told(&["mesa-vulkan-drivers"]);
    container.set("VK_DRIVER_FILES", "/usr/share/vulkan/icd.d/lvp.json").is_told(&["VK_DRIVER_FILES hides"]);
}

#[test]
fn a_gpu_behind_wsl() {
    Container::with(&[&["/dev/dxg"], LOADERS]).is_told(&["on Windows itself"]);
}

#[test]
fn mesa_is_never_given_a_runtime_folder_that_it_cannot_write() {
    let with_folder = |folder| Container::with(&[]).set("XDG_RUNTIME_DIR", folder);
    assert_eq!(with_folder("").variables(), ["NODEVICE_SELECT=1"]);
    assert_eq!(with_folder("/run/user/1000").variables(), ["XDG_RUNTIME_DIR=", "NODEVICE_SELECT=1"]);
    assert_eq!(with_folder("").set("DRI_PRIME", "1").variables(), [""; 0]);
}
