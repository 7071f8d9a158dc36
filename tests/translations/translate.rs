//! Translates each kernel in `$TRANSLATIONS/sources` as wgpu would, into `$TRANSLATIONS/kernels`.

#[path = "../../src/gpu/browser.rs"]
mod browser;
#[path = "../../src/gpu/prune.rs"]
mod prune;
mod vectors;
mod writers;

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{self, AddressSpace, GlobalVariable, Module, ResourceBinding};
use writers::{Checks, for_directx, for_metal};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Only Vulkan offers the tensor cores that these are for.
const LEFT_OUT: [&str; 2] = ["tensor_gemm", "split_halves"];

fn folder(name: &str) -> PathBuf {
    Path::new(&std::env::var("TRANSLATIONS").expect("scripts/check_kernels sets it")).join(name)
}

fn wgsl_files(path: PathBuf) -> Vec<PathBuf> {
    let name = path.file_name().unwrap().to_string_lossy();
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| wgsl_files(entry.unwrap().path())).collect(),
        Err(_) if name.ends_with(".wgsl") && !LEFT_OUT.iter().any(|part| name.contains(part)) => vec![path],
        Err(_) => Vec::new(),
    }
}

#[test]
fn every_shader_is_in_a_kernel() {
    let read = |path: &PathBuf| fs::read_to_string(path).unwrap();
    let sources: Vec<_> = wgsl_files(folder("sources")).iter().map(read).collect();
    let mut unused = wgsl_files(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shaders").canonicalize().unwrap());
    unused.retain(|file| {
        let text = read(file);
        !sources.iter().any(|source| source.contains(&text))
    });
    assert!(unused.is_empty(), "add jobs to tests/translations/every_kernel.ron that use {unused:#?}");
}

#[test]
fn every_kernel_translates() {
    let paths = wgsl_files(folder("sources"));
    assert!(!paths.is_empty(), "no kernel was compiled, or not by a debug build");
    fs::create_dir_all(folder("kernels")).unwrap();
    let failure = |path: &PathBuf| translate(path).err().map(|error| format!("{}: {error:?}", path.display()));
    let share = paths.len().div_ceil(std::thread::available_parallelism().unwrap().get());
    let failures: Vec<_> = std::thread::scope(|scope| {
        // Unoptimised, naga needs much stack for the deepest kernels of the tests.
        let spawn = |paths| {
            let work = move || <[_]>::iter(paths).filter_map(failure).collect::<Vec<_>>();
            std::thread::Builder::new().stack_size(64 << 20).spawn_scoped(scope, work).unwrap()
        };
        let threads: Vec<_> = paths.chunks(share).map(spawn).collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_function_that_is_defined_twice_is_found_and_pruning_prevents_it() {
    let source = "alias Vec = vec2f;
        var<storage, read_write> sums: array<Vec>;
        @compute @workgroup_size(1) fn main() { sums[0] = Vec(); sums[1] = vec2f(); }";
    let mut module = naga::front::wgsl::parse_str(source).unwrap();
    let hlsl = |module: &mut Module| bind(module).and_then(|info| for_directx(module, &info, Checks::ALL));
    assert!(hlsl(&mut module).unwrap_err().to_string().contains("float2 ZeroValuefloat2() twice"));
    prune::prune(&mut module);
    hlsl(&mut module).unwrap();
}

#[test]
fn a_store_to_a_vector_by_a_variable_index_is_found() {
    let check = |kind: &str| {
        let main =
            format!("fn main() {{ var own: {kind}; for (var part = 0; part < 4; part++) {{ own[part] = 1u; }} }}");
        let mut module = naga::front::wgsl::parse_str(&format!("@compute @workgroup_size(1) {main}")).unwrap();
        bind(&mut module).and_then(|info| vectors::check_stores(&module, &info))
    };
    assert!(check("vec4u").unwrap_err().to_string().starts_with("`main` assigns"));
    check("array<u32, 4>").unwrap();
}

#[test]
fn a_ninth_storage_buffer_is_found() {
    let source: String = (0..9).map(|index| format!("var<storage> buffer_{index}: u32;")).collect();
    let refusal = check_bindings(&naga::front::wgsl::parse_str(&source).unwrap()).unwrap_err();
    assert_eq!(refusal.to_string(), "it binds 9 storage and 0 uniform buffers, and WebGPU promises 8 and 12");
}

fn translate(path: &Path) -> Result<()> {
    let source = fs::read_to_string(path)?;
    let checks = Checks::named(source.rsplit("// checks: ").next().unwrap());
    let write =
        |kind, text: String| fs::write(folder("kernels").join(path.file_name().unwrap()).with_extension(kind), text);
    let mut module = naga::front::wgsl::parse_str(&source)?;
    let is_own = checks != Checks::ALL;
    // A shader that draws reaches the browser as it is written.
    if is_own || module.entry_points[0].stage != naga::ShaderStage::Compute {
        write("whole.wgsl", with_bindings(&source, &module))?;
    }
    prune::prune(&mut module);
    let info = bind(&mut module)?;
    if is_own {
        check_bindings(&module)?;
        vectors::check_stores(&module, &info)?;
    }
    write("wgsl", browser::wgsl_of(&module)?)?;
    write("metal", for_metal(&module, &info, checks)?)?;
    Ok(write("hlsl", for_directx(&module, &info, checks)?)?)
}

fn is_buffer(variable: &GlobalVariable) -> bool {
    matches!(variable.space, AddressSpace::Uniform | AddressSpace::Storage { .. })
}

fn bind(module: &mut Module) -> Result<ModuleInfo> {
    let buffers = module.global_variables.iter_mut().map(|(_, variable)| variable).filter(|it| is_buffer(it));
    (0..).zip(buffers).for_each(|(binding, buffer)| buffer.binding = Some(ResourceBinding { group: 0, binding }));
    // The engine asks these devices for no optional feature.
    Ok(Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(module)?)
}

/// The text with all its branches. WGSL's rules for barriers ignore the value of a constant, so if they hold here they
/// hold for the values that no test has compiled.
fn with_bindings(source: &str, module: &Module) -> String {
    let unbound = module.global_variables.iter().filter(|(_, it)| is_buffer(it) && it.binding.is_none());
    let start = |(handle, _)| module.global_variables.get_span(handle).to_range().unwrap().start;
    let mut starts: Vec<_> = unbound.map(start).collect();
    starts.sort_unstable();
    let mut text = source.to_owned();
    for (binding, &start) in starts.iter().enumerate().rev() {
        text.insert_str(start, &format!("@group(0) @binding({binding}) "));
    }
    text
}

fn check_bindings(module: &Module) -> Result<()> {
    let buffers = module.global_variables.iter().map(|(_, variable)| variable).filter(|it| is_buffer(it));
    let (uniforms, storage): (Vec<_>, Vec<_>) = buffers.partition(|it| it.space == AddressSpace::Uniform);
    match (storage.len(), uniforms.len()) {
        (..=8, ..=12) => Ok(()),
        (storage, uniforms) => {
            Err(format!("it binds {storage} storage and {uniforms} uniform buffers, and WebGPU promises 8 and 12")
                .into())
        }
    }
}
