// gathered[i] = table[indices[i]].

var<storage> table: array<u32>;
var<storage> indices: array<u32>;
var<storage, read_write> gathered: array<u32>;

fn each(index: u32) {
    gathered[index] = table[indices[index]];
}
