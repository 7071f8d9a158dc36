// What one pass over a vector of scores adds up.

struct Totals {
    dangling: f32, // the scores of nodes that pass nothing on. The product reads this first member
    sum: f32,
    squares: f32,
    change: f32,
    peak: f32,
    peak_change: f32,
}

alias Reduced = Totals;

fn combine(a: Totals, b: Totals) -> Totals {
    return Totals(
        a.dangling + b.dangling,
        a.sum + b.sum,
        a.squares + b.squares,
        a.change + b.change,
        max(a.peak, b.peak),
        max(a.peak_change, b.peak_change),
    );
}
