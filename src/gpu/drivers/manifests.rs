//! The files that lead the loaders of Vulkan and of EGL to NVIDIA's driver. Without a display, its Vulkan starts
//! through EGL, and so needs both.

use super::machine::Machine;

/// Some clusters mount the driver here, where neither the loaders nor the dynamic linker look.
pub(super) const MOUNT: &str = "/usr/local/nvidia";

pub(super) struct Manifest {
    pub interface: &'static str,
    pub library: &'static str,
    /// Variables that list the only manifests to read. The first that is set counts.
    overrides: &'static [&'static str],
    /// The variable that lists folders to search, with its default, and the path from each to its manifests.
    search: (&'static str, &'static str, &'static str),
    /// The other folders that are searched in that way.
    other_folders: fn(&Machine) -> Vec<String>,
    /// Its usual place below a folder such as `/usr/share`.
    folder: &'static str,
    file: &'static str,
    /// What it says of the driver besides the library.
    details: &'static str,
}

pub(super) const VULKAN: Manifest = Manifest {
    interface: "Vulkan",
    library: "libGLX_nvidia.so.0",
    overrides: &["VK_DRIVER_FILES", "VK_ICD_FILENAMES"],
    // Unlike VK_ADD_DRIVER_FILES, this is known to the loader of Ubuntu 22.04, which many images have.
    search: ("XDG_DATA_DIRS", "/usr/local/share:/usr/share", "/vulkan/icd.d"),
    other_folders: |machine| {
        let user = [("XDG_CONFIG_HOME", ".config"), ("XDG_DATA_HOME", ".local/share")];
        let system = machine.variable("XDG_CONFIG_DIRS").unwrap_or("/etc/xdg").split(':').chain(["/etc"]);
        let user = user.into_iter().filter_map(|(name, default)| machine.user_folder(name, default));
        let added = machine.variable("VK_ADD_DRIVER_FILES").into_iter().flat_map(|list| list.split(':'));
        let folders = user.chain(system.map(String::from)).map(|folder| format!("{folder}/vulkan/icd.d"));
        folders.chain(added.map(String::from)).collect()
    },
    folder: "/vulkan/icd.d",
    file: "nvidia_icd.json",
    details: r#","api_version":"1.3.0""#,
};

pub(super) const EGL: Manifest = Manifest {
    interface: "EGL",
    library: "libEGL_nvidia.so.0",
    overrides: &["__EGL_VENDOR_LIBRARY_FILENAMES"],
    search: ("__EGL_VENDOR_LIBRARY_DIRS", "/etc/glvnd/egl_vendor.d:/usr/share/glvnd/egl_vendor.d", ""),
    other_folders: |_| Vec::new(),
    folder: "/glvnd/egl_vendor.d",
    file: "10_nvidia.json",
    details: "",
};

/// Whether a loader comes to NVIDIA's manifest.
#[derive(PartialEq)]
pub(super) enum Lookup {
    Found,
    /// This variable names other drivers only.
    HiddenBy(&'static str),
    Missing,
}

impl Manifest {
    pub(super) fn look_up(&self, machine: &Machine) -> Lookup {
        let leads_there = |path: &str| names_nvidia(machine, path);
        if let Some((name, list)) = self.overrides.iter().find_map(|&name| Some((name, machine.variable(name)?))) {
            return if list.split(':').any(leads_there) { Lookup::Found } else { Lookup::HiddenBy(name) };
        }
        let searched = self.searched(machine).split(':').map(|folder| format!("{folder}{}", self.search.2));
        let is_found = searched.chain((self.other_folders)(machine)).any(|path| leads_there(&path));
        if is_found { Lookup::Found } else { Lookup::Missing }
    }

    /// The variable that adds the manifest which came with a mounted driver, if there is one.
    pub(super) fn mounted(&self, machine: &Machine) -> Option<(&'static str, String)> {
        let share = format!("{MOUNT}/share");
        names_nvidia(machine, &format!("{share}{}", self.folder)).then(|| self.adding(machine, &share))
    }

    /// The variable that has the loader search below `share` too, and hides no other driver.
    pub(super) fn adding(&self, machine: &Machine, share: &str) -> (&'static str, String) {
        let (name, _, rest) = self.search;
        (name, format!("{}:{share}{}", self.searched(machine), self.folder.trim_end_matches(rest)))
    }

    /// Its folder and its path, below `share`.
    pub(super) fn place(&self, share: &str) -> (String, String) {
        (format!("{share}{}", self.folder), format!("{share}{}/{}", self.folder, self.file))
    }

    pub(super) fn text(&self) -> String {
        format!(r#"{{"file_format_version":"1.0.0","ICD":{{"library_path":"{}"{}}}}}"#, self.library, self.details)
    }

    fn searched<'a>(&self, machine: &'a Machine) -> &'a str {
        machine.variable(self.search.0).unwrap_or(self.search.1)
    }
}

/// Whether `path` is a manifest of NVIDIA's driver, or a folder that holds one.
fn names_nvidia(machine: &Machine, path: &str) -> bool {
    let inside = machine.names_in(path).into_iter().map(|name| format!("{path}/{name}"));
    let mut manifests = inside.chain([path.to_owned()]).filter(|file| file.ends_with(".json"));
    manifests.any(|file| machine.text(&file).contains("_nvidia.so"))
}
