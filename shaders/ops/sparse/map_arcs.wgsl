// Lists what the kernel's `map_arc(node, arc, neighbor)` makes of each arc: a row, a column and a value.

struct Target {
    dropped: u32, // the row of an arc that is left out, which sorts last
}

var<uniform> goal: Target;
var<storage, read_write> arc_rows: array<u32>;
var<storage, read_write> arc_columns: array<u32>;
var<storage, read_write> arc_values: array<u32>;

const DROP = vec3u(NONE, 0u, 0u);

fn wanted(node: u32) -> bool {
    return true;
}

fn visit(node: u32, arcs: Arcs) {
    for (var arc = arcs.first; arc < arcs.end; arc += arcs.stride) {
        let mapped = map_arc(node, arc, neighbors[arc]);
        if LISTS_ENDS {
            arc_rows[arc] = min(mapped.x, goal.dropped);
            arc_columns[arc] = mapped.y;
        }
        if LISTS_VALUES { arc_values[arc] = mapped.z; }
    }
}
