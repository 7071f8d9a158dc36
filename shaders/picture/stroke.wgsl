// An edge of the resident rows, and its shape as `EdgeStyle::stroke` has it.

fn row_of(arc: u32, row_count: u32) -> u32 {
    var low = 0u;
    var high = row_count;
    while high - low > 1u {
        let middle = low + (high - low) / 2u;
        if offsets[middle] <= arc { low = middle; } else { high = middle; }
    }
    return low;
}

fn relative_width(weight: f32, mean_weight: f32) -> f32 {
    return clamp(sqrt(abs(weight) / mean_weight), THINNEST, WIDEST);
}

fn add_edge(source: Node, goal: Node, is_loop: bool, width: f32, usual_width: f32, arrows: bool) {
    let tones = vec2f(tone_of(source.color), tone_of(goal.color));
    if is_loop {
        let radius = 0.75 * source.radius;
        add_ring(source.center + vec2f(radius, -radius), radius, width, tones.x);
        return;
    }
    var end = goal.center;
    let span = distance(source.center, goal.center);
    let head = min(6.0 * usual_width + 2.5 * width, 0.6 * (span - source.radius - goal.radius));
    if arrows && head > 0.0 {
        let back = (source.center - goal.center) / span;
        let aside = 0.38 * head * vec2f(-back.y, back.x);
        end += back * (goal.radius + head);
        add_arrowhead(goal.center + back * goal.radius, end + aside, end - aside, tones.y);
    }
    add_line(source.center, end, tones, width);
}
