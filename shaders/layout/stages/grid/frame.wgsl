// The grid: `side` cells along each axis, about the centroid. Nodes off it go to one more cell for each orthant.

struct Grid {
    count: u32,
    side: u32,
    cells: u32, // on the finest level, without the outer ones
    least_cell: f32, // wide enough that discs which touch are in neighbouring cells
    mean_radius: f32,
}

const OUTER_CELLS = 1u << DIM;

var<uniform> grid: Grid;
var<uniform> state: State;

fn cell_width() -> f32 {
    let width = min(1.01 * largest(narrow(state.high - state.low)), 6.0 * state.rms_radius);
    return max(width / f32(grid.side), grid.least_cell);
}

// In cells from the low corner.
fn grid_point(own: Vec) -> vec3f {
    return widen((own - narrow(state.centroid)) / cell_width() + 0.5 * f32(grid.side));
}

fn nearest_cell(point: vec3f) -> vec3u {
    return vec3u(clamp(point, vec3f(), vec3f(f32(grid.side - 1u))));
}

fn cell_index(cell: vec3u, side: u32) -> u32 {
    return cell.x + side * (cell.y + side * cell.z);
}

// The cells from `low` to `high` that exist on a level, as the first and the end.
fn block(low: vec3i, high: vec3i, side: u32) -> array<vec3u, 2> {
    let end = vec3u(side, side, select(side, 1u, DIM == 2u));
    return array(vec3u(max(low, vec3i())), min(vec3u(high + 1), end));
}

// The pyramid holds the finest level, the outer cells, and then each coarser level.
fn next_level(first: u32, side: u32) -> u32 {
    return first + side * side * select(side, 1u, DIM == 2u) + select(0u, OUTER_CELLS, side == grid.side);
}
