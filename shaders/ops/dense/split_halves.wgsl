// Prepares 16 rows of a factor for the tensor cores. Each row is scaled by a power of two into the range of f16, and
// each element is split into a high and a low f16. Every 16 depths give a block of highs and then one of lows.

// A row's largest element is brought to between this power of two and the next.
const TOP_EXPONENT = 14;

var<storage, read_write> halves: array<vec2u>;
var<storage, read_write> exponents: array<vec4i>;
var<workgroup> largest: array<atomic<u32>, 16>;

fn exponent_bits(values: vec4f) -> vec4u {
    return (bitcast<vec4u>(values) >> vec4u(23u)) & vec4u(0xffu);
}

fn packed(values: vec4f) -> vec2u {
    return vec2u(pack2x16float(values.xy), pack2x16float(values.zw));
}

fn write_row(at: u32, values: vec4f, exponent: i32) {
    let scaled = values * power_of_two(vec4i(-exponent));
    // Rounded in its bits, since a compiler may drop a conversion to f16 and back.
    let high = bitcast<vec4f>((bitcast<vec4u>(scaled) + 0x1000u) & vec4u(0xffffe000u));
    halves[at] = packed(high);
    halves[at + 64u] = packed(scaled - high);
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    // Sixteen threads make one block.
    let quad = lane / 4u % 4u;
    let first = lane / 16u * 16u + lane % 4u * 4u;
    let row = 16u * group + 4u * quad;
    let blocks = (operands.depth + 15u) / 16u;

    if lane < 16u { atomicStore(&largest[lane], 0u); }
    workgroupBarrier();
    var bits = vec4u();
    for (var k = first; k < operands.depth; k += 256u) {
        let block = by_depth(a_lines(row, depths_from(k, true)), A_ALONG_DEPTH, k, true);
        bits = max(bits, max(exponent_bits(block[0]), exponent_bits(block[1])));
        bits = max(bits, max(exponent_bits(block[2]), exponent_bits(block[3])));
    }
    for (var index = 0u; index < 4u; index++) { atomicMax(&largest[4u * quad + index], bits[index]); }
    workgroupBarrier();
    for (var index = 0u; index < 4u; index++) { bits[index] = atomicLoad(&largest[4u * quad + index]); }
    let exponent = max(vec4i(bits) - 127 - TOP_EXPONENT, vec4i(-126));
    if first == 0u { exponents[row / 4u] = exponent; }

    // Backwards, because the end of the rows is still in the cache.
    for (var step = (blocks + 15u) / 16u; step > 0u; step--) {
        let k = first + 256u * (step - 1u);
        if k >= 16u * blocks { continue; }
        let rows = transpose(by_depth(a_lines(row, depths_from(k, true)), A_ALONG_DEPTH, k, true));
        let at = (group * blocks + k / 16u) * 128u + quad * 16u + lane % 4u;
        write_row(at, rows[0], exponent.x);
        write_row(at + 4u, rows[1], exponent.y);
        write_row(at + 8u, rows[2], exponent.z);
        write_row(at + 12u, rows[3], exponent.w);
    }
}
