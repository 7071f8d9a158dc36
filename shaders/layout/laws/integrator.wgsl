// The step that a force `now` gives the node in a slot.

struct Integrator {
    networkx: u32,
    prevent_overlap: u32,
    drag: f32,
    time_step: f32,
    spacing: f32,
    may_settle: u32,
}

const SWING = 0u;
const ADAPTIVE_COOLING = 1u;
const LINEAR_COOLING = 2u;
const INERTIA = 3u;
const RELAX = 4u;
const MOMENTUM = 5u;

var<uniform> integrator: Integrator;
var<storage> mass: array<f32>;
var<storage> stiffness: array<f32>;

fn capped(v: Vec, limit: f32) -> Vec {
    let size = magnitude(v);
    return select(v, v * (limit / size), size > limit);
}

fn step_of(slot: u32, now: Vec) -> Vec {
    if INTEGRATOR == SWING {
        let swing = mass[slot] * magnitude(now - select(previous[slot], Vec(), integrator.networkx == 1u));
        previous[slot] = now;
        let step = now * (state.speed / (1.0 + sqrt(state.speed) * sqrt(swing)));
        return select(step, capped(0.1 * step, state.step_limit), integrator.prevent_overlap == 1u);
    } else if INTEGRATOR == ADAPTIVE_COOLING {
        return capped(now, state.temperature);
    } else if INTEGRATOR == LINEAR_COOLING {
        return now * (state.temperature / max(magnitude(now), 0.01));
    } else if INTEGRATOR == RELAX {
        // Nesterov's momentum on half a Jacobi step. The limit tames the kick of a chance close pair.
        let limit = 3.0 * (state.mean_step + integrator.spacing);
        let step = now / max(max(2.0 * stiffness[slot], magnitude(now) / limit), 1e-30);
        let momentum = min(0.9, f32(state.age - 1u) / f32(state.age + 2u));
        let velocity = momentum * previous[slot] + step;
        previous[slot] = velocity;
        return step + momentum * velocity;
    } else if INTEGRATOR == MOMENTUM {
        // A node that runs against its force is braked, or the layout would ring for hundreds of iterations.
        let before = previous[slot];
        let most = select(0.95, 0.8, dot(before, now) < 0.0);
        // The stress has no energy to run down, so a layout could wander for ever. One that was good to begin with cools.
        let cooling = f32((integrator.may_settle & state.warm) * (state.quiet + state.wandered));
        let momentum = (1.0 - smoothstep(300.0, 700.0, cooling)) * min(most, f32(state.age) / f32(state.age + 3u));
        let step = now * ((0.9 - 0.87 * smoothstep(300.0, 900.0, cooling)) / max(stiffness[slot], 1e-30));
        let velocity = momentum * before + capped(step, 3.0 * (state.mean_step + integrator.spacing));
        previous[slot] = velocity;
        return velocity;
    } else {
        let before = previous[slot];
        let velocity = capped(before + integrator.time_step / mass[slot] * (now - integrator.drag * before), 1.0);
        previous[slot] = velocity;
        return integrator.time_step * velocity;
    }
}
