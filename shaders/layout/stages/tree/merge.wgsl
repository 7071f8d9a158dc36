// G5: a parent for every four cells. A workgroup builds up to four levels over 256 cells, from workgroup memory.

struct Params {
    first_parent: u32, // of the lowest level that is built
    parents: u32,
    levels: u32,
}

struct Branch {
    cell: Cell,
    box: Box,
    discs: Discs,
}

var<uniform> params: Params;
var<storage, read_write> cells: array<Cell>;
var<storage, read_write> boxes: array<Box>;
var<storage, read_write> discs: array<Discs>;

var<workgroup> built: array<Branch, 64>;

fn merged(children: array<Branch, 4>) -> Branch {
    // Children without mass come last, so such a first child means an empty parent.
    var parent = children[0];
    if body_mass(parent.cell.body) == 0.0 { return parent; }
    let origin = body_position(parent.cell.body);
    var weighted = Vec();
    var mass = 0.0;
    var weighted_radii = 0.0;
    for (var index = 0u; index < 4u; index++) {
        let child = children[index];
        let own_mass = body_mass(child.cell.body);
        if own_mass == 0.0 { continue; }
        weighted += (body_position(child.cell.body) - origin) * own_mass;
        mass += own_mass;
        weighted_radii += child.discs.mean * own_mass;
        parent.box = Box(min(parent.box.low, child.box.low), max(parent.box.high, child.box.high));
        parent.discs = Discs(0.0, min(parent.discs.least, child.discs.least), max(parent.discs.most, child.discs.most));
    }
    parent.discs.mean = weighted_radii / mass;
    let centre = origin + weighted / mass;

    var radius = 0.0;
    for (var index = 0u; index < 4u; index++) {
        let child = children[index];
        let by_disc = distance(body_position(child.cell.body), centre) + cell_radius(child.cell);
        if body_mass(child.cell.body) > 0.0 { radius = max(radius, min(by_disc, farthest_in(child.box, centre))); }
    }
    var moments = Moments();
    for (var index = 0u; index < 4u; index++) {
        let child = children[index].cell;
        if body_mass(child.body) == 0.0 || radius < 1e-30 { continue; }
        let own = shifted_moments(child, (body_position(child.body) - centre) / radius, cell_radius(child) / radius);
        moments = Moments(moments.low + own.low, moments.high + own.high);
    }
    parent.cell = with_radius(Cell(body_of(centre, mass), moments.low, moments.high), radius);
    return parent;
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    var children: array<Branch, 4>;
    if group * 64u + lane < params.parents {
        for (var index = 0u; index < 4u; index++) {
            let child = first_child(params.first_parent + group * 64u + lane) + index;
            children[index] = Branch(cells[child], boxes[child], Discs());
            if OVERLAP { children[index].discs = discs[child]; }
        }
    }
    var first = params.first_parent;
    for (var level = 0u; level < params.levels; level++) {
        let width = 64u >> (2u * level);
        if lane < width {
            let parent = merged(children);
            built[lane] = parent;
            if body_mass(parent.cell.body) > 0.0 {
                let cell = first + group * width + lane;
                cells[cell] = parent.cell;
                boxes[cell] = parent.box;
                if OVERLAP { discs[cell] = parent.discs; }
            }
        }
        workgroupBarrier();
        if 4u * lane < width {
            for (var index = 0u; index < 4u; index++) { children[index] = built[4u * lane + index]; }
        }
        workgroupBarrier();
        first = (first - ROOTS) / 4u;
    }
}
