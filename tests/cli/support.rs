//! A scratch folder in which the program runs.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_springfield");
/// Two triangles and a bridge, with ids that are not numbers.
pub const EDGES: &str = "source,target\nann,bob\nbob,cy\ncy,ann\ncy,007\n007,7\n7,eve\neve,007\n";
pub const PEOPLE: &str = "id,team\nann,red\nbob,red\ncy,red\n007,blue\n7,blue\neve,blue\n";

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub struct Folder(tempfile::TempDir);

/// What a run printed.
pub struct Printed {
    pub out: String,
    pub err: String,
}

impl Folder {
    /// With `edges.csv` and `people.csv`.
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("edges.csv", EDGES);
        folder.write("people.csv", PEOPLE);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = self.0.path().read_dir().unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The program, with the words of `line` as its arguments.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.current_dir(self.0.path()).args(line.split_whitespace());
        command
    }

    /// A shell script, in which `$0` is the program.
    #[cfg(target_os = "linux")]
    pub fn script(&self, script: &str) -> Command {
        let mut command = Command::new("bash");
        command.current_dir(self.0.path()).args(["-o", "pipefail", "-c", script, PROGRAM]);
        command
    }

    #[track_caller]
    pub fn run(&self, line: &str) -> Printed {
        ends_with(0, &mut self.command(line))
    }

    /// Checks the exit code, and that the message has all of `parts`.
    #[track_caller]
    pub fn refuses(&self, line: &str, code: i32, parts: &[&str]) {
        let printed = ends_with(code, &mut self.command(line));
        assert_says(&printed.err, parts);
        assert_eq!(printed.out, "", "{line}");
    }

    #[track_caller]
    pub fn picture_size(&self, name: &str) -> (u32, u32) {
        let file = std::io::BufReader::new(std::fs::File::open(self.path(name)).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut bytes).unwrap();
        assert!(bytes.chunks(3).any(|pixel| pixel != &bytes[..3]), "{name} is blank");
        (frame.width, frame.height)
    }
}

#[track_caller]
pub fn ends_with(code: i32, command: &mut Command) -> Printed {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let [out, err] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(status.code(), Some(code), "{command:?} said: {err}");
    Printed { out, err }
}

#[track_caller]
pub fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

pub fn json(text: &str) -> serde_json::Value {
    serde_json::from_str(text).unwrap()
}

pub fn header(table: &str) -> &str {
    table.lines().next().unwrap()
}

/// One column of a CSV that has no quoted cells.
#[track_caller]
pub fn cells<'t>(table: &'t str, name: &str) -> Vec<&'t str> {
    let column = header(table).split(',').position(|known| known == name).expect(name);
    table.lines().skip(1).map(|row| row.split(',').nth(column).unwrap()).collect()
}

#[track_caller]
pub fn numbers(table: &str, name: &str) -> Vec<f64> {
    cells(table, name).into_iter().map(|cell| cell.parse().unwrap()).collect()
}

/// The centre and the radius of each node in an SVG.
pub fn discs(svg: &str) -> Vec<[f64; 3]> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let nodes = document.descendants().find(|group| group.attribute("id") == Some("nodes")).unwrap();
    let disc = |node: roxmltree::Node| ["cx", "cy", "r"].map(|name| node.attribute(name).unwrap().parse().unwrap());
    nodes.children().filter(|node| node.has_tag_name("circle")).map(disc).collect()
}
