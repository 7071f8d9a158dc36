// Graphs to try. scripts/web copies their files from scenes/data.

import { settingsFor } from "./settings.js";

/** @import { Settings } from "./settings.js" */

/** @typedef {{name: string, about: string, credit: string, files?: string[], generator?: string} & Partial<Settings>} Sample */

const GENERATED = "Generated on this computer.";
const read = { directed: false };

/** @type {Sample[]} */
export const SAMPLES = [
  {
    name: "Les Misérables",
    about: "77 characters, joined by the chapters that they share",
    credit: "From Knuth, The Stanford GraphBase (1993).",
    files: ["miserables.csv"],
    read,
    view: { color: "communities", size: "pagerank" },
  },
  {
    name: "A karate club",
    about: "34 members, with a table of the sides that they took",
    credit: "From Zachary, An information flow model for conflict and fission in small groups (1977).",
    files: ["karate.csv", "karate-members.csv"],
    read,
    view: { color: "column:side", size: "betweenness" },
  },
  {
    name: "Flights",
    about: "28 airports, placed by latitude and longitude",
    credit: "The airports are real, and the flights are made up.",
    files: ["flights.csv", "airports.csv"],
    read,
    view: { color: "column:region" },
  },
  {
    name: "A social network",
    about: "20,000 people in communities",
    credit: GENERATED,
    generator: "Communities(node_count: 20000)",
    view: { color: "column:community" },
  },
  {
    name: "Roads",
    about: "10,000 junctions, to be untangled from the edges alone",
    credit: GENERATED,
    generator: "Roads(node_count: 10000)",
  },
  {
    name: "A large tree",
    about: "200,000 nodes, to give a GPU some work",
    credit: GENERATED,
    generator: "Tree(node_count: 200000)",
  },
];

/** @param {Sample} sample */
export async function fetchSample({ name, about: _, credit, files = [], generator, ...chosen }) {
  const fetchFile = async (/** @type {string} */ name) => {
    const response = await fetch(new URL(`../samples/${name}`, import.meta.url));
    if (!response.ok) throw new Error(`the server answered ${response.status} for ${name}`);
    return new File([await response.blob()], name);
  };
  return settingsFor({ name, credit, generator, files: await Promise.all(files.map(fetchFile)) }, chosen);
}
