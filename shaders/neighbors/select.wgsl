// Compares a task's queries with a span of its members, tile by tile, and keeps each query's nearest. No score reaches
// memory unless it is among the best so far.

struct Params {
    depth: u32,
    keep: u32,
    first_query_row: u32, // of the windows that are bound
    first_member_row: u32,
    first: u32,   // the span starts at this member of the task,
    advance: u32, // and this much later in each step
    span: u32,
    no_direction: f32, // added to the score of a member that has none
}

const_assert THREADS == TILE_ROWS && THREADS == TILE_COLUMNS && COLUMN_QUADS == 2u;

var<uniform> params: Params;
var<storage> tasks: array<Task>;
var<storage> queries: array<Point>;
var<storage> members: array<Point>;
var<workgroup> first_scores: array<f32, TILE_COLUMNS>;

fn fetch_from(a: Point, b: Point, c: Point, d: Point, first_row: u32) {
    starts = (vec4u(a.row, b.row, c.row, d.row) - first_row) * params.depth;
    scales = vec4f(a.scale, b.scale, c.scale, d.scale);
}

// A tile that hangs over the `last` point repeats it, in sums that nobody keeps.
fn fetched_quad(lane: u32, first: u32, last: u32) -> vec4u {
    return min(first + 4u * block_at(lane % A_BLOCKS, true, TILE_ROWS).x + FOUR, vec4(last));
}

// Makes ready to fetch the tile of members from `first` on. Returns the row of the column `lane`, and its score so far.
fn turn_to_members(lane: u32, first: u32, end: u32) -> Entry {
    if lane >= A_BLOCKS {
        let at = fetched_quad(lane, first, end - 1u);
        fetch_from(members[at.x], members[at.y], members[at.z], members[at.w], params.first_member_row);
    }
    let member = members[min(first + lane, end - 1u)];
    let extra = select(0.0, params.no_direction, member.scale == 0.0);
    let score = select((member.norm + extra) / 2.0, extra, DIFFERENCES);
    return Entry(select(FAR / 2.0, score, first + lane < end), select(NO_ROW, member.row, first + lane < end));
}

fn first_block(quad: u32) -> mat4x4f {
    let at = 4u * quad + FOUR;
    let line = vec4f(first_scores[at.x], first_scores[at.y], first_scores[at.z], first_scores[at.w]);
    return mat4x4f(line, line, line, line);
}

fn reset_sums(place: vec2u) {
    let quad = array(first_block(place.y), first_block(place.y + THREADS_ACROSS));
    sums[0] = quad;
    sums[1] = quad;
    sums[2u % ROW_QUADS] = quad;
    sums[3u % ROW_QUADS] = quad;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    let task = tasks[group];
    let skipped = params.first + control.iteration * params.advance;
    if task.query_count == 0u || skipped >= task.member_count { return; }
    let end = task.first_member + min(task.member_count, skipped + params.span);

    let last_query = task.first_query + task.query_count - 1u;
    let list = (task.first_list + queries[min(task.first_query + lane, last_query)].list) * params.keep;
    var worst = Entry(-FAR, 0u);
    if lane < task.query_count { worst = lists[list]; }
    set_worst(lane, worst);
    if lane == 0u { atomicStore(&overflows, 0u); }
    let at = fetched_quad(lane, task.first_query, last_query);
    fetch_from(queries[at.x], queries[at.y], queries[at.z], queries[at.w], params.first_query_row);

    let last_slab = (params.depth - 1u) / DEPTH * DEPTH;
    var column = turn_to_members(lane, task.first_member + skipped, end);
    for (var first = task.first_member + skipped; first < end; first += TILE_COLUMNS) {
        first_scores[lane] = column.score;
        column_rows[lane] = column.row;
        load_last_slab(vec2u(), lane, last_slab);
        reset_sums(place_in_tile(lane));
        add_slabs(vec2u(), lane, 0u, last_slab);
        // These reads are under way while the best are kept.
        column = turn_to_members(lane, first + TILE_COLUMNS, end);
        keep_best(lane, list);
    }
    empty_queue(lane, list);
}
