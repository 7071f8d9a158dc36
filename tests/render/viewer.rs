//! `springfield view`, driven by xdotool in a display of its own.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use bevy::math::Vec2;

/// Nodes at their own positions, which fill the window's height. `hub` is in the middle.
const NODES: &str = "id,label,x,y\nhub,The Hub,0,0\nn,North,0,50\ns,South,0,-50\ne,East,50,0\nw,West,-50,0\n";
const EDGES: &str = "source,target\nhub,n\nhub,s\nhub,e\nhub,w\n";
const SCENE: &str = r#"Scene(graphs: { "g": File(path: "edges.csv", nodes: "nodes.csv") })"#;

/// It ends with the test, pass or fail.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

struct Desk {
    _server: Process,
    folder: tempfile::TempDir,
    display: String,
}

impl Desk {
    fn new() -> Self {
        let (folder, mut server) = (tempfile::tempdir().unwrap(), Command::new("Xvfb"));
        server
            .args(["-displayfd", "1", "-noreset", "-screen", "0", "1280x800x24", "-fbdir"])
            .arg(folder.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut server = Process(server.spawn().expect("the viewer's tests need Xvfb"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let desk = Self { folder, display: format!(":{number}"), _server: server };
        [("nodes.csv", NODES), ("edges.csv", EDGES), ("map.ron", SCENE)]
            .iter()
            .for_each(|(name, text)| desk.write(name, text));
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    fn command(&self, program: &str, line: &str) -> Command {
        let mut command = Command::new(program);
        command.args(line.split_whitespace()).current_dir(self.folder.path()).env("DISPLAY", &self.display);
        command
    }

    fn viewer(&self, line: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_springfield"), &format!("view {line}"))
    }

    fn open(&self, viewer: &mut Command) -> Process {
        let viewer = Process(viewer.stderr(std::fs::File::create(self.path("said")).unwrap()).spawn().unwrap());
        self.hear("running on", 1);
        self.act("search --sync --onlyvisible --name springfield windowfocus --sync");
        viewer
    }

    fn act(&self, line: &str) {
        assert!(self.command("xdotool", line).status().expect("the viewer's tests need xdotool").success(), "{line}");
    }

    fn said(&self) -> String {
        std::fs::read_to_string(self.path("said")).unwrap()
    }

    #[track_caller]
    fn wait(&self, what: &str, is_there: impl Fn() -> bool) {
        let start = Instant::now();
        while !is_there() {
            assert!(start.elapsed() < Duration::from_secs(300), "waited for {what} and heard: {}", self.said());
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    /// Waits until the viewer has said `text` that many times.
    #[track_caller]
    fn hear(&self, text: &str, times: usize) {
        self.wait(text, || self.said().matches(text).count() >= times);
    }

    /// Waits until the screen has a node's disc round this pixel. No edge or letter is bright over such a square.
    #[track_caller]
    fn see_node_at(&self, x: usize, y: usize) {
        self.wait(&format!("a node at {x}, {y}"), || {
            // The server keeps its screen in this file: an XWD header and colour map, then four bytes a pixel.
            let screen = std::fs::read(self.path("Xvfb_screen0")).unwrap();
            let word = |index: usize| u32::from_be_bytes(screen.as_chunks().0[index]) as usize;
            let (pixels, row_bytes) = (&screen[word(0) + 12 * word(19)..], word(12));
            let is_bright = |x: usize, y: usize| pixels[y * row_bytes + 4 * x..][..3].iter().any(|&part| part > 100);
            (y - 3..=y + 3).all(|y| (x - 3..=x + 3).all(|x| is_bright(x, y)))
        });
    }

    /// Saves until the positions are as `wanted`, since the viewer may not have caught up with the input.
    #[track_caller]
    fn save_until(&self, wanted: impl Fn(&BTreeMap<String, Vec2>) -> bool) -> BTreeMap<String, Vec2> {
        let start = Instant::now();
        loop {
            let saves = self.said().matches("wrote").count();
            self.act("key s");
            self.hear("wrote", saves + 1);
            let table = std::fs::read_to_string(self.path("saved.csv")).unwrap();
            let mut rows = table.lines().map(|line| line.split(',').collect::<Vec<_>>());
            let header = rows.next().unwrap();
            let axes = ["x", "y"].map(|axis| header.iter().position(|name| *name == axis).unwrap());
            let positions =
                rows.map(|row| (row[0].to_owned(), axes.map(|at| row[at].parse().unwrap()).into())).collect();
            if wanted(&positions) {
                return positions;
            }
            assert!(start.elapsed() < Duration::from_secs(120), "{positions:?}");
        }
    }
}

#[test]
fn a_user_drags_searches_saves_and_edits_the_scene() {
    let desk = Desk::new();
    let mut viewer = desk.open(&mut desk.viewer("map.ron -o saved.csv -o saved.svg"));
    assert_eq!(desk.save_until(|_| true)["n"], Vec2::new(0.0, 50.0));
    desk.see_node_at(640, 400);

    desk.act("mousemove 640 400 mousedown 1 mousemove 700 400 mousemove 740 400 mouseup 1");
    let hub = desk.save_until(|at| at["hub"].x > 13.0)["hub"];
    assert!(hub.x < 17.0 && hub.y == 0.0, "{hub}");

    // The match comes to the middle of the window, which has another size by then.
    desk.act("search --name springfield windowsize --sync 1000 700");
    desk.act("key slash type north");
    desk.act("key Return");
    desk.see_node_at(500, 350);
    desk.act("key Escape mousemove 500 350 mousedown 1 mousemove 500 300 mouseup 1");
    let north = desk.save_until(|at| at["n"].y > 55.0)["n"];

    desk.write("map.ron", "Scene(grphs: {})");
    desk.hear("graphs", 1);
    desk.act("key space t c");
    let is_light = || std::fs::read_to_string(desk.path("saved.svg")).unwrap().contains("#ffffff");
    assert!(!is_light());
    let moved = desk.save_until(|at| at["s"].y != -50.0 && is_light());
    assert_eq!((moved["hub"], moved["n"]), (hub, north));
    desk.act("key u");
    desk.save_until(|at| at["n"] != north);

    desk.act("key q");
    assert!(viewer.0.wait().unwrap().success());
}

#[test]
fn a_node_can_be_caught_while_the_layout_runs() {
    let desk = Desk::new();
    desk.write("alone.csv", "source,target\nme,me\n");
    let _viewer = desk.open(&mut desk.viewer("alone.csv --iterations 4000000000 -o saved.csv"));
    let before = desk.save_until(|_| true)["me"];
    desk.see_node_at(640, 400);
    desk.act("mousemove 640 400 mousedown 1 mousemove 940 400 mouseup 1");
    desk.save_until(|at| at["me"].x > before.x + 100.0);
}

#[test]
fn a_layout_that_runs_out_of_memory_is_reported_and_the_last_one_stays() {
    let desk = Desk::new();
    let _viewer = desk.open(desk.viewer("map.ron -o saved.csv").env("SPRINGFIELD_GPU_MEGABYTES", "60"));
    let before = desk.save_until(|_| true);
    desk.see_node_at(640, 400);
    desk.write("map.ron", r#"Scene(graphs: { "g": Lattice(side: 500) })"#);
    desk.hear("out of memory", 1);
    assert_eq!(desk.save_until(|_| true), before);
}

#[test]
fn what_cannot_be_viewed_is_refused_with_the_cause() {
    let desk = Desk::new();
    for (line, code, cause) in [
        ("map.ron --gravity 2", 2, "no flag but -o"),
        ("edges.csv -o -", 2, "saves to files"),
        ("edges.csv -o edges.csv", 1, "its edges would be lost"),
        ("edges.csv --color pagernk", 1, "pagerank"),
        ("edges.csv", 1, "no usable display"),
    ] {
        let ended = desk.viewer(line).env_remove("DISPLAY").output().unwrap();
        let said = String::from_utf8_lossy(&ended.stderr);
        assert!(
            ended.status.code() == Some(code) && said.contains(cause) && !said.contains("panicked"),
            "{line}: {said}"
        );
    }
}
