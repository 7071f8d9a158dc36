// Lists what the kernel's `map_arc(node, arc, neighbor)` makes of each arc of a piece: a row, a column and a value.

struct Target {
    first_row: u32,
    end_row: u32,
    first_listed: u32, // the first arc of those rows
    dropped: u32, // the row of an arc that is left out, which sorts last
}

var<uniform> goal: Target;
var<storage, read_write> arc_rows: array<u32>;
var<storage, read_write> arc_columns: array<u32>;
var<storage, read_write> arc_values: array<u32>;

const DROP = vec3u(NONE, 0u, 0u);

fn wanted(node: u32) -> bool {
    return node >= goal.first_row && node < goal.end_row;
}

fn visit(node: u32, arcs: Arcs) {
    for (var arc = arcs.first; arc < arcs.end; arc += arcs.stride) {
        let mapped = map_arc(node, arc, neighbors[arc]);
        let place = span.first_arc + arc - goal.first_listed;
        if LISTS_ENDS {
            arc_rows[place] = min(mapped.x - goal.first_row, goal.dropped);
            arc_columns[place] = mapped.y;
        }
        if LISTS_VALUES { arc_values[place] = mapped.z; }
    }
}
