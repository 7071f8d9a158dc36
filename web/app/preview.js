// Draws a layout while it runs, moving smoothly from each set of positions to the next.

const VERTEX_SHADER = `#version 300 es
layout(location = 0) in vec2 point;
uniform vec2 scale;
uniform float size;
out vec3 color;
void main() {
  gl_Position = vec4(point * scale, 0, 1);
  gl_PointSize = size;
  color = mix(vec3(0.22, 0.71, 1), vec3(1, 0.36, 0.54), smoothstep(-1.0, 1.0, point.x - 0.5 * point.y));
}`;
const FRAGMENT_SHADER = `#version 300 es
precision mediump float;
uniform float opacity;
uniform bool isDisc;
in vec3 color;
out vec4 pixel;
void main() {
  float cover = isDisc ? 1.0 - smoothstep(0.35, 0.55, length(gl_PointCoord - 0.5)) : 1.0;
  pixel = vec4(color, 1) * opacity * cover;
}`;
/** The milliseconds in which a node covers two thirds of its way. */
const EASING = 90;
/** The frame is set by a sample of the nodes, without this share at each end. */
const OUTLIERS = 0.005;
const SAMPLE = 2000;

export class Preview {
  /** @type {Float32Array} */
  #shown = new Float32Array();
  /** @type {Float32Array} */
  #target = new Float32Array();
  #endCount = 0;
  #frame = 0;
  #targetTime = 0;
  /** @type {{gl: WebGL2RenderingContext, program: WebGLProgram} | null} */
  #device = null;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
  }

  /**
   * @param {Float32Array} points x and y of each node
   * @param {Uint32Array | null} ends those of the edges to draw, for a new layout
   */
  show(points, ends) {
    this.#device ??= openDevice(this.canvas);
    if (!this.#device) return;
    const { gl } = this.#device;
    this.#target = framed(points);
    this.#targetTime = performance.now();
    if (ends) {
      gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, ends, gl.STATIC_DRAW);
      [this.#shown, this.#endCount] = [points.slice(), ends.length];
    }
    this.canvas.hidden = false;
    this.#frame ||= requestAnimationFrame((time) => this.#draw(time, time));
  }

  hide() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    this.canvas.hidden = true;
  }

  /**
   * @param {number} time
   * @param {number} before that of the last frame
   */
  #draw(time, before) {
    if (!this.#device) return;
    const [{ gl, program }, { canvas }, shown, target] = [this.#device, this, this.#shown, this.#target];
    const share = 1 - Math.exp((before - time) / EASING);
    for (let index = 0; index < shown.length; index++) shown[index] += share * (target[index] - shown[index]);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((it) => Math.round(it * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const [side, nodes] = [0.82 * Math.min(width, height), shown.length / 2];
    const uniform = (/** @type {string} */ name) => gl.getUniformLocation(program, name);
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.bufferData(gl.ARRAY_BUFFER, shown, gl.STREAM_DRAW);
    gl.uniform2f(uniform("scale"), side / width, side / height);
    gl.uniform1f(uniform("size"), Math.max(1.5, Math.min((0.3 * side) / Math.sqrt(nodes), 12 * devicePixelRatio)));
    gl.uniform1i(uniform("isDisc"), 0);
    gl.uniform1f(uniform("opacity"), Math.min(25 / Math.sqrt(this.#endCount + 1), 0.45));
    gl.drawElements(gl.LINES, this.#endCount, gl.UNSIGNED_INT, 0);
    gl.uniform1i(uniform("isDisc"), 1);
    gl.uniform1f(uniform("opacity"), Math.min(200 / Math.sqrt(nodes), 1));
    gl.drawArrays(gl.POINTS, 0, nodes);
    const isMoving = before - this.#targetTime < 5 * EASING;
    this.#frame = isMoving ? requestAnimationFrame((next) => this.#draw(next, time)) : 0;
  }
}

/**
 * Without WebGL2 there is none, and the map says so in the end.
 * @param {HTMLCanvasElement} canvas
 */
function openDevice(canvas) {
  const gl = canvas.getContext("webgl2", { antialias: false, depth: false });
  if (!gl) return null;
  const program = gl.createProgram();
  for (const [type, code] of /** @type {const} */ ([
    [gl.VERTEX_SHADER, VERTEX_SHADER],
    [gl.FRAGMENT_SHADER, FRAGMENT_SHADER],
  ])) {
    const shader = /** @type {WebGLShader} */ (gl.createShader(type));
    gl.shaderSource(shader, code);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
  gl.enableVertexAttribArray(0);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  gl.enable(gl.BLEND);
  gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  return { gl, program };
}

/**
 * Moves and scales `points` so that nearly all lie from -1 to 1.
 * @param {Float32Array} points
 */
function framed(points) {
  const [nodes, count] = [points.length / 2, Math.min(points.length / 2, SAMPLE)];
  const ranges = [0, 1].map((axis) => {
    const at = (/** @type {unknown} */ _, /** @type {number} */ index) => Math.floor((index * nodes) / count);
    const values = Float32Array.from(Array.from({ length: count }, at), (node) => points[2 * node + axis] || 0).sort();
    const skipped = Math.floor(OUTLIERS * count);
    return [values[skipped], values[count - 1 - skipped]];
  });
  const middles = ranges.map(([low, high]) => (low + high) / 2);
  const reach = Math.max(...ranges.map(([low, high]) => high - low)) / 2 || 1;
  for (let index = 0; index < points.length; index++) points[index] = (points[index] - middles[index & 1]) / reach || 0;
  return points;
}
