//! Why Vulkan lists no adapter for a GPU that has a device file.

use super::machine::Machine;
use super::manifests::{EGL, Lookup, MOUNT, Manifest, VULKAN};

const LOADER: (&str, &str) = ("libvulkan.so.1", "libvulkan1");
/// What NVIDIA's driver loads, and the Debian package of each.
const NVIDIA_NEEDS: [(&str, &str); 4] =
    [LOADER, ("libEGL.so.1", "libegl1"), ("libX11.so.6", "libx11-6"), ("libXext.so.6", "libxext6")];
/// PCI's numbers for the makers that Mesa has drivers for.
const MESA_VENDORS: [(&str, &str); 2] = [("0x1002", "AMD"), ("0x8086", "Intel")];
const BEHIND_WSL: &str = "this machine has a GPU behind WSL (/dev/dxg), for which Vulkan has no driver here. Run \
    springfield on Windows itself";

/// It names every cause at once, so that one round of mending is enough.
pub(super) fn on_unlisted_gpu(machine: &Machine) -> Option<String> {
    let (vendor, device, mut causes) = match machine.nvidia_gpu() {
        Some(device) => ("NVIDIA", device, nvidia_causes(machine)),
        None if machine.path("/dev/dxg").exists() => return Some(BEHIND_WSL.into()),
        None => mesa_gpu(machine).map(|(vendor, device)| (vendor, device, mesa_causes(machine)))?,
    };
    if machine.is_forbidden(&device) {
        causes.push(format!("This user may not open {device}: join the group that owns it, which `ls -l` shows"));
    }
    let backends = machine.variable("WGPU_BACKEND").map(wgpu::Backends::from_comma_list);
    if backends.is_some_and(|backends| !backends.contains(wgpu::Backends::VULKAN)) {
        causes.push("WGPU_BACKEND leaves Vulkan out: unset it".into());
    }
    if causes.is_empty() {
        causes.push(match vendor {
            "NVIDIA" => "Its driver does not start: check that `nvidia-smi` works, and run this again with \
                         VK_LOADER_DEBUG=error,warn to see why"
                .into(),
            _ => {
                "Its driver is missing or too old for it (Debian and Ubuntu: `apt install mesa-vulkan-drivers`)".into()
            }
        });
    }
    Some(format!("this machine has an {vendor} GPU ({device}) that cannot be used yet. {}", causes.join(". ")))
}

fn nvidia_causes(machine: &Machine) -> Vec<String> {
    let mut causes = Vec::from_iter(missing_libraries(machine, &NVIDIA_NEEDS));
    if !machine.has_library(VULKAN.library) {
        let folders = ["lib64", "lib"].map(|name| format!("{MOUNT}/{name}"));
        let holds_it = |folder: &&String| machine.path(folder).join(VULKAN.library).exists();
        let Some(folder) = folders.iter().find(holds_it) else {
            // The manifests come with the library.
            causes.push(format!(
                "The driver's graphics part ({}) is missing: start the container with \
                 `-e NVIDIA_DRIVER_CAPABILITIES=all`, and install that part on the host if it has none (Ubuntu: \
                 libnvidia-gl-VERSION, Debian: nvidia-vulkan-icd)",
                VULKAN.library
            ));
            return causes;
        };
        causes.push(format!(
            "The driver is not on the library path: run \
             `export LD_LIBRARY_PATH={folder}${{LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}}`"
        ));
    }
    causes.extend([VULKAN, EGL].iter().filter_map(|manifest| unread_manifest(machine, manifest)));
    causes
}

fn unread_manifest(machine: &Machine, manifest: &Manifest) -> Option<String> {
    let interface = manifest.interface;
    Some(match (manifest.look_up(machine), manifest.mounted(machine)) {
        (Lookup::Found, _) => return None,
        (Lookup::HiddenBy(variable), _) => hidden_by(variable),
        (Lookup::Missing, Some((name, value))) => {
            format!("The driver's {interface} manifest is not where it is looked for: run `export {name}='{value}'`")
        }
        (Lookup::Missing, None) => {
            let ((folder, path), text) = (manifest.place("/etc"), manifest.text());
            format!(
                "The driver has no {interface} manifest: as root, run `mkdir -p {folder} && echo '{text}' > {path}`"
            )
        }
    })
}

/// The maker and the device file of the first GPU that one of Mesa's drivers could run.
fn mesa_gpu(machine: &Machine) -> Option<(&'static str, String)> {
    machine.names_in("/dev/dri").into_iter().filter(|name| name.starts_with("renderD")).find_map(|name| {
        let number = machine.text(&format!("/sys/class/drm/{name}/device/vendor"));
        let (_, vendor) = MESA_VENDORS.into_iter().find(|(known, _)| *known == number.trim())?;
        Some((vendor, format!("/dev/dri/{name}")))
    })
}

fn mesa_causes(machine: &Machine) -> Vec<String> {
    let hidden =
        if let Lookup::HiddenBy(variable) = VULKAN.look_up(machine) { Some(hidden_by(variable)) } else { None };
    missing_libraries(machine, &[LOADER]).into_iter().chain(hidden).collect()
}

fn hidden_by(variable: &str) -> String {
    format!("{variable} hides the drivers that it does not name: unset it")
}

fn missing_libraries(machine: &Machine, needs: &[(&str, &str)]) -> Option<String> {
    let (names, packages): (Vec<_>, Vec<_>) =
        needs.iter().copied().filter(|(name, _)| !machine.has_library(name)).unzip();
    let (names, packages) = (names.join(", "), packages.join(" "));
    (!names.is_empty()).then(|| format!("Vulkan needs {names} (Debian and Ubuntu: `apt install {packages}`)"))
}
