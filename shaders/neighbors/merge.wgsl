// Adds a query's lists of the later layers, which each saw a share of the members, to its first.

struct Params {
    keep: u32,
    layers: u32,
}

var<uniform> params: Params;

fn each(query: u32) {
    let start = query * params.keep;
    var worst = lists[start];
    for (var index = params.keep; index < params.layers * params.keep; index++) {
        let entry = lists[start + index / params.keep * extent.count * params.keep + index % params.keep];
        if precedes(entry, worst) { worst = replace_worst(start, entry); }
    }
}
