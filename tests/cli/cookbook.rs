//! The studies of docs/cookbook.md, as a reader runs them.

use std::path::Path;

use crate::support::*;

/// The text of each fenced block of this language.
fn blocks<'t>(study: &'t str, language: &'t str) -> impl Iterator<Item = &'t str> {
    study.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language))
}

#[test]
fn every_study_runs_and_prints_what_is_quoted() {
    let (page, folder) = (std::fs::read_to_string(project("docs/cookbook.md")).unwrap(), Folder::new());
    std::os::unix::fs::symlink(project("scenes"), folder.path("scenes")).unwrap();
    let programs = Path::new(PROGRAM).parent().unwrap().display();
    let studies: Vec<_> = page.split("\n## ").filter(|study| study.contains("```sh")).collect();
    assert_eq!(studies.len(), 8);
    for study in studies {
        let commands: String = blocks(study, "sh").collect();
        let Printed { out, err } =
            ends_with(0, &mut folder.script(&format!("set -e; PATH={programs}:$PATH{commands}")));
        assert_says(&(out + &err), &blocks(study, "text").flat_map(str::lines).collect::<Vec<_>>());
        for output in commands.split("-o ").skip(1).filter_map(|rest| rest.split_whitespace().next()) {
            assert!(folder.path(output).metadata().unwrap().len() > 0, "{output}");
            if output.ends_with(".png") {
                folder.picture_size(output);
            }
        }
        let mut pictures = study.split("gallery/").skip(1).filter_map(|rest| rest.split([')', '"']).next()).peekable();
        assert!(
            pictures.peek().is_some() && pictures.all(|name| project("docs/gallery").join(name).exists()),
            "{study}"
        );
    }
}
