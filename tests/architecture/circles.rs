//! No files import each other in a circle. A name counts for the file that defines it, through any re-exports.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::files_in;
use crate::tokens::tokens;

type Names<'a> = Vec<&'a str>;

/// The paths that a file names, each with whether it is re-exported.
type Files<'a> = BTreeMap<Names<'a>, Vec<(Names<'a>, bool)>>;

/// The paths of the tree that `tokens` start with, such as `a::{b, c::d}`. It moves past the tree.
fn paths<'a>(tokens: &mut &[&'a str]) -> Vec<Names<'a>> {
    let first = tokens.split_off_first().unwrap();
    if *first == "{" {
        let mut all = Vec::new();
        while tokens[0] != "}" {
            all.extend(paths(tokens));
            *tokens = &tokens[tokens.iter().position(|token| matches!(*token, "," | "}")).unwrap()..];
            *tokens = tokens.strip_prefix(&[","]).unwrap_or(tokens);
        }
        *tokens = &tokens[1..];
        return all;
    }
    let Some(rest) = tokens.strip_prefix(&["::"]) else { return vec![vec![first]] };
    *tokens = rest;
    paths(tokens).into_iter().map(|rest| [vec![*first], rest].concat()).collect()
}

fn named_paths(text: &str) -> Vec<(Names<'_>, bool)> {
    let all = tokens(text);
    let tests = all.windows(7).position(|at| matches!(at, ["(", "test", ")", "]", "mod", _, "{"]));
    let (mut rest, mut found, mut is_public, mut is_reexport) =
        (&all[..tests.unwrap_or(all.len())], vec![], false, false);
    while let [first, second, ..] = *rest {
        if second == "::" || (first == "{" && is_reexport) {
            found.extend(paths(&mut rest).into_iter().map(|path| (path, is_reexport)));
            continue;
        }
        is_reexport = first == "use" && is_public;
        is_public = first == "pub" || (is_public && matches!(first, "(" | "crate" | "super" | ")"));
        rest = &rest[1..];
    }
    found
}

/// The file that `path` leads to from `module`, if it stays in the crate.
fn resolve<'a>(files: &Files<'a>, mut module: Names<'a>, path: &[&'a str]) -> Option<Names<'a>> {
    for (index, &name) in path.iter().enumerate() {
        let child = [&module[..], &[name]].concat();
        match name {
            "crate" => module.clear(),
            "super" => _ = module.pop(),
            "self" => {}
            _ if files.contains_key(&child) => module = child,
            _ if index == 0 => return None,
            _ => {
                let source =
                    files[&module].iter().find(|(path, is_reexport)| *is_reexport && path.last() == Some(&name));
                return source.map_or(Some(module.clone()), |(path, _)| resolve(files, module, path));
            }
        }
    }
    Some(module)
}

/// The files that are in a circle. Each source has its path below `src`, without `.rs`.
fn in_circles(sources: &[(String, String)]) -> Vec<String> {
    let module = |path| str::split(path, ['/', '\\']).filter(|part| !matches!(*part, "mod" | "lib")).collect();
    let files: Files = sources.iter().map(|(path, text)| (module(path), named_paths(text))).collect();
    let imports = files.iter().map(|(module, paths)| {
        let used = paths.iter().filter(|(_, is_reexport)| !is_reexport);
        (module, used.filter_map(|(path, _)| resolve(&files, module.clone(), path)).filter(|it| it != module).collect())
    });
    let imports: BTreeMap<_, BTreeSet<_>> = imports.collect();
    let reaches_itself = |start: &&Names| {
        let (mut seen, mut next) = (BTreeSet::new(), vec![*start]);
        while let Some(module) = next.pop() {
            next.extend(imports[module].iter().filter(|import| seen.insert(*import)));
        }
        seen.contains(start)
    };
    files.keys().filter(reaches_itself).map(|module| module.join("/")).collect()
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let source = |file: &Path| {
        let path = file.strip_prefix(&src).unwrap().with_extension("");
        (path.to_str().unwrap().to_owned(), std::fs::read_to_string(file).unwrap())
    };
    let files = files_in(&src).into_iter().filter(|file| file.extension() == Some("rs".as_ref()));
    assert_eq!(in_circles(&files.map(|file| source(&file)).collect::<Vec<_>>()), [""; 0]);
}

#[test]
fn a_circle_is_seen_through_reexports() {
    let circle = |b: &str| {
        let root = "pub use m::A; pub(crate) use {m::b::B};";
        let sources = [("lib", root), ("m/mod", "pub use a::A;"), ("m/a", "use crate::{B as C, m};"), ("m/b", b)];
        in_circles(&sources.map(|(path, text)| (path.to_owned(), text.to_owned())))
    };
    assert_eq!(circle("use super::A;"), ["m/a", "m/b"]);
    assert_eq!(circle("fn f() { crate::A::new::<u8>(); }"), ["m/a", "m/b"]);
    assert_eq!(circle("use std::a::A; #[cfg(test)] mod tests { use crate::A; }"), [""; 0]);
}
