//! Browsers all decompress gzip, but with xz the engine's module is a third smaller.

#![cfg(target_arch = "wasm32")]

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn unpack(mut packed: &[u8]) -> Result<Vec<u8>, JsError> {
    let mut bytes = Vec::new();
    lzma_rs::xz_decompress(&mut packed, &mut bytes)?;
    Ok(bytes)
}
