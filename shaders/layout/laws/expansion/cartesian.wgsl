// Second moments: xx, yy, zz and their sum in `low`, and xy, yz, zx in `high`. With f for the law's falloff, it needs:
//
//     fn decay(d2: f32) -> vec2f     -2 f' / f and -2 f'' / f', derived by d2

fn point_moments(offset: Vec, mass: f32) -> Moments {
    let d = widen(offset);
    return Moments(mass * vec4f(d * d, dot(d, d)), mass * vec4f(d * d.yzx, 0.0));
}

// A child's moments about its parent's centre. `offset` and the child's radius `ratio` are in the parent's radii.
fn shifted_moments(child: Cell, offset: Vec, ratio: f32) -> Moments {
    let centre = point_moments(offset, body_mass(child.body));
    return Moments(centre.low + ratio * ratio * child.low, centre.high + ratio * ratio * vec4f(child.high.xyz, 0.0));
}

// One order cannot tell how fast the others fall off.
fn thinness(cell: Cell) -> f32 { return 0.0; }

// `sum` plus the cell's field at offset d from its centre.
fn add_cell_field(sum: Vec, cell: Cell, d: Vec, falloff: f32) -> Vec {
    let e = widen(d);
    var turned = narrow(cell.low.xyz * e + cell.high.x * vec3f(e.y, e.x, 0.0));
    if DIM == 3u { turned = narrow(cell.low.xyz * e + cell.high.xyz * e.yzx + cell.high.zxy * e.zxy); }
    let rates = decay(dot(d, d));
    let spread = cell_radius(cell) * cell_radius(cell) * rates.x;
    let along = body_mass(cell.body) + 0.5 * spread * (dot(d, turned) * rates.y - cell.low.w);
    return sum + falloff * (d * along - spread * turned);
}
