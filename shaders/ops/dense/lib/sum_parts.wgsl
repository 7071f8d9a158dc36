// Adds up the values of `parts` threads, a power of two, that lie `gap` lanes apart, in a fixed order. Part 0 gets
// the sum. Every thread of the workgroup of 256 must call this.

var<workgroup> part_sums: array<vec4f, 256>;

fn sum_parts(value: vec4f, lane: u32, part: u32, parts: u32, gap: u32) -> vec4f {
    var sum = value;
    for (var half = parts / 2u; half > 0u; half /= 2u) {
        if (part >= half) & (part < 2u * half) { part_sums[lane] = sum; }
        workgroupBarrier();
        if part < half { sum += part_sums[lane + half * gap]; }
    }
    return sum;
}
