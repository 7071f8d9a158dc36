// Notes what the first packing chose, which packing keeps to once the layout is changed.

struct Params {
    shrink: f32,
    page_reach: f32,
}

var<uniform> params: Params;
var<storage> sizes: array<f32>;
var<storage, read_write> packed_sizes: array<f32>;
var<storage, read_write> state: State;

fn each(node: u32) {
    packed_sizes[node] = sizes[node];
    if node > 0u { return; }
    state.shrink = params.shrink;
    state.page_reach = params.page_reach;
}
