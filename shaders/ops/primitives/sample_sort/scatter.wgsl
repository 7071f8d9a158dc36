// Moves the pairs of a tile to their buckets.

alias Summand = u32;

var<storage> keys: array<u32>;
var<storage> sizes: array<vec4u>;
var<storage> places: array<u32>;
var<storage, read_write> starts: array<vec4u>;
var<storage, read_write> bucketed: array<vec2u>;

var<workgroup> bucket_starts: array<u32, MOST_BUCKETS>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let tile = group_index(id);
    if idle(tile) { return; }
    var placed: array<vec2u, PER_THREAD>;
    for (var round = 0u; round < PER_THREAD; round++) {
        let index = min((tile * PER_THREAD + round) * 256u + lane, params.count - 1u);
        placed[round] = vec2u(keys[index], places[index]);
    }
    let four = sizes[lane];
    let before = vec4u(0u, four.x, four.x + four.y, four.x + four.y + four.z);
    let own_starts = workgroup_scan(before.w + four.w, lane).before + before;
    for (var part = 0u; part < 4u; part++) { bucket_starts[4u * lane + part] = own_starts[part]; }
    if tile == 0u { starts[lane] = own_starts; }
    workgroupBarrier();
    for (var round = 0u; round < PER_THREAD; round++) {
        let index = (tile * PER_THREAD + round) * 256u + lane;
        let place = placed[round].y;
        let position = bucket_starts[part_of(place)] + position_of(place);
        if index < params.count { bucketed[position] = vec2u(placed[round].x, index); }
    }
}
