// One pass of the radix sort for a software driver, in one workgroup. Each thread takes a run of the keys, and counts
// their digits in private memory.

struct Params {
    count: u32,
    shift: u32,
}

const THREADS = 8u;
const DIGITS = 256u;

var<uniform> params: Params;
var<storage> keys: array<u32>;
var<storage> values: array<u32>;
var<storage, read_write> sorted_keys: array<u32>;
var<storage, read_write> sorted_values: array<u32>;

// For each digit, a count or a start for each thread.
var<workgroup> table: array<u32, DIGITS * THREADS>;
var<workgroup> totals: array<u32, THREADS>;

fn digit_of(key: u32) -> u32 { return (key >> params.shift) % DIGITS; }

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) lane: u32) {
    if idle(0u) { return; }
    let length = (params.count + THREADS - 1u) / THREADS;
    let end = min((lane + 1u) * length, params.count);
    var next: array<u32, DIGITS>;
    for (var index = lane * length; index < end; index++) { next[digit_of(keys[index])]++; }
    for (var digit = 0u; digit < DIGITS; digit++) { table[digit * THREADS + lane] = next[digit]; }
    workgroupBarrier();

    // Each thread scans an equal part of the table.
    var total = 0u;
    for (var place = lane * DIGITS; place < (lane + 1u) * DIGITS; place++) {
        let count = table[place];
        table[place] = total;
        total += count;
    }
    totals[lane] = total;
    workgroupBarrier();
    var before = 0u;
    for (var part = 0u; part < THREADS; part++) {
        for (var digit = part * (DIGITS / THREADS); digit < (part + 1u) * (DIGITS / THREADS); digit++) {
            next[digit] = before + table[digit * THREADS + lane];
        }
        before += totals[part];
    }

    for (var index = lane * length; index < end; index++) {
        let key = keys[index];
        let place = next[digit_of(key)];
        next[digit_of(key)] = place + 1u;
        sorted_keys[place] = key;
        if HAS_VALUES { sorted_values[place] = values[index]; } else { sorted_values[place] = index; }
    }
}
