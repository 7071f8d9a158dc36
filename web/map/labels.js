// Chooses the nodes to label and places their text, so that none covers another.

import { clamp } from "./camera.js";
import { hex, mix } from "./color.js";

/** @import { Box, View } from "./camera.js" */
/** @import { Scene } from "./scene.js" */
/** @typedef {{text: string, size: number, box: Box, leader: number[] | null, ring?: Disc, groupColor?: number}} Label */
/** @typedef {{node: number, x: number, y: number, radius: number}} Disc */

/** With at most this many nodes in view, all are labelled. */
const FEW_NODES = 150;
/** Past this zoom, the name of a group would lie far from most of it. */
const MOST_ZOOM_FOR_GROUPS = 4;
/** In square pixels of the map. On a phone, all the labels of the picture would hide it. */
const ROOM_FOR_LABEL = 4000;
/** In a crowd, a labelled node smaller than this gets a ring. */
const SPOT_RADIUS = 4;
const MOST_LETTERS = 40;
/** Labels try not to cover this many of the largest nodes in view. */
const AVOIDED_NODES = 300;
/** This many labels may move away from a crowded node, by these multiples of their size, at the end of a line. */
const LED_LABELS = 16;
const LEADS = [0, 1.2, 2.4, 4, 6];
/** Where a label may lie from its node, best first. */
const SIDES = [1, 0, -1, 0, 0, -1, 0, 1, 1, -1, 1, 1, -1, -1, -1, 1];

export class Labeler {
  /**
   * Labels keep their sides where they can, or they would jump about as the map moves.
   * @type {Map<number, number>}
   */
  #sides = new Map();

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {string} family
   */
  constructor(context, family) {
    this.context = context;
    this.family = family;
  }

  /**
   * The labels of the still picture, and more as the map is zoomed.
   * @param {Scene} scene
   * @param {Box[]} taken
   */
  forView(scene, taken) {
    const { header } = scene.graph;
    const { sizes } = scene.appearance;
    const first = sizes.name === header.columns[header.size].name ? header.labelled : header.listed;
    const zoomed = Math.max(Math.log2(scene.zoom), 0);
    // A picture without labels has bare numbers for names, or was told to have none, so they come later.
    const more = clamp(16 * (header.labelled.length ? zoomed : zoomed - 1), 0, 60);
    const room = Math.max(
      (header.width * header.height * scene.view.scale ** 2) / ROOM_FOR_LABEL,
      header.listed.length,
      10,
    );
    const wanted = Math.min(
      scene.visibleCount <= FEW_NODES && zoomed > 0.2 ? FEW_NODES : header.labelled.length + more,
      room,
    );
    const largest = [];
    for (let at = 0; at < sizes.ranking.length && largest.length < Math.max(wanted, AVOIDED_NODES); at++) {
      if (scene.visible[sizes.ranking[at]]) largest.push(sizes.ranking[at]);
    }
    const nodes = [...new Set([...first.filter((node) => scene.visible[node]), ...largest])];
    const groups = this.#groupNames(scene, taken);
    const boxes = [...taken, ...groups.map((name) => name.box)];
    return [...this.place(scene, nodes.slice(0, wanted), largest.slice(0, AVOIDED_NODES), boxes), ...groups];
  }

  /**
   * The names that the still picture gives its groups, while those are shown.
   * @param {Scene} scene
   * @param {Box[]} taken
   */
  #groupNames({ graph: { header }, appearance: { colors }, view, zoom, palette }, taken) {
    /** @type {Label[]} */
    const labels = [];
    if (zoom > MOST_ZOOM_FOR_GROUPS || colors.coloring !== header.columns[header.color].coloring) return labels;
    for (const { text, member, ...name } of header.groupNames) {
      const size = Math.max(Math.round(name.size * view.homeScale), 13);
      this.setFont(size, true);
      const [x, y] = [view.left + name.x * view.scale, view.top + name.y * view.scale];
      const [across, down] = [this.context.measureText(text).width / 2 + 0.15 * size, 0.6 * size];
      const box = { left: x - across, top: y - down, right: x + across, bottom: y + down };
      const isCovered = [...taken, ...labels.map((label) => label.box)].some((other) => overlap(box, other));
      if (colors.mixed[member] < 0 || isCovered) continue;
      labels.push({ text, size, box, leader: null, groupColor: mix(colors.own[member], palette.text, 0.35) });
    }
    return labels;
  }

  /**
   * @param {Scene} scene
   * @param {number[]} nodes to label in this order, where there is room
   * @param {number[]} avoided
   * @param {Box[]} taken
   */
  place(scene, nodes, avoided, taken) {
    const { width, height, homeScale } = scene.view;
    const largest = scene.appearance.sizes.sizing.radii[1];
    const { textSize, listed } = scene.graph.header;
    const base = textSize ? Math.max(textSize * homeScale, 9) : clamp(Math.sqrt(width * height) / 70, 11, 14);
    const discs = avoided.map((node) => ({ node, x: scene.x(node), y: scene.y(node), radius: scene.radius(node) }));
    const [boxes, sides] = [[...taken], new Map()];
    /** @type {Label[]} */
    const labels = [];
    for (const [rank, node] of nodes.entries()) {
      const size = Math.round(base * (0.88 + 0.3 * Math.min(scene.appearance.sizes.radii[node] / largest, 1)));
      const text = shorten(scene.graph.name(node), MOST_LETTERS);
      this.setFont(size);
      const across = this.context.measureText(text).width + 0.3 * size;
      const own = { node, x: scene.x(node), y: scene.y(node), radius: scene.radius(node) };
      if (taken.some((box) => distanceTo(box, own.x, own.y) === 0)) continue;
      const leads = rank < LED_LABELS ? LEADS : [0];
      const reach = own.radius + across + (leads[leads.length - 1] + 2) * size;
      const near = discs.filter(
        (disc) => disc.node !== node && Math.hypot(disc.x - own.x, disc.y - own.y) < reach + disc.radius,
      );
      let best = null;
      for (const lead of leads)
        best ??= this.#bestSpot(scene.view, own, { across, size, lead: lead * size }, near, boxes);
      // The first node, and one that the user has listed, is labelled even in a crowd.
      if (rank === 0 || listed.includes(node))
        for (const lead of LEADS)
          best ??= this.#bestSpot(scene.view, own, { across, size, lead: (lead + 1) * size }, [], boxes);
      if (!best) continue;
      sides.set(node, best.side);
      boxes.push(best.box);
      const ring = own.radius < SPOT_RADIUS && avoided.length > FEW_NODES ? own : undefined;
      labels.push({ text, size, box: best.box, leader: best.leader, ring });
    }
    this.#sides = sides;
    return labels;
  }

  /**
   * Of the free places `lead` away from a node, the one that covers the least of others.
   * @param {View} view
   * @param {Disc} own
   * @param {{across: number, size: number, lead: number}} text
   * @param {Disc[]} others
   * @param {Box[]} taken
   */
  #bestSpot(view, own, { across, size, lead }, others, taken) {
    let best = null;
    for (let side = 0; side < SIDES.length; side += 2) {
      const [right, down] = [SIDES[side], SIDES[side + 1]];
      const out = (/** @type {number} */ by) => {
        const reach = (own.radius + by) / Math.hypot(right, down);
        return [own.x + right * reach, own.y + down * reach];
      };
      const [x, y] = out(lead + 0.2 * size);
      const [left, top] = [x + ((right - 1) * across) / 2, y + (down - 1) * 0.6 * size];
      const box = { left, top, right: left + across, bottom: top + 1.2 * size };
      if (left < 0 || top < 0 || box.right > view.width || box.bottom > view.height) continue;
      const way = lead ? [0.2, 0.4, 0.6, 0.8].map((share) => out(share * lead)) : [];
      if (taken.some((other) => overlap(box, other) || way.some(([x, y]) => distanceTo(other, x, y) === 0))) continue;
      let cost = this.#sides.get(own.node) === side ? -size : 0;
      for (const other of others) {
        const gap = distanceTo(box, other.x, other.y) - other.radius;
        // Nearer to a node as large as its own, it would seem to name that.
        if (gap < 0.35 * size && other.radius >= 0.8 * own.radius) cost = Number.POSITIVE_INFINITY;
        cost += Math.min(gap - 0.7 * size, 0) ** 2;
      }
      if (cost < (best?.cost ?? Number.POSITIVE_INFINITY)) {
        best = { box, side, cost, leader: lead ? [...out(0), ...out(lead)] : null };
      }
    }
    return best;
  }

  /**
   * @param {Scene} scene
   * @param {Label[]} labels
   */
  paint({ palette }, labels) {
    const { context } = this;
    context.beginPath();
    for (const { leader, ring } of labels) {
      if (ring) {
        context.moveTo(ring.x + ring.radius + 1, ring.y);
        context.arc(ring.x, ring.y, ring.radius + 1, 0, 2 * Math.PI);
      }
      if (!leader) continue;
      context.moveTo(leader[0], leader[1]);
      context.lineTo(leader[2], leader[3]);
    }
    Object.assign(context, { strokeStyle: hex(palette.text), lineWidth: 0.8 }).stroke();
    context.textAlign = "center";
    context.textBaseline = "middle";
    context.lineJoin = "round";
    context.strokeStyle = `${hex(palette.background)}d9`;
    for (const { text, size, box, groupColor } of labels) {
      const [x, y] = [(box.left + box.right) / 2, (box.top + box.bottom) / 2 + 0.05 * size];
      this.setFont(size, groupColor !== undefined);
      context.fillStyle = hex(groupColor ?? palette.text);
      context.lineWidth = 0.34 * size;
      context.strokeText(text, x, y);
      context.fillText(text, x, y);
    }
  }

  /** @param {number} size */
  setFont(size, isBold = false) {
    this.context.font = `${isBold ? 700 : 500} ${size}px ${this.family}`;
  }
}

/**
 * `text` on one line, cut to `most` letters.
 * @param {string} text
 * @param {number} most
 */
export function shorten(text, most) {
  const letters = [...text.replace(/[\s\p{Cc}]+/gu, " ").trim()];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : letters.join("");
}

/**
 * @param {Box} a
 * @param {Box} b
 */
function overlap(a, b) {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

/**
 * @param {Box} box
 * @param {number} x
 * @param {number} y
 */
function distanceTo(box, x, y) {
  return Math.sqrt((x - clamp(x, box.left, box.right)) ** 2 + (y - clamp(y, box.top, box.bottom)) ** 2);
}
