// The module that wasm-bindgen makes of this crate.

export function initSync(options: { module: BufferSource }): unknown;
export function unpack(packed: Uint8Array): Uint8Array<ArrayBuffer>;
