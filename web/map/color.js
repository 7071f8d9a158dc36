// Colours as 0xRRGGBB.

/**
 * `from`, moved `share` of the way to `to`.
 * @param {number} from
 * @param {number} to
 * @param {number} share
 */
export function mix(from, to, share) {
  let mixed = 0;
  for (let shift = 0; shift < 24; shift += 8) {
    mixed |= Math.round(((from >> shift) & 255) * (1 - share) + ((to >> shift) & 255) * share) << shift;
  }
  return mixed;
}

/** @param {number} color */
export function hex(color) {
  return `#${(color & 0xffffff).toString(16).padStart(6, "0")}`;
}
