//! The pictures that latitudes and longitudes place, and for which no layout runs.

use super::document::Document;
use super::output::Content;
use super::positions::given_positions;
use super::report::{Event, Observer};
use crate::message::{message, option};
use crate::picture::{MapProjection, has_places};
use crate::{Column, Graph, Result};

/// Makes a map of each picture whose graph has places, and neither positions nor a layout.
pub(super) fn with_maps(given: &Document, graphs: &[Graph], observer: Observer) -> Document {
    let (mut scene, mut told) = (given.clone(), Vec::new());
    for output in &mut scene.outputs {
        let (Content::Picture { graph, layout: None, picture } | Content::Graph { graph, style: Some(picture), .. }) =
            &mut output.content
        else {
            continue;
        };
        if picture.is_map() || picture.view.is_some() || !has_places(&graphs[*graph]) {
            continue;
        }
        if given.last_layout(*graph).is_none() && given_positions(&graphs[*graph]).is_none() {
            picture.projection = Some(MapProjection::Auto);
        } else if !told.contains(graph) {
            let advice = option("projection").set_to("Auto");
            observer(Event::Note(&message!("the nodes have latitudes and longitudes; {} draws them on a map", advice)));
            told.push(*graph);
        }
    }
    scene
}

/// The columns `x` and `y` of a graph that has no layout, from its first map.
pub(super) fn map_axes(scene: &Document, index: usize, graph: &Graph) -> Result<Vec<(String, Column)>> {
    let mut pictures = scene.outputs.iter().filter_map(|output| output.picture());
    match pictures.find(|(of, picture)| *of == index && picture.is_map()) {
        Some((_, map)) if scene.last_layout(index).is_none() => {
            Ok(["x", "y"].map(String::from).into_iter().zip(map.map_axes(graph)?).collect())
        }
        _ => Ok(Vec::new()),
    }
}
