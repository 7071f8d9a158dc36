// Ends a round of the search.

struct Params {
    most_hops: u32,
    stops: u32, // the search is all that its phase does
}

var<uniform> params: Params;
var<storage, read_write> search: Search;
var<storage, read_write> found: u32;

@compute @workgroup_size(1)
fn main() {
    if idle(0u) { return; }
    if search.mode == SEARCHING {
        if found == 0u || search.round == params.most_hops { search.mode = ENDING; }
        search.round++;
        found = 0u;
    } else if search.again == 1u {
        search = Search();
    } else {
        search.mode = OVER;
        if params.stops == 1u { control.stop = STOP_CONVERGED; }
    }
    if search.mode != OVER { control.stop = 0u; }
}
