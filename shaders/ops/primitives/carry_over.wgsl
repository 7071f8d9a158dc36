// Copies each word whose item lies in a run, from where that run was.

struct Params {
    run_count: u32,
    words_per_item: u32,
}

struct Run {
    first: u32,
    old_first: u32,
    count: u32,
}

var<uniform> params: Params;
var<storage> runs: array<Run>;
var<storage> source: array<u32>;
var<storage, read_write> destination: array<u32>;

fn each(word: u32) {
    let item = word / params.words_per_item;
    var low = 0u;
    var high = params.run_count;
    while high - low > 1u {
        let middle = low + (high - low) / 2u;
        if runs[middle].first <= item { low = middle; } else { high = middle; }
    }
    let run = runs[low];
    if item >= run.first && item - run.first < run.count {
        destination[word] = source[word + (run.old_first - run.first) * params.words_per_item];
    }
}
