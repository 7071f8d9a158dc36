// Picks the next level, stage or batch.

struct Params {
    after_start: u32,
}

var<uniform> params: Params;
var<storage, read_write> upcoming: Wave;

fn next_stage(stage: u32) -> u32 {
    if stage == START { return select(select(REACH, COUNT, BETWEENNESS), RELAX, WEIGHTED); }
    return select(START, COUNT, stage == RELAX && BETWEENNESS);
}

@compute @workgroup_size(1)
fn main() {
    if idle(0u) || upcoming.stage == OVER || (upcoming.stage == START) != (params.after_start == 1u) { return; }
    var next = upcoming;
    if next.stage != START { next.parity = 1u - next.parity; }
    let turns_back = next.stage == BACK || (next.stage == COUNT && marks.any == 0u);
    if turns_back && next.level > 1u {
        next.stage = BACK;
        next.level--;
    } else if !turns_back && marks.any == 1u {
        next.level++;
    } else {
        next.stage = next_stage(next.stage);
        next.level = 0u;
        if next.stage == START { next.first_source += shape.batch_size; }
    }
    next.fault = marks.fault;
    if next.fault == FAULT_LOOP_CUT { control.fault = next.fault; }
    if next.fault != 0u || (params.after_start == 1u && next.first_source >= shape.source_count) {
        next.stage = OVER;
        control.stop = STOP_CONVERGED;
    }
    control.residual = max(1.0 - f32(next.first_source) / f32(max(shape.source_count, 1u)), 0.0);
    marks.any = 0u;
    upcoming = next;
}
