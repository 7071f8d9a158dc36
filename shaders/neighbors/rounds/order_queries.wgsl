// Puts the queries in the order of the cells that they visit.

var<storage> queries: array<Point>;
var<storage> order: array<u32>;
var<storage, read_write> visitors: array<Point>;

fn each(place: u32) {
    visitors[place] = queries[order[place]];
}
