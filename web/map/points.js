// Points and lines, in pixels of the still picture.

/** @import { Archive } from "./archive.js" */
/** @import { Lines, Points } from "./format.js" */
/** @typedef {NonNullable<Awaited<ReturnType<typeof readLines>>>} Polylines */

/**
 * @param {Archive} archive
 * @param {Points} points
 */
export async function readPoints(archive, points) {
  const [x, y] = await Promise.all([archive.integers(points.x), archive.integers(points.y)]);
  return { x: addSteps(x, points.grid), y: addSteps(y, points.grid) };
}

/**
 * Line `i` has the points from `starts[i]` up to `starts[i + 1]`. An `x` of NaN is a break in it.
 * @param {Archive} archive
 * @param {Lines | null | undefined} lines
 */
export async function readLines(archive, lines) {
  if (!lines) return null;
  const [{ x, y }, counts] = await Promise.all([readPoints(archive, lines.points), archive.integers(lines.counts)]);
  for (const point of await archive.integers(lines.breaks)) x[point] = Number.NaN;
  const starts = new Uint32Array(counts.length + 1);
  for (let line = 0; line < counts.length; line++) starts[line + 1] = starts[line] + counts[line];
  return { starts, x, y };
}

/**
 * @param {Uint32Array} steps
 * @param {number} grid
 */
function addSteps(steps, grid) {
  const coordinates = new Float32Array(steps.length);
  for (let node = 0, sum = 0; node < steps.length; node++) {
    sum += (steps[node] >>> 1) ^ -(steps[node] & 1);
    coordinates[node] = sum * grid;
  }
  return coordinates;
}
