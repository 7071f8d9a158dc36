//! The rules of docs/architecture.md on which module may use what, checked on the source text.

mod circles;
mod tokens;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use tokens::tokens;

/// A module imports only from those before it. One that is listed need not exist.
const ORDER: &str = "value message error ron_text memory options graph io gpu ops schedule describe blas neighbors analytics \
    layout catalog engine picture scene entities render plugin viewer prelude cli main";
const WITHOUT_WGPU: [&str; 2] = ["graph", "io"];
const WITHOUT_ECS: [&str; 4] = ["graph", "io", "gpu", "ops"];

/// The first name of each path in a `use` tree: `a` for `a::b`, and `a` and `c` for `{a::b, c}`.
fn heads<'a>(tree: &[&'a str]) -> Vec<&'a str> {
    let (mut heads, mut depth) = (Vec::new(), 0);
    for pair in tree.windows(2) {
        depth += i32::from(pair[0] == "{") - i32::from(pair[0] == "}");
        if depth == 0 {
            break;
        }
        heads.extend((depth == 1 && matches!(pair[0], "{" | ",") && pair[1] != "}").then_some(pair[1]));
    }
    if tree[0] == "{" { heads } else { vec![tree[0]] }
}

/// The names that a file takes from the crate's root, through `crate` or enough `super`. It is `depth` modules deep.
fn names_from_root<'a>(tokens: &[&'a str], depth: usize) -> Vec<&'a str> {
    // For each open brace, whether it is that of a module.
    let (mut names, mut braces) = (Vec::new(), Vec::new());
    for (at, &token) in tokens.iter().enumerate() {
        let supers = tokens[at..].chunks(2).take_while(|pair| *pair == ["super", "::"]).count();
        match token {
            "{" => braces.push(at >= 2 && tokens[at - 2] == "mod"),
            "}" => drop(braces.pop()),
            "crate" if tokens[at + 1] == "::" => names.extend(heads(&tokens[at + 2..])),
            _ if supers == depth + braces.iter().filter(|&&is_module| is_module).count() => {
                names.extend(heads(&tokens[at + 2 * supers..]));
            }
            _ => {}
        }
    }
    names
}

/// The module behind each name that lib.rs re-exports.
fn reexports(lib: &str) -> BTreeMap<&str, &str> {
    let tokens = tokens(lib);
    let trees = tokens.split(|&token| token == ";").filter_map(|item| item.split(|&token| token == "use").nth(1));
    let mut modules = BTreeMap::new();
    for tree in trees.filter(|tree| tree[0] != "crate") {
        modules.extend(tree[1..].iter().map(|&name| (name, tree[0])));
    }
    modules
}

/// The rules that a file breaks. `path` starts below `src`.
fn faults(path: &Path, text: &str, reexports: &BTreeMap<&str, &str>) -> Vec<String> {
    let rank = |module: &str| ORDER.split(' ').position(|known| known == module);
    let path = path.with_extension("");
    let module = path.iter().next().unwrap().to_str().unwrap();
    let Some(own_rank) = rank(module) else { return vec![format!("{module} has no place in the order")] };
    let (tokens, depth) = (tokens(text), path.iter().filter(|part| *part != "mod").count());

    let mut faults = Vec::new();
    for name in names_from_root(&tokens, depth) {
        if rank(name).or_else(|| rank(reexports.get(name)?)).is_none_or(|rank| rank > own_rank) {
            faults.push(format!("imports {name}"));
        }
    }
    let is_program = matches!(module, "cli" | "main");
    for at in 0..tokens.len() {
        let is_barred = match tokens[at..] {
            ["wgpu", ..] => WITHOUT_WGPU.contains(&module),
            // Reflection describes a type, and needs no world.
            ["bevy", "::", "reflect", ..] => false,
            // Nor does an entity that serves as an id.
            ["bevy_ecs", "::", "entity", ..] => false,
            ["bevy" | "bevy_app" | "bevy_ecs", ..] => WITHOUT_ECS.contains(&module),
            ["print" | "println" | "eprint" | "eprintln" | "dbg", "!", ..] | ["stderr", ..] => !is_program,
            // A scene may name standard output as a file.
            ["stdout", ..] => !is_program && module != "scene",
            ["process", "::", ..] => !is_program,
            _ => false,
        };
        faults.extend(is_barred.then(|| format!("uses {}", tokens[at])));
    }
    faults
}

fn files_in(path: &Path) -> Vec<PathBuf> {
    match path.is_dir() {
        true => fs::read_dir(path).unwrap().flat_map(|entry| files_in(&entry.unwrap().path())).collect(),
        false => vec![path.to_owned()],
    }
}

#[test]
fn every_module_keeps_the_rules() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let lib = fs::read_to_string(src.join("lib.rs")).unwrap();
    let (reexports, mut found) = (reexports(&lib), Vec::new());
    assert_eq!(reexports["Engine"], "engine");
    for file in files_in(&src).iter().filter(|file| file.extension() == Some("rs".as_ref())) {
        let path = file.strip_prefix(&src).unwrap();
        if path != Path::new("lib.rs") {
            let faults = faults(path, &fs::read_to_string(file).unwrap(), &reexports);
            found.extend(faults.iter().map(|fault| format!("src/{}: {fault}", path.display())));
        }
    }
    assert!(found.is_empty(), "\n{}", found.join("\n"));
}

#[test]
fn shaders_mirror_the_source() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let shaders = files_in(&root.join("shaders"));
    let folders = shaders.iter().map(|file| file.strip_prefix(root.join("shaders")).unwrap().parent().unwrap());
    // A `lib` holds the fragments that the kernels beside it share.
    let modules = folders
        .map(|folder| root.join("src").join(if folder.ends_with("lib") { folder.parent().unwrap() } else { folder }));
    let strays: BTreeSet<_> =
        modules.filter(|module| !module.is_dir() && !module.with_extension("rs").is_file()).collect();
    assert!(strays.is_empty(), "there are shaders for modules that do not exist: {strays:?}");
}

#[test]
fn each_way_to_break_a_rule_is_seen() {
    let reexports = reexports("mod engine; pub use engine::{Engine}; pub use graph::Graph;");
    for (path, text, expected) in [
        ("io/read.rs", "use crate::{Graph, io::{a, b}, gpu::Gpu};", "imports gpu"),
        ("layout/plan.rs", "fn f(_: &crate::Engine) {}", "imports Engine"),
        ("options.rs", "macro_rules! m { () => { $crate::analytics::NodeIds }; }", "imports analytics"),
        ("blas/mod.rs", "use super::layout; mod tests { use super::Gemm; }", "imports layout"),
        ("ops/dense/gemm.rs", "use super::super::fill; use super::super::super::{blas};", "imports blas"),
        ("picture/svg.rs", "use crate::prelude::*;", "imports prelude"),
        ("graph/csr.rs", r#"const A: (char, &str) = ('"', "\"\\"); use wgpu::Buffer;"#, "uses wgpu"),
        ("ops/rows.rs", "#[derive(bevy::reflect::Reflect, bevy_ecs::Component)]", "uses bevy_ecs"),
        ("scene/run.rs", "fn f() { eprintln!(); }", "uses eprintln"),
        ("engine/mod.rs", "fn f() { std::process::exit(1) }", "uses process"),
        ("render/mod.rs", "use crate::{Engine, scene::Scene, plugin};", "imports plugin"),
        ("tools.rs", "", "tools has no place in the order"),
        ("gpu/mod.rs", "/// crate::layout\nconst A: &str = r#\"\" crate::scene\"#;", ""),
        ("cli/mod.rs", "fn f() { println!(\"{}\", crate::Engine::NAME); }", ""),
    ] {
        assert_eq!(faults(Path::new(path), text, &reexports).join(", "), expected, "{path}");
    }
}
