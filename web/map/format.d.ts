// The data of a map, as src/picture/page writes it: the length of the header in four bytes, the header as deflated
// JSON, and the blocks. Lengths are pixels of the still picture. Nodes are numbered along a Hilbert curve.

/** Deflated bytes: where they start after the header, and how many there are. */
export type Block = [start: number, length: number];

/** Unsigned 32-bit integers: a code for each, and the low bits of those from 128 up. */
export type Integers = { codes: Block; bits: Block };

/** Each cell is UTF-8 that ends in the byte 255, or is a whole number plus one. Empty text and 0 are missing cells. */
export type StoredCells = { text: Block } | { whole: Integers };

/** The differences from point to point in steps of `grid`, with the sign in the lowest bit. */
export type Points = { x: Integers; y: Integers; grid: number };

/** The number of points in each line, and the indices of those that only stand for a break in theirs. */
export type Lines = { counts: Integers; points: Points; breaks: Integers };

/** A line of text and its middle. */
export type Text = { text: string; x: number; y: number; size: number };

export type Theme = "dark" | "light";
export type Themed<T> = Record<Theme, T>;

/** Colours are 0xRRGGBB. */
export type Palette = {
  background: number;
  text: number;
  quietText: number;
  glow: number;
  haze: number;
};

/** Nodes or edges of one colour are a class. */
export type Coloring = {
  title: string;
  classes: Integers;
  /** The colour of each class, as 0xAARRGGBB. */
  colors: Themed<Integers>;
  /** For each class, one more than its row of the legend, or 0. */
  rowOfClass: Integers;
  /** A row without a colour stands for groups of many colours. */
  rows: { label: string; color: Themed<number> | null }[];
  /** The low, middle and high values of the ramp, if there is one. */
  ticks: string[] | null;
  ramp: Themed<number[]>;
};

/** A node's area is linear in its value, from the first of `radii` to the second. */
export type Sizing = {
  range: [number, number];
  radii: [number, number];
  typical: number;
  /** How many typical nodes cover a pixel where they are densest. */
  peakCover: number;
  key: [radius: number, label: string][];
};

export type NodeColumn = {
  name: string;
  /** The page counts the degree itself, and the density has only colours. */
  cells: StoredCells | "degree" | null;
  coloring: Coloring;
  sizing: Sizing | null;
};

/** How the number of edges over a pixel becomes its colour. */
export type Tone = { width: number; ceiling: number; gain: number; contrast: number; lean: number };

/** Level `i` suits a zoom of 2^i. Nodes are `growth` times as large there. */
export type Level = { growth: number; plain: Themed<Tone>; onRamp: Themed<Tone> };

/** Edges are sorted by their lower end, and then by the other. */
export type Edges = {
  directed: boolean;
  shown: boolean;
  arrows: boolean;
  /** For each node, the edges whose lower end it is. */
  counts: Integers;
  /** How far the other end is from that of the node's last edge, or from the node. */
  gaps: Integers;
  /** 1 for an edge that starts at its higher end. */
  reversed: Integers | null;
  /** An index into `factors` for each edge. */
  widths: { steps: Integers; factors: number[] } | null;
  /** Widths against the usual one, and their values. */
  widthKey: { title: string; rows: [factor: number, label: string][] } | null;
  /** None if edges take the colours of their nodes. */
  coloring: Coloring | null;
  /** The points between the ends of each edge. */
  bends: Lines | null;
  columns: { name: string; cells: StoredCells }[];
};

export type Header = {
  version: number;
  title: string | null;
  textSize: number | null;
  caption: string | null;
  theme: Theme;
  palettes: Themed<Palette>;
  font: Block | null;
  width: number;
  height: number;
  centers: Points;
  /** In 256ths: what depth and crowding leave of each radius. */
  shares: Integers;
  /** In 255ths: what depth leaves of each colour. */
  strengths: Integers | null;
  ids: StoredCells;
  columns: NodeColumn[];
  /** Indices into `columns`. */
  color: number;
  size: number;
  label: number | null;
  /** The nodes that the still picture labels. */
  labelled: number[];
  /** Those among them that the user has listed. */
  listed: number[];
  /** The groups of the first colouring that are named on the map, each with one of its nodes. */
  groupNames: (Text & { member: number })[];
  legend: boolean;
  edges: Edges;
  levels: Level[];
  route: { nodes: number[]; lines: Lines; width: number; description: string | null } | null;
  /** The grid, the degrees and the scale bar of a geographic map, in the colour of the text. */
  ground: { lines: Lines; styles: [width: number, opacity: number][]; texts: Text[] } | null;
};
