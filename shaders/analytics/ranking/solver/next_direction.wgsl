// Picks the next direction of search, and keeps the solution if it is the best so far.

var<storage> state: State;
var<storage> residual: array<f32>;
var<storage> image: array<f32>;
var<storage> solution: array<f32>;
var<storage, read_write> search: array<f32>;
var<storage, read_write> best: array<f32>;

fn each(slot: u32) {
    search[slot] = residual[slot] + state.beta * (search[slot] - state.omega * image[slot]);
    if state.improved == 1u { best[slot] = solution[slot]; }
}
