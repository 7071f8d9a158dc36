//! Choosing the shader compiler for DirectX 12. DXC is newer and faster, but only FXC is part of Windows.

use std::env;
use std::path::{Path, PathBuf};

use wgpu::Dx12Compiler;

use crate::Error;

/// The oldest that wgpu supports. Those before it need a second library to sign what they compile.
const OLDEST_DXC: [u16; 3] = [1, 8, 2502];

const INSTALL_DXC: &str = "Install DXC 1.8.2502 or later: put `dxcompiler.dll` from \
    https://github.com/microsoft/DirectXShaderCompiler/releases beside the program, or in a folder on the PATH";

/// The compiler that `WGPU_DX12_COMPILER` names, or else a DXC that is installed, or else wgpu's choice.
pub(crate) fn directx_compiler() -> Dx12Compiler {
    let installed = || cfg!(windows).then(folders).and_then(|folders| first_dxc(&folders));
    Dx12Compiler::from_env().or_else(installed).unwrap_or(Dx12Compiler::Auto)
}

/// The program's folder, the PATH, and the Windows SDKs, of which Rust's own toolchain needs one.
fn folders() -> Vec<PathBuf> {
    let mut folders = Vec::from_iter(env::current_exe().ok().and_then(|program| Some(program.parent()?.to_owned())));
    folders.extend(env::var_os("PATH").iter().flat_map(env::split_paths).filter(|folder| folder.is_absolute()));
    folders.extend(env::var_os("ProgramFiles(x86)").iter().flat_map(|programs| sdk_folders(programs.as_ref())));
    folders
}

/// The newest comes first.
fn sdk_folders(programs: &Path) -> Vec<PathBuf> {
    let processor = if cfg!(target_arch = "aarch64") { "arm64" } else { "x64" };
    let versions = programs.join("Windows Kits/10/bin").read_dir().into_iter().flatten().flatten();
    let mut folders: Vec<_> = versions.map(|version| version.path().join(processor)).collect();
    folders.sort_by(|a, b| b.cmp(a));
    folders
}

fn first_dxc(folders: &[PathBuf]) -> Option<Dx12Compiler> {
    let is_usable = |path: &PathBuf| std::fs::read(path).is_ok_and(|library| version_of(&library) >= Some(OLDEST_DXC));
    let path = folders.iter().map(|folder| folder.join("dxcompiler.dll")).find(is_usable)?;
    Some(Dx12Compiler::DynamicDxc { dxc_path: path.to_str()?.to_owned() })
}

/// The file version of a Windows library. It is `None` if that is for another processor, and so would not load.
fn version_of(library: &[u8]) -> Option<[u16; 3]> {
    /// The signature and the version of a `VS_FIXEDFILEINFO`.
    const MARK: [u8; 8] = [0xbd, 0x04, 0xef, 0xfe, 0, 0, 1, 0];
    let half_word = |at: usize| Some(u16::from_le_bytes(*library.get(at..)?.first_chunk()?));
    let header = usize::from(half_word(0x3c)?);
    if half_word(header + 4)? != MACHINE {
        return None;
    }
    let at = memchr::memmem::rfind(library, &MARK)? + MARK.len();
    Some([half_word(at + 2)?, half_word(at)?, half_word(at + 6)?])
}

/// This processor, as the header of a Windows library names it.
const MACHINE: u16 = match (cfg!(target_arch = "aarch64"), cfg!(target_arch = "x86_64")) {
    (true, _) => 0xaa64,
    (_, true) => 0x8664,
    _ => 0x014c,
};

/// Says what to install, if `error` is FXC's refusal of `kernel`.
pub(super) fn advise_on_fxc(kernel: &str, error: Error) -> Error {
    match error {
        Error::Compute(cause) if cause.contains("FXC D3DCompile error") => Error::UnsupportedDevice(format!(
            "kernel {kernel} does not compile with FXC, the old shader compiler of DirectX 12. {INSTALL_DXC}. Or set \
            WGPU_BACKEND=vulkan, if the GPU has a Vulkan driver.\n{cause}"
        )),
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn install(folder: &Path, machine: u16, [major, minor, build]: [u16; 3]) {
        let mut words = [0; 64];
        (words[0x3c / 2], words[0x44 / 2]) = (0x40, machine);
        words[48..56].copy_from_slice(&[0x04bd, 0xfeef, 0, 1, minor, major, 11, build]);
        std::fs::create_dir_all(folder).unwrap();
        std::fs::write(folder.join("dxcompiler.dll"), words.map(u16::to_le_bytes).concat()).unwrap();
    }

    #[test]
    fn the_first_dxc_that_would_work_is_taken() {
        let root = tempfile::tempdir().unwrap();
        let mut folders = ["missing", "empty", "old", "foreign"].map(|name| root.path().join(name)).to_vec();
        std::fs::create_dir(&folders[1]).unwrap();
        std::fs::write(folders[1].join("dxcompiler.dll"), "").unwrap();
        install(&folders[2], MACHINE, [1, 8, 2407]);
        install(&folders[3], 0x0200, [1, 9, 2602]);
        assert!(first_dxc(&folders).is_none());

        for sdk in ["10.0.22621.0", "10.0.26100.0"] {
            std::fs::create_dir_all(root.path().join("Windows Kits/10/bin").join(sdk)).unwrap();
        }
        let sdks = sdk_folders(root.path());
        sdks.iter().for_each(|folder| install(folder, MACHINE, OLDEST_DXC));
        folders.extend(sdks);
        let found = first_dxc(&folders);
        assert!(matches!(found, Some(Dx12Compiler::DynamicDxc { dxc_path }) if dxc_path.contains("10.0.26100.0")));
    }
}
