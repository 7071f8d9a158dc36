//! The files and the environment in which drivers are looked for.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::PathBuf;

/// Where libraries are found without the dynamic linker's cache.
const LIBRARY_FOLDERS: &str = "/lib:/usr/lib:/lib64:/usr/lib64:/usr/lib/x86_64-linux-gnu:/usr/lib/aarch64-linux-gnu";

pub(super) struct Machine {
    /// What comes before every path.
    pub root: String,
    pub variables: HashMap<String, String>,
}

impl Machine {
    pub(super) fn real() -> Self {
        let as_text = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
        let variables = std::env::vars_os().map(|(name, value)| (as_text(name), as_text(value))).collect();
        Self { root: String::new(), variables }
    }

    /// An empty one counts as unset.
    pub(super) fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    /// The folder in one of the XDG variables, or else `default` in the home folder.
    pub(super) fn user_folder(&self, name: &str, default: &str) -> Option<String> {
        self.variable(name).map(String::from).or_else(|| Some(format!("{}/{default}", self.variable("HOME")?)))
    }

    pub(super) fn path(&self, path: &str) -> PathBuf {
        format!("{}{path}", self.root).into()
    }

    /// What `folder` holds, sorted.
    pub(super) fn names_in(&self, folder: &str) -> Vec<String> {
        let entries = self.path(folder).read_dir().into_iter().flatten().flatten();
        let mut names: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.sort();
        names
    }

    /// The text of a file, or none if it cannot be read.
    pub(super) fn text(&self, path: &str) -> String {
        String::from_utf8_lossy(&std::fs::read(self.path(path)).unwrap_or_default()).into_owned()
    }

    pub(super) fn is_forbidden(&self, device: &str) -> bool {
        let opened = std::fs::File::options().read(true).write(true).open(self.path(device));
        opened.is_err_and(|error| error.kind() == ErrorKind::PermissionDenied)
    }

    /// Whether the dynamic linker finds `name`. Loading it to see would run its code.
    pub(super) fn has_library(&self, name: &str) -> bool {
        let folders = self.variable("LD_LIBRARY_PATH").unwrap_or_default().split(':').chain(LIBRARY_FOLDERS.split(':'));
        let (ending, exists) = (format!("/{name}"), |path: &str| self.path(path).exists());
        folders.map(|folder| format!("{folder}{ending}")).any(|path| exists(&path))
            || self.text("/etc/ld.so.cache").split('\0').any(|path| path.ends_with(&ending) && exists(path))
    }

    /// The device file of the first GPU that NVIDIA's kernel driver offers here.
    pub(super) fn nvidia_gpu(&self) -> Option<String> {
        let is_gpu = |name: &String| name.strip_prefix("nvidia").is_some_and(|number| number.parse::<u32>().is_ok());
        self.names_in("/dev").into_iter().find(is_gpu).map(|name| format!("/dev/{name}"))
    }
}
