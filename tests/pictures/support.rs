//! Small layouts, and a reader for pictures.

use std::collections::HashMap;

use springfield::picture::{Drawing, Picture};
use springfield::{Column, Error, Graph};

pub type Rgb = [u8; 3];

pub fn small() -> Picture {
    Picture::default().width(600).height(600)
}

/// Nodes and edges alone.
pub fn bare() -> Picture {
    small().legend(false).labels(0)
}

pub fn isolated(count: usize) -> Graph {
    Graph::undirected(count, []).unwrap()
}

pub fn path(count: usize) -> Graph {
    Graph::undirected(count, (1..count as u32).map(|node| (node - 1, node))).unwrap()
}

pub fn with_numbers(name: &str, values: impl IntoIterator<Item = f64>) -> Graph {
    let column = Column::from_numbers(values);
    isolated(column.len()).with_column(name, column).unwrap()
}

/// Positions spread evenly over a disc of radius 1, from the middle outwards.
pub fn sunflower(count: usize) -> Vec<f32> {
    let place = |node: usize| {
        let (radius, angle) = ((node as f64 / count as f64).sqrt(), 2.399_963 * node as f64);
        [(radius * angle.cos()) as f32, (radius * angle.sin()) as f32]
    };
    (0..count).flat_map(place).collect()
}

/// The name and the reason of an invalid argument.
pub fn refusal<T: std::fmt::Debug>(result: springfield::Result<T>) -> (String, String) {
    match result {
        Err(Error::InvalidArgument { name, reason, .. }) => (name, reason.to_string()),
        other => panic!("expected an invalid argument, got {other:?}"),
    }
}

pub fn brightness(color: Rgb) -> f32 {
    0.2126 * f32::from(color[0]) + 0.7152 * f32::from(color[1]) + 0.0722 * f32::from(color[2])
}

pub fn is_grey(color: Rgb) -> bool {
    color.iter().max().unwrap() - color.iter().min().unwrap() < 20
}

/// An SVG element.
pub struct Shape {
    tag: String,
    group: String,
    attributes: HashMap<String, String>,
    pub text: String,
}

impl Shape {
    pub fn number(&self, name: &str) -> f32 {
        self.attributes[name].parse().unwrap()
    }

    pub fn center(&self) -> [f32; 2] {
        [self.number("cx"), self.number("cy")]
    }

    pub fn fill(&self) -> Rgb {
        self.paint("fill")
    }

    pub fn paint(&self, name: &str) -> Rgb {
        [1, 3, 5].map(|at| u8::from_str_radix(&self.attributes[name][at..at + 2], 16).unwrap())
    }

    /// The points of each unbroken piece of a path.
    pub fn pieces(&self) -> Vec<Vec<[f32; 2]>> {
        let point = |text: &str| <[&str; 2]>::from(text.split_once(',').unwrap()).map(|part| part.parse().unwrap());
        self.attributes["d"].split('M').skip(1).map(|piece| piece.split('L').map(point).collect()).collect()
    }

    /// Left, top, right and bottom of a text.
    pub fn extent(&self) -> [f32; 4] {
        let [x, y, size] = ["x", "y", "font-size"].map(|name| self.number(name));
        [x, y - 0.8 * size, x + self.number("textLength"), y + 0.2 * size]
    }
}

/// One drawing in both formats.
pub struct Seen {
    pub drawing: Drawing,
    pub pixels: Vec<Rgb>,
    shapes: Vec<Shape>,
}

impl Seen {
    pub fn new(picture: Picture, graph: &Graph, positions: &[f32]) -> Self {
        let drawing = picture.draw(graph, positions).unwrap();
        let svg = drawing.svg().unwrap();
        assert!(!svg.contains("NaN") && !svg.contains("inf"), "a number is not finite");
        let shape = |node: roxmltree::Node| Shape {
            tag: node.tag_name().name().to_owned(),
            group: node.parent().and_then(|parent| parent.attribute("id")).unwrap_or_default().to_owned(),
            attributes: node.attributes().map(|pair| (pair.name().to_owned(), pair.value().to_owned())).collect(),
            text: node.descendants().filter(|node| node.is_text()).filter_map(|node| node.text()).collect(),
        };
        let document = roxmltree::Document::parse(&svg).unwrap();
        let shapes = document.descendants().filter(|node| node.is_element()).map(shape).collect();
        Self { pixels: drawing.pixels(), drawing, shapes }
    }

    /// A graph laid out as a sunflower.
    pub fn spread(picture: Picture, graph: &Graph) -> Self {
        Self::new(picture, graph, &sunflower(graph.node_count()))
    }

    pub fn all(&self, group: &str, tag: &str) -> Vec<&Shape> {
        self.shapes.iter().filter(|shape| shape.group == group && shape.tag == tag).collect()
    }

    pub fn node(&self, id: impl ToString) -> &Shape {
        let id = id.to_string();
        self.all("nodes", "circle").into_iter().find(|shape| shape.text == id).unwrap()
    }

    pub fn texts(&self) -> Vec<&str> {
        self.all("annotations", "text").into_iter().map(|shape| shape.text.as_str()).collect()
    }

    pub fn at(&self, [x, y]: [f32; 2]) -> Rgb {
        self.pixels[y as usize * self.drawing.width() as usize + x as usize]
    }

    pub fn background(&self) -> Rgb {
        self.all("", "rect")[0].fill()
    }

    /// A node's colour, which the two formats must agree on.
    pub fn color(&self, id: impl ToString) -> Rgb {
        let node = self.node(id);
        assert_eq!(self.at(node.center()), node.fill());
        node.fill()
    }

    /// The centres of the pixels that are not the background.
    pub fn inked(&self) -> Vec<[f32; 2]> {
        let (width, background) = (self.drawing.width() as usize, self.background());
        let inked = (0..self.pixels.len()).filter(|&at| self.pixels[at] != background);
        inked.map(|at| [(at % width) as f32 + 0.5, (at / width) as f32 + 0.5]).collect()
    }

    pub fn noted(&self, words: &str) -> bool {
        self.drawing.notes().iter().any(|note| note.contains(words))
    }
}
