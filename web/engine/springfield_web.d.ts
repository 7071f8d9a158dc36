// The module that wasm-bindgen makes of this crate, and the JSON that goes in and out.

export function initSync(options: { module: WebAssembly.Module }): unknown;
/** A `Catalog`. */
export function catalog(): string;
export function reportPanics(receiver: (message: string) => void): void;

export class Runner {
  constructor(onPreview: (points: Float32Array, ends: Uint32Array | null) => void);
  setFiles(names: string[], contents: Uint8Array[]): void;
  /** It takes a `Request`, tells each `SceneEvent`, and throws a `Failure`. It gives nothing if it is cancelled. */
  run(request: string, onEvent: (event: string) => void, cancelled: Promise<unknown>): Promise<Bytes | undefined>;
}

export type Bytes = Uint8Array<ArrayBuffer>;
export type Value = string | number | boolean;
/** Options, by their names in scenes. */
export type Values = Record<string, Value>;

export interface Request {
  graph: { file: string } | { generator: string };
  read: Values;
  jobs: { kind: string; options: Values }[];
  picture: Values;
  output: string;
}

/** A piece of a note or of an error, and the option that is named after it. */
export interface Part {
  text: string;
  option?: string;
  value?: Value | null;
}

export interface Failure {
  parts: Part[];
  needsRestart: boolean;
}

export interface Column {
  name: string;
  isNumeric: boolean;
}

export interface Loaded {
  type: "loaded";
  nodes: number;
  edges: number;
  isDirected: boolean;
  isWeighted: boolean;
  columns: Column[];
  edgeColumns: Column[];
  summary: {
    format: string;
    direction_assumed: boolean;
    self_loops: number;
    duplicate_edges: number;
    weights_are: string | null;
    source_column: string | null;
    target_column: string | null;
    weight_column: string | null;
  } | null;
  notes: Part[][];
}

export interface JobReport {
  name: string;
  iterations: number;
  stop: "completed" | "converged" | "settled" | "iteration-cap";
  remark?: string;
}

export type SceneEvent =
  | Loaded
  | { type: "progress"; job: string; phase: number; iteration: number; share: number | null }
  | { type: "finished"; report: JobReport }
  | { type: "note"; parts: Part[] };

export interface Kind {
  name: string;
  /** Its name in events. */
  job: string;
  /** In Markdown. */
  doc: string;
  columns: { name: string; hasGroups: boolean }[];
  options: {
    name: string;
    doc: string;
    type: "flag" | "number" | "choice" | "text";
    choices: string[];
    default: Value | null;
  }[];
}

export interface Catalog {
  layouts: Kind[];
  measures: Kind[];
}
