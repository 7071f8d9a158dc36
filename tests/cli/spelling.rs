//! The library names options, and each front end spells them.

use std::fs::read_to_string;
use std::path::PathBuf;

use springfield::io::{ReadOptions, read};

use crate::support::{Folder, assert_says, project};

/// Each line of the library that is no comment, with its file.
fn library_lines() -> Vec<(PathBuf, String)> {
    let (mut paths, mut lines) = (vec![project("src")], Vec::new());
    while let Some(path) = paths.pop() {
        if !path.is_dir() {
            let text = read_to_string(&path).unwrap_or_default();
            let code = text.split("#[cfg(test)]\nmod tests").next().unwrap().lines();
            lines.extend(code.filter(|line| !line.trim().starts_with("//")).map(|line| (path.clone(), line.into())));
        } else if path != project("src/cli") {
            paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        }
    }
    lines
}

#[test]
fn the_library_spells_no_flag_and_names_only_options_that_have_one() {
    let folder = Folder::new();
    let help = folder.run("layout --help").out + &folder.run("analyze --help").out;
    let flags: Vec<_> = help.split_whitespace().filter(|word| word.starts_with("--") && word.len() > 2).collect();
    let flags: Vec<_> = flags.iter().map(|flag| flag.split(['[', '=']).next().unwrap()).collect();
    let mut named = 0;
    for (path, line) in library_lines() {
        assert!(!flags.iter().any(|flag| line.contains(flag)), "{}: name the option in {line}", path.display());
        for rest in line.split("option(\"").skip(1) {
            let name = rest.split('"').next().unwrap().replace('_', "-").replace("path", "positions");
            assert!(
                [format!("--{name}"), format!("--no-{name}")].iter().any(|flag| flags.contains(&&**flag)),
                "{line}"
            );
            named += 1;
        }
    }
    assert!(named > 30, "{named}");
}

#[test]
fn each_front_end_spells_the_option_and_leaves_the_users_text() {
    let folder = Folder::new();
    let cell = "`weight` --weight";
    folder.write("odd.csv", format!("source,target,weight\na,b,1\nb,c,{cell}\n"));
    folder.write("odd.ron", r#"Scene(graphs: { "g": File(path: "odd.csv") })"#);
    folder.refuses("info odd.csv", 1, &[cell, "another column with --weight, or pass --no-weights"]);
    folder.refuses("run odd.ron", 1, &[cell, "another column with `weight`, or pass `no_weights: true`"]);
    folder.refuses(
        "layout edges.csv --iterations 0 --edge-size km -o map.png",
        1,
        &["invalid --edge-size: there is no"],
    );

    let message = read(folder.path("odd.csv"), &ReadOptions::default()).unwrap_err().message();
    let spelled = message.spell(|setting| format!("{}={:?}", setting.option, setting.value));
    assert_says(&spelled, &["odd.csv:3:", cell, "with weight=None, or pass no_weights=Some(Bool(true))"]);
}

#[test]
fn a_value_is_spelled_as_its_flag_takes_it() {
    let folder = Folder::new();
    folder.write("rows.txt", "1 2 3\n2 1\n3 1 4 5\n");
    folder.refuses("info rows.txt", 1, &["--format adjacency-list"]);
    folder.write("km.csv", "source,target,road km\na,b,1.5\nb,c,2.5\n");
    assert_says(&folder.run("info km.csv --json").out, &[r#"--weight \"road km\""#]);
    assert_says(&folder.run("convert edges.csv").err, &["pass --undirected if it is not"]);
}
