// Where most nodes are, by the medians of a sample. Unlike the bounding box, a few far strays do not move it.

struct Core {
    centre: Vec,
    radius: f32, // half of the nodes are within this, on every axis
}

const SAMPLES = 64u;

var<workgroup> samples: array<vec4f, SAMPLES>;
var<workgroup> medians: array<f32, 4>;

// Ranks one component of one sample, and publishes it if it is the median.
fn offer_median(component: u32, sample: u32) {
    let own = samples[sample][component];
    var rank = 0u;
    for (var other = 0u; other < SAMPLES; other++) {
        let value = samples[other][component];
        rank += u32((value < own) | ((value == own) & (other < sample)));
    }
    if rank == SAMPLES / 2u { medians[component] = own; }
}

fn sample_of(sample: u32, size: u32) -> u32 {
    return sample * (params.count / size) + sample * (params.count % size) / size;
}

fn find_core(lane: u32) -> Core {
    for (var sample = lane; sample < SAMPLES; sample += REDUCING_LANES) {
        samples[sample] = vec4f(widen(position[sample_of(sample, SAMPLES)]), 0.0);
    }
    if lane < 4u { medians[lane] = 0.0; }
    workgroupBarrier();
    for (var item = lane; item < DIM * SAMPLES; item += REDUCING_LANES) { offer_median(item / SAMPLES, item % SAMPLES); }
    workgroupBarrier();
    let centre = narrow(vec3f(medians[0], medians[1], medians[2]));
    for (var sample = lane; sample < SAMPLES; sample += REDUCING_LANES) {
        samples[sample].w = largest(abs(narrow(samples[sample].xyz) - centre));
    }
    workgroupBarrier();
    for (var sample = lane; sample < SAMPLES; sample += REDUCING_LANES) { offer_median(3u, sample); }
    workgroupBarrier();
    return Core(centre, medians[3]);
}

// The frame is the bounding box, unless that is mostly empty.
fn set_frame(core: Core, low: Vec, high: Vec) {
    let box_half = max(0.5 * largest(high - low), params.floor);
    let core_half = max(4.0 * core.radius, params.floor);
    if box_half <= 2.0 * core_half {
        state.frame_centre = widen(0.5 * (low + high));
        state.frame_half = box_half;
        state.frame_reach = 1.0;
    } else {
        state.frame_centre = widen(core.centre);
        state.frame_half = core_half;
        state.frame_reach = largest(max(high - core.centre, core.centre - low)) / core_half;
    }
}
