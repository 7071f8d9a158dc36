// In the plane, the 1/d field is the conjugate of the sum of m / (z - z_j), so a cell needs one complex number for each
// order. It keeps the conjugates of orders 2 to 5; order 1 is zero about the centre of mass.

fn mul(a: vec2f, b: vec2f) -> vec2f { return vec2f(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

fn mul_add(a: vec2f, b: vec2f, c: vec2f) -> vec2f {
    return vec2f(fma(a.x, b.x, fma(-a.y, b.y, c.x)), fma(a.x, b.y, fma(a.y, b.x, c.y)));
}

fn point_moments(offset: Vec, mass: f32) -> Moments {
    let z = vec2f(offset.x, -offset.y);
    let second = mass * mul(z, z);
    let third = mul(second, z);
    let fourth = mul(third, z);
    return Moments(vec4f(second, third), vec4f(fourth, mul(fourth, z)));
}

// A child's moments about its parent's centre. `offset` and the child's radius `ratio` are in the parent's radii.
fn shifted_moments(child: Cell, offset: Vec, ratio: f32) -> Moments {
    let z = vec2f(offset.x, -offset.y);
    let square = ratio * ratio;
    let second = child.low.xy * square;
    let third = child.low.zw * (square * ratio);
    let fourth = child.high.xy * (square * square);
    let fifth = child.high.zw * (square * square * ratio);
    let centre = point_moments(offset, body_mass(child.body));
    let low = vec4f(second, mul_add(z, 3.0 * second, third));
    let high = vec4f(
        mul_add(z, mul_add(z, 6.0 * second, 4.0 * third), fourth),
        mul_add(z, mul_add(z, 10.0 * mul_add(z, second, third), 5.0 * fourth), fifth),
    );
    return Moments(centre.low + low, centre.high + high);
}

// From 0 for a round cell to 1 for a piece of a line, whose moments fall off slowly and whose errors add up.
fn thinness(cell: Cell) -> f32 {
    let even = vec4f(cell.low.xy, cell.high.xy) * (1.0 / body_mass(cell.body));
    return min(1.0, 500.0 * dot(even.xy, even.xy) * dot(even.zw, even.zw));
}

// `sum` plus the cell's field at offset d from its centre.
fn add_cell_field(sum: Vec, cell: Cell, d: Vec, falloff: f32) -> Vec {
    let inverse = d * falloff;
    let w = inverse * cell_radius(cell);
    let series = mul_add(w, mul_add(w, mul_add(w, cell.high.zw, cell.high.xy), cell.low.zw), cell.low.xy);
    return mul_add(inverse, mul_add(mul(w, w), series, vec2f(body_mass(cell.body), 0.0)), sum);
}
