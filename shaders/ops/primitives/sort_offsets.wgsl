// Turns each digit's counts into prefix sums over the tiles. A workgroup takes four digits.

alias Summand = vec4u;

var<storage, read_write> tile_counts: array<vec4u>; // [tile][digit / 4]
var<storage, read_write> digit_totals: array<vec4u>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let digits = group_index(id);
    if idle(digits) { return; }
    let share = (params.tiles + 255u) / 256u;
    let end = min((lane + 1u) * share, params.tiles);
    var sum = vec4u();
    for (var tile = lane * share; tile < end; tile++) { sum += tile_counts[tile * 64u + digits]; }
    let scanned = workgroup_scan(sum, lane);
    sum = scanned.before;
    for (var tile = lane * share; tile < end; tile++) {
        let count = tile_counts[tile * 64u + digits];
        tile_counts[tile * 64u + digits] = sum;
        sum += count;
    }
    if lane == 0u { digit_totals[digits] = scanned.total; }
}
