// Path counts outgrow any float, so they are a mantissa and an exponent. Few do, and the others are stored and added as
// plain floats. One that has an exponent is stored with a minus sign.

struct Wide {
    mantissa: vec4f,
    exponent: vec4i,
}

// Products and sums of plain counts stay far within an f32.
const PLAIN_EXPONENT = 48;
const EXPONENT_OF_ZERO = -0x20000000;

fn power_of_two(exponent: vec4i) -> vec4f {
    return bitcast<vec4f>(vec4u(clamp(exponent + 127, vec4i(), vec4i(254))) << vec4u(23u));
}

fn place_of_exponents(slot: u32) -> u32 {
    return 2u * (shape.node_count << shape.slot_bits) + slot;
}

fn stored_counts(slot: u32) -> vec4f {
    return bitcast<vec4f>(paths[slot]);
}

fn counts_of(slot: u32, stored: vec4f) -> Wide {
    if all(stored >= vec4f()) { return Wide(stored, vec4i()); }
    return Wide(abs(stored), select(vec4i(), bitcast<vec4i>(paths[place_of_exponents(slot)]), stored < vec4f()));
}

fn set_counts(slot: u32, counts: Wide) {
    let shift = vec4i(bitcast<vec4u>(counts.mantissa) >> vec4u(23u)) - 127;
    let exponent = select(counts.exponent + shift, vec4i(), counts.mantissa == vec4f());
    let mantissa = counts.mantissa * power_of_two(-shift);
    let is_plain = abs(exponent) <= vec4i(PLAIN_EXPONENT);
    paths[slot] = bitcast<vec4u>(select(-mantissa, mantissa * power_of_two(exponent), is_plain));
    if !all(is_plain) { paths[place_of_exponents(slot)] = bitcast<vec4u>(exponent); }
}

fn add(a: Wide, b: Wide) -> Wide {
    if all((a.exponent | b.exponent) == vec4i()) { return Wide(a.mantissa + b.mantissa, vec4i()); }
    let left = select(a.exponent, vec4i(EXPONENT_OF_ZERO), a.mantissa == vec4f());
    let right = select(b.exponent, vec4i(EXPONENT_OF_ZERO), b.mantissa == vec4f());
    let exponent = max(left, right);
    return Wide(a.mantissa * power_of_two(left - exponent) + b.mantissa * power_of_two(right - exponent), exponent);
}

fn choose(no: Wide, yes: Wide, bits: u32) -> Wide {
    return Wide(select(no.mantissa, yes.mantissa, flags_of(bits)), select(no.exponent, yes.exponent, flags_of(bits)));
}
