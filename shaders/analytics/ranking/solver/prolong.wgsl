// Gives each node its portion of its group's correction.

var<storage> group_of: array<u32>;
var<storage> portions: array<f32>;
var<storage> correction: array<f32>;
var<storage, read_write> values: array<f32>;

fn each(slot: u32) {
    values[slot] += portions[slot] * correction[group_of[slot]];
}
