//! Titles, sizes on paper, PDF and fonts, from flags and from scenes.

use crate::support::{Folder, assert_says, ends_with};

const DRAW: &str = "convert edges.csv --nodes places.csv";

fn with_places(first_label: &str) -> Folder {
    let folder = Folder::new();
    let rows = "bob,1,0,Bob,west\ncy,1,1,Cy,west\n007,3,1,James,east\n7,4,2,Seven,east\neve,4,0,Eve,east\n";
    folder.write("places.csv", format!("id,x,y,label,side\nann,0,1,{first_label},west\n{rows}"));
    folder
}

fn bytes(folder: &Folder, name: &str) -> Vec<u8> {
    std::fs::read(folder.path(name)).unwrap()
}

#[test]
fn flags_and_their_scene_give_the_same_figure() {
    let folder = with_places("北京");
    let flags =
        "--title Friends --width 85mm --height 400 --dpi 150 --text-size 8pt --label-nodes ann,James --label-groups";
    let line = format!("{DRAW} --color side {flags} -o map.pdf -o map.png -o map.svg");
    folder.run(&line);
    assert_eq!(folder.picture_size("map.png"), (502, 400));
    let svg = folder.read("map.svg");
    assert_says(&svg, &["width=\"85mm\"", ">Friends</text>", ">北京</text>", ">James</text>", "font-size=\"16.67\""]);
    assert!(!svg.contains(">Bob</text>") && svg.matches(">west</text>").count() == 2);

    let (first, scene) = (bytes(&folder, "map.pdf"), folder.run(&format!("{line} --print-scene")).out);
    assert_says(&scene, &["width: \"85mm\"", "height: 400"]);
    folder.write("figure.ron", scene);
    folder.write("map.pdf", "old");
    folder.run("run figure.ron");
    assert!(first.starts_with(b"%PDF-") && bytes(&folder, "map.pdf") == first);
}

#[test]
fn mistakes_are_refused_before_the_layout() {
    let folder = Folder::new();
    folder.refuses("layout edges.csv --width 3ft -o map.pdf", 2, &["--width", "85mm"]);
    folder.refuses("layout edges.csv --width 90in -o map.pdf", 2, &["--width", "27000 pixels", "--dpi"]);
    folder.refuses("layout edges.csv --label-nodes ann,zed -o map.csv -o map.pdf", 1, &["--label-nodes", "\"zed\""]);
    assert_eq!(folder.names(), ["edges.csv", "people.csv"]);
}

/// Draws `name` on a system that has no fonts, and returns the notes.
#[cfg(target_os = "linux")]
fn draw_without_fonts(folder: &Folder, name: &str) -> String {
    folder.write("fonts.conf", format!("<fontconfig><dir>{}</dir></fontconfig>", folder.path("none").display()));
    let mut command = folder.command(&format!("{DRAW} --width 400 -o {name}"));
    ends_with(0, command.env("FONTCONFIG_FILE", folder.path("fonts.conf"))).err
}

#[test]
#[cfg(target_os = "linux")]
fn latin_text_needs_none_of_the_systems_fonts() {
    let folder = with_places("Łódź Αθήνα Київ");
    assert!(!draw_without_fonts(&folder, "bare.png").contains("font"));
    folder.run(&format!("{DRAW} --width 400 -o map.png"));
    assert!(bytes(&folder, "bare.png") == bytes(&folder, "map.png"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_note_says_which_fonts_to_install() {
    let notes = draw_without_fonts(&with_places("北京 دمشق"), "map.pdf");
    assert_says(&notes, &["U+5317", "fonts-noto-cjk", "Noto Sans Arabic", "--font"]);
}
