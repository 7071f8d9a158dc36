// One column of PivotMDS.

struct Params {
    mean: f32,
}

var<uniform> params: Params;
var<storage> hops: array<u32>;
var<storage, read_write> column: array<f32>;

fn each(node: u32) {
    let count = f32(hops[node]);
    column[node] = select(count * count - params.mean, 0.0, hops[node] == 0xffffffffu);
}
