//! The bytes that are written.

use springfield::{Error, Graph};

use crate::support::*;

#[test]
fn the_extension_picks_the_format() {
    let folder = tempfile::tempdir().unwrap();
    let drawing = small().height(400).draw(&path(9), &sunflower(9)).unwrap();
    let [png, svg, jpg] = ["map.PNG", "map.svg", "map.jpg"].map(|name| folder.path().join(name));
    drawing.save(&png).unwrap();
    drawing.save(&svg).unwrap();
    assert!(refusal(drawing.save(&jpg)).1.contains(".png, .svg or .pdf"));
    assert!(matches!(drawing.save(folder.path().join("absent/map.png")), Err(Error::Io { .. })));
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);

    assert_eq!(std::fs::read_to_string(svg).unwrap(), drawing.svg().unwrap());
    let mut strict = png::DecodeOptions::default();
    strict.set_ignore_adler32(false);
    let file = std::io::Cursor::new(std::fs::read(png).unwrap());
    let mut reader = png::Decoder::new_with_options(file, strict).read_info().unwrap();
    let mut decoded = vec![0; 600 * 400 * 3];
    let frame = reader.next_frame(&mut decoded).unwrap();
    reader.finish().unwrap();
    assert_eq!((frame.width, frame.height), (600, 400));
    assert!(decoded == drawing.pixels().as_flattened());
}

#[test]
fn an_svg_past_the_limit_is_refused_and_the_old_file_stays() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("map.svg");
    std::fs::write(&file, "old").unwrap();
    let graph = Graph::directed(2, vec![(0, 1); 1_999_999]).unwrap();
    let result = small().draw(&graph, &sunflower(2)).unwrap().save(&file);
    assert!(matches!(result, Err(Error::TooLarge { needed: 2_000_001, limit: 2_000_000, .. })));
    assert_eq!(std::fs::read_to_string(file).unwrap(), "old");
}

fn assert_same_bytes_on_any_threads(counts: &[u32]) {
    for &count in counts {
        let edges = (0..count).flat_map(|node| [(node, (node + 55) % count), (node, node / 50 * 50)]);
        let graph = Graph::directed(count as usize, edges).unwrap();
        let bytes = |threads| {
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
                let drawing = small().arrows(true).labels(20).draw(&graph, &sunflower(count as usize)).unwrap();
                (drawing.png().unwrap(), drawing.svg().unwrap(), drawing.html().unwrap())
            })
        };
        assert!(bytes(1) == bytes(7));
    }
}

#[test]
fn the_bytes_do_not_depend_on_the_thread_count() {
    assert_same_bytes_on_any_threads(&[300, 9_000]);
}

#[test]
#[ignore = "long"]
fn nor_do_those_of_a_large_graph() {
    assert_same_bytes_on_any_threads(&[90_000]);
}

#[test]
#[cfg(not(feature = "pdf"))]
fn a_build_without_pdf_names_the_feature() {
    assert!(refusal(small().draw(&path(2), &sunflower(2)).unwrap().pdf()).1.contains("feature `pdf`"));
}
