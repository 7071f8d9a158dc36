// Adds up runs of forces and masses, each run within one component: first those of nodes, and then earlier sums.

var<storage> run_starts: array<u32>;
var<storage> members: array<u32>;
var<storage> slot_of: array<u32>;
var<storage> force: array<Vec>;
var<storage> mass: array<f32>;
var<storage> terms: array<vec4f>;
var<storage, read_write> sums: array<vec4f>;

fn each(run: u32) {
    var sum = vec4f();
    for (var term = run_starts[run]; term < run_starts[run + 1u]; term++) {
        if OF_NODES {
            let slot = slot_of[members[term]];
            sum += body_of(force[slot], mass[slot]);
        } else {
            sum += terms[term];
        }
    }
    sums[run] = sum;
}
