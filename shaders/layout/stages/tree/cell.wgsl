// The tree is a heap with 32 roots: the children of cell i are the four from 32 + 4i, and every 32 consecutive bodies
// are a leaf. Cells past the last leaf, and their ancestors, have no mass.
//
// The push's expansion declares `point_moments`, `shifted_moments`, `thinness` and `add_cell_field`.

const ROOTS = 32u;

// Moments are about the centre of mass and in units of the radius, so they cannot overflow.
struct Cell {
    body: vec4f,
    low: vec4f,
    high: vec4f,
}

struct Moments {
    low: vec4f,
    high: vec4f,
}

struct Box {
    low: Vec,
    high: Vec,
}

// The radii of a cell's discs, when overlap is prevented.
struct Discs {
    mean: f32, // by mass
    least: f32,
    most: f32,
}

fn first_child(cell: u32) -> u32 { return ROOTS + 4u * cell; }

// The radius takes whichever word the dimension leaves free.
fn cell_radius(cell: Cell) -> f32 { return select(cell.high.w, cell.body.w, DIM == 2u); }

fn with_radius(cell: Cell, radius: f32) -> Cell {
    var changed = cell;
    if DIM == 2u { changed.body.w = radius; } else { changed.high.w = radius; }
    return changed;
}

fn nearest_in(box: Box, point: Vec) -> f32 { return length(max(max(box.low - point, point - box.high), Vec())); }
fn farthest_in(box: Box, point: Vec) -> f32 { return length(max(point - box.low, box.high - point)); }
