// WebGL2: programs, the layers that they draw on, and batches of shapes.

import { SHADERS } from "./shaders.js";

/** @typedef {keyof typeof SHADERS} ProgramName */
/** @typedef {"edges" | "specks" | "discs"} LayerName */

/** @type {LayerName[]} */
const LAYERS = ["edges", "specks", "discs"];
const SHAPES_IN_ROW = 1024;
const SHAPE_ROWS = 64;
const SHAPE_FLOATS = 8;

export class Device {
  /** @type {Map<LayerName, {texture: WebGLTexture, buffer: WebGLFramebuffer}>} */
  #layers = new Map();
  /** @type {Map<ProgramName, WebGLProgram>} */
  #programs = new Map();
  /** @type {WebGLSync | null} */
  #fence = null;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    const gl = canvas.getContext("webgl2", { antialias: false, depth: false, preserveDrawingBuffer: true });
    if (!gl) throw new Error("this browser has no WebGL2, or has it turned off");
    const hasFloats = gl.getExtension("EXT_color_buffer_float");
    if (!hasFloats && !gl.getExtension("EXT_color_buffer_half_float")) {
      throw new Error("this browser's WebGL2 cannot draw in floating point");
    }
    /** @type {WebGL2RenderingContext} */
    this.gl = gl;
    this.sumFormat = hasFloats && gl.getExtension("EXT_float_blend") ? gl.RGBA32F : gl.RGBA16F;
    this.#texture(LAYERS.length, gl.RGBA32F, 2 * SHAPES_IN_ROW, SHAPE_ROWS);
    gl.enable(gl.BLEND);
  }

  /**
   * Gives the canvas and its layers this size, and empties them.
   * @param {number} width
   * @param {number} height
   */
  clear(width, height) {
    const { gl } = this;
    const isResized = gl.canvas.width !== width || gl.canvas.height !== height;
    if (isResized) Object.assign(gl.canvas, { width, height });
    gl.viewport(0, 0, width, height);
    for (const [unit, name] of LAYERS.entries()) {
      const old = this.#layers.get(name);
      const buffer = old?.buffer ?? gl.createFramebuffer();
      gl.bindFramebuffer(gl.FRAMEBUFFER, buffer);
      if (isResized || !old) {
        if (old) gl.deleteTexture(old.texture);
        const texture = this.#texture(unit, name === "discs" ? gl.RGBA8 : this.sumFormat, width, height);
        gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
        this.#layers.set(name, { texture, buffer });
      }
      gl.clear(gl.COLOR_BUFFER_BIT);
    }
  }

  /**
   * @param {ProgramName} name
   * @param {LayerName | null} layer none for the canvas
   * @param {Record<string, number>} uniforms
   */
  use(name, layer, uniforms) {
    const { gl } = this;
    const program = this.#programs.get(name) ?? this.#link(name);
    const location = (/** @type {string} */ name) => gl.getUniformLocation(program, name);
    gl.useProgram(program);
    gl.bindFramebuffer(gl.FRAMEBUFFER, (layer && this.#layers.get(layer)?.buffer) ?? null);
    gl.blendFunc(gl.ONE, layer === "edges" || layer === "specks" ? gl.ONE : gl.ONE_MINUS_SRC_ALPHA);
    gl.uniform2f(location("size"), gl.canvas.width, gl.canvas.height);
    for (const [unit, name] of [...LAYERS, "shapes"].entries()) gl.uniform1i(location(name), unit);
    for (const [name, value] of Object.entries(uniforms)) gl.uniform1f(location(name), value);
  }

  /** Ends a frame. */
  submit() {
    this.gl.deleteSync(this.#fence);
    this.#fence = this.gl.fenceSync(this.gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    this.gl.flush();
  }

  get isBusy() {
    const { gl } = this;
    return this.#fence !== null && gl.getSyncParameter(this.#fence, gl.SYNC_STATUS) === gl.UNSIGNALED;
  }

  /** @param {ProgramName} name */
  #link(name) {
    const { gl } = this;
    const program = gl.createProgram();
    for (const [index, type] of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].entries()) {
      const shader = gl.createShader(type);
      if (!shader) continue;
      gl.shaderSource(shader, SHADERS[name][index]);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS) && !gl.isContextLost()) {
      throw new Error(`this browser's WebGL2 refuses a shader: ${gl.getProgramInfoLog(program)}`);
    }
    this.#programs.set(name, program);
    return program;
  }

  /**
   * @param {number} unit
   * @param {number} format
   * @param {number} width
   * @param {number} height
   */
  #texture(unit, format, width, height) {
    const { gl } = this;
    const texture = gl.createTexture();
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texStorage2D(gl.TEXTURE_2D, 1, format, width, height);
    for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) {
      gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
    }
    return texture;
  }
}

/** Shapes of one kind, which are drawn whenever enough have come together. */
export class Batch {
  #floats = new Float32Array(SHAPES_IN_ROW * SHAPE_ROWS * SHAPE_FLOATS);
  #count = 0;
  /** @type {Record<string, number>} */
  uniforms = {};

  /**
   * @param {Device} device
   * @param {ProgramName} program
   * @param {LayerName} layer
   * @param {1 | 2 | 6} vertices of a point, a line or a rectangle
   */
  constructor(device, program, layer, vertices) {
    this.device = device;
    this.program = program;
    this.layer = layer;
    this.vertices = vertices;
  }

  /** Takes two vectors, of geometry and of style, whose meaning is the program's. */
  add(x = 0, y = 0, z = 0, w = 0, s = 0, t = 0, p = 0, q = 0) {
    const floats = this.#floats;
    const at = this.#count++ * SHAPE_FLOATS;
    floats[at] = x;
    floats[at + 1] = y;
    floats[at + 2] = z;
    floats[at + 3] = w;
    floats[at + 4] = s;
    floats[at + 5] = t;
    floats[at + 6] = p;
    floats[at + 7] = q;
    if (at + SHAPE_FLOATS === floats.length) this.flush();
  }

  flush() {
    if (this.#count === 0) return;
    const { gl } = this.device;
    const rows = Math.ceil(this.#count / SHAPES_IN_ROW);
    this.device.use(this.program, this.layer, this.uniforms);
    gl.activeTexture(gl.TEXTURE0 + LAYERS.length);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 2 * SHAPES_IN_ROW, rows, gl.RGBA, gl.FLOAT, this.#floats);
    gl.drawArrays({ 1: gl.POINTS, 2: gl.LINES, 6: gl.TRIANGLES }[this.vertices], 0, this.#count * this.vertices);
    this.#count = 0;
  }
}
