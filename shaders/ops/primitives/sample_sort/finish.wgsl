// Sorts one bucket of any size: samples of it cut it into runs of a few pairs, and each pair counts those before it in
// its run.

alias Summand = u32;

const RUNS = 128u;
// Pairs that a thread takes at once, so that their loads overlap.
const AT_ONCE = 4u;

var<storage> starts: array<u32>;
var<storage> sizes: array<u32>;
var<storage> bucketed: array<vec2u>;
var<storage, read_write> in_runs: array<vec2u>;
var<storage, read_write> sorted_keys: array<u32>;
var<storage, read_write> sorted_values: array<u32>;

var<workgroup> samples: array<vec2u, RUNS>;
var<workgroup> bounds: array<vec2u, RUNS>;
var<workgroup> ranks: array<atomic<u32>, RUNS>;
var<workgroup> run_starts: array<atomic<u32>, 256>; // each run's size, and then its start

fn run_of(pair: vec2u) -> u32 {
    var run = 0u;
    for (var level = 1u; level <= countTrailingZeros(RUNS); level++) {
        let step = RUNS >> level;
        run += select(step, 0u, precedes(pair, bounds[run + step]));
    }
    return run;
}

// A bucket of few pairs gets its last bounds from padding, which is past all of them.
fn choose_bounds(start: u32, size: u32, lane: u32) {
    let own = lane % RUNS;
    var pair = vec2u(0xffffffffu, 0xffffff00u + own);
    if own < size { pair = bucketed[start + own * max(size, RUNS) / RUNS]; }
    if lane < RUNS {
        samples[own] = pair;
        atomicStore(&ranks[own], 0u);
    }
    workgroupBarrier();
    const SHARE = RUNS * RUNS / 256u;
    var rank = 0u;
    for (var other = 0u; other < SHARE; other++) { rank += u32(precedes(samples[lane / RUNS * SHARE + other], pair)); }
    atomicAdd(&ranks[own], rank);
    workgroupBarrier();
    if lane < RUNS { bounds[atomicLoad(&ranks[own])] = pair; }
    workgroupBarrier();
}

// Until the end, `sorted_values` holds each pair's run and its position there.
fn count_runs(start: u32, end: u32, lane: u32) {
    for (var first = start + lane; first < end; first += 256u * AT_ONCE) {
        var runs: array<u32, AT_ONCE>;
        for (var part = 0u; part < AT_ONCE; part++) { runs[part] = run_of(bucketed[min(first + 256u * part, end - 1u)]); }
        for (var part = 0u; part < AT_ONCE; part++) {
            let index = first + 256u * part;
            if index < end { sorted_values[index] = packed(runs[part], atomicAdd(&run_starts[runs[part]], 1u)); }
        }
    }
}

// A pair takes its run along, in the bits that its index leaves free.
fn move_to_runs(start: u32, end: u32, lane: u32) {
    for (var first = start + lane; first < end; first += 256u * AT_ONCE) {
        var placed: array<vec3u, AT_ONCE>;
        for (var part = 0u; part < AT_ONCE; part++) {
            let index = first + select(0u, 256u * part, first + 256u * part < end);
            placed[part] = vec3u(bucketed[index], sorted_values[index]);
        }
        for (var part = 0u; part < AT_ONCE; part++) {
            let run = part_of(placed[part].z);
            let place = atomicLoad(&run_starts[run]) + position_of(placed[part].z);
            if first + 256u * part < end { in_runs[place] = vec2u(placed[part].x, packed(run, placed[part].y)); }
        }
    }
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let bucket = group_index(id);
    if idle(bucket) { return; }
    let start = starts[bucket];
    let end = start + sizes[bucket];
    atomicStore(&run_starts[lane], 0u);
    choose_bounds(start, end - start, lane);
    count_runs(start, end, lane);
    workgroupBarrier();
    atomicStore(&run_starts[lane], start + workgroup_scan(atomicLoad(&run_starts[lane]), lane).before);
    workgroupBarrier();
    move_to_runs(start, end, lane);
    storageBarrier();
    workgroupBarrier();

    for (var index = start + lane; index < end; index += 256u) {
        let pair = in_runs[index];
        let run_end = atomicLoad(&run_starts[part_of(pair.y) + 1u]);
        var place = atomicLoad(&run_starts[part_of(pair.y)]);
        for (var first = place; first < run_end; first += AT_ONCE) {
            for (var part = 0u; part < AT_ONCE; part++) {
                place += u32(precedes(in_runs[select(index, first + part, first + part < run_end)], pair));
            }
        }
        sorted_keys[place] = pair.x;
        sorted_values[place] = position_of(pair.y);
    }
    if loops_were_cut() { control.fault = FAULT_LOOP_CUT; }
}
