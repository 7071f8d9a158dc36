// Adds up the squares of the communities' shares of the graph's volume, in fixed point.

struct Params {
    total: f32,
}

var<uniform> params: Params;
var<storage> totals: array<u32>;
var<storage, read_write> sums: array<atomic<u32>>;

fn each(label: u32) {
    let share = f32(totals[label]) / params.total;
    let square = u32(round(share * share * ONE));
    if square > 0u { atomicAdd(&sums[SHARES], square); }
}
