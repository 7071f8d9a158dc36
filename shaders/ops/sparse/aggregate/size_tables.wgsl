// Marks the groups that get a row, and bounds the number of keys in each one's table.

var<storage, read_write> leaving: array<u32>;
var<storage, read_write> numbers: array<u32>;

fn each(group: u32) {
    numbers[group] = u32(leaving[group] > 0u);
    leaving[group] = min(leaving[group], extent.count);
}
