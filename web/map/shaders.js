// The programs that draw a map. As in the PNG, edges and specks add up in floating point and are then tone-mapped.

const SHADER_HEAD = `#version 300 es
precision highp float;
precision highp int;
precision highp sampler2D;
vec3 rgb(float color) { return vec3((ivec3(color) >> ivec3(16, 8, 0)) & 255) / 255.0; }
`;

// Shapes are read from a texture, since software drivers are very slow at instancing.
const SHAPE_HEAD = `${SHADER_HEAD}
uniform sampler2D shapes;
uniform vec2 size;
uniform float ratio;
vec4 part(int shape, int index) { return texelFetch(shapes, ivec2((shape & 1023) * 2 + index, shape >> 10), 0); }
vec2 corner() { return vec2((ivec2(50, 44) >> (gl_VertexID % 6)) & 1); }
void place(vec2 at) { gl_Position = vec4((at / size * 2.0 - 1.0) * vec2(1, -1), 0, 1); }
`;

/** @satisfies {Record<string, [vertex: string, fragment: string]>} */
export const SHADERS = {
  line: [
    `${SHAPE_HEAD}
    out vec4 ink;
    out vec2 across;
    void main() {
      vec4 ends = ratio * part(gl_VertexID / 6, 0), style = part(gl_VertexID / 6, 1);
      vec2 at = corner(), line = ends.zw - ends.xy;
      float width = ratio * style.z;
      across = vec2((at.y - 0.5) * (max(width, 1.0) + 1.0), width * (1.0 - style.w * at.x));
      ink = vec4(rgb(at.x > 0.0 ? style.y : style.x), 1) * (1.0 + 2.0 * style.w);
      place((at.x > 0.0 ? ends.zw : ends.xy) + vec2(-line.y, line.x) / max(length(line), 1e-6) * across.x);
    }`,
    `${SHADER_HEAD}
    in vec4 ink;
    in vec2 across;
    out vec4 sum;
    void main() { sum = ink * min(across.y, 1.0) * clamp(0.5 + 0.5 * max(across.y, 1.0) - abs(across.x), 0.0, 1.0); }`,
  ],
  hairline: [
    `${SHAPE_HEAD}
    out vec4 ink;
    void main() {
      vec4 ends = ratio * part(gl_VertexID / 2, 0), style = part(gl_VertexID / 2, 1);
      vec2 line = abs(ends.zw - ends.xy) + 1e-6;
      bool isFirst = gl_VertexID % 2 == 0;
      ink = vec4(rgb(isFirst ? style.x : style.y), 1) * ratio * style.z * length(line) / max(line.x, line.y);
      place(isFirst ? ends.xy : ends.zw);
    }`,
    `${SHADER_HEAD}
    in vec4 ink;
    out vec4 sum;
    void main() { sum = ink; }`,
  ],
  speck: [
    `${SHAPE_HEAD}
    flat out vec4 ink;
    flat out vec3 square;
    void main() {
      vec4 node = part(gl_VertexID, 0), style = part(gl_VertexID, 1);
      float area = 3.14159 * pow(max(ratio * node.z, 0.4), 2.0), side = max(sqrt(area), 1.0);
      ink = vec4(rgb(style.x), 1) * style.y * area / (side * side);
      square = vec3(ratio * node.x, size.y - ratio * node.y, side);
      gl_PointSize = side + 1.0;
      place(ratio * node.xy);
    }`,
    `${SHADER_HEAD}
    flat in vec4 ink;
    flat in vec3 square;
    out vec4 sum;
    void main() {
      vec2 overlap = clamp(0.5 + 0.5 * square.z - abs(gl_FragCoord.xy - square.xy), 0.0, 1.0);
      sum = ink * overlap.x * overlap.y;
    }`,
  ],
  disc: [
    `${SHAPE_HEAD}
    flat out vec4 fill;
    out vec3 offset;
    void main() {
      vec4 node = ratio * part(gl_VertexID / 6, 0), style = part(gl_VertexID / 6, 1);
      fill = vec4(rgb(style.x), style.y);
      offset = vec3((2.0 * corner() - 1.0) * (node.z + 0.5), node.z);
      place(node.xy + offset.xy);
    }`,
    `${SHADER_HEAD}
    uniform float background;
    flat in vec4 fill;
    in vec3 offset;
    out vec4 color;
    void main() {
      float inside = offset.z + 0.5 - length(offset.xy);
      vec2 cover = fill.a * clamp(vec2(inside, inside - 0.11 * offset.z), 0.0, 1.0);
      color = vec4(mix(fill.rgb, rgb(background), 0.7) * (cover.x - cover.y) + fill.rgb * cover.y, cover.x);
    }`,
  ],
  compose: [
    `${SHADER_HEAD}
    void main() { gl_Position = vec4((ivec2(gl_VertexID) >> ivec2(0, 1) & 1) * 4 - 1, 0, 1); }`,
    `${SHADER_HEAD}
    uniform sampler2D edges, specks, discs;
    uniform float background, haze, glow, ceiling, gain, contrast, lean, share, peak, lone;
    out vec4 color;
    void main() {
      ivec2 at = ivec2(gl_FragCoord.xy);
      vec3 pixel = rgb(background);
      vec4 sum = texelFetch(edges, at, 0) / share;
      if (sum.a > 1e-6) {
        float exposure = pow(gain * max(sum.a, 1.0), contrast);
        float opacity = ceiling * exposure / (1.0 + exposure) * min(sum.a, 1.0);
        pixel = mix(pixel, mix(sum.rgb / sum.a, rgb(haze), lean), opacity);
      }
      sum = texelFetch(specks, at, 0);
      if (sum.a > 1e-6) {
        float level = min(log(1.0 + sum.a) / log(1.0 + peak), 1.0);
        float opacity = (1.0 - exp(-1.7 * sum.a)) * min(lone + 0.9 * level, 1.0);
        pixel = mix(pixel, mix(sum.rgb / sum.a, rgb(glow), 0.55 * level * level * level * level), opacity);
      }
      sum = texelFetch(discs, at, 0);
      color = vec4(pixel * (1.0 - sum.a) + sum.rgb, 1);
    }`,
  ],
};
