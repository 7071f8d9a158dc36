// Adds up the residual of each group. A step of smoothing changes a value by just its residual.

var<storage> starts: array<u32>;
var<storage> members: array<u32>;
var<storage> before: array<f32>;
var<storage> after: array<f32>;
var<storage, read_write> sums: array<f32>;

fn each(group: u32) {
    var sum = 0.0;
    for (var place = starts[group]; place < starts[group + 1u]; place++) {
        let member = members[place];
        sum += after[member] - before[member];
    }
    sums[group] = sum;
}
