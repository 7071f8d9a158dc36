//! The text of a page.

use quick_xml::escape::escape;

use super::blocks::deflated;
use super::script;
use super::still::Still;
use crate::picture::style::{Hex, Style, one_line};

/// Lets the page ask for nothing outside itself.
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:";

pub(in crate::picture) fn document(style: &Style, still: &Still, data: &[u8]) -> String {
    let title = escape(one_line(style.choices.picture.title.as_deref().unwrap_or("Map")));
    let (background, text) = (Hex(style.palette.background), Hex(style.palette.text));
    let (media_type, loader) = (still.media_type, script::loader());
    let [picture, code, data] = [&still.bytes[..], &deflated(script::map().as_bytes()), data].map(base64);
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>
body {{ margin: 0; background: {background}; color: {text}; font: 14px system-ui, sans-serif; }}
#still, #map {{ position: fixed; inset: 0; }}
#still {{ display: flex; flex-direction: column; text-align: center; }}
#still img {{ flex: 1; min-height: 0; object-fit: contain; }}
#map:empty {{ display: none; }}
</style>
</head>
<body>
<div id="still">
<p id="reason" role="status">This is a still picture. The live map is opening, if JavaScript is on.</p>
<img alt="The map, as a still picture" src="data:{media_type};base64,{picture}">
</div>
<main id="map"></main>
<script type="module">
{loader}</script>
<script type="application/octet-stream" id="code">{code}</script>
<script type="application/octet-stream" id="data">{data}</script>
</body>
</html>
"#
    )
}

fn base64(bytes: &[u8]) -> String {
    const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let mut text = String::with_capacity(bytes.len().div_ceil(3) * 4);
    for three in bytes.chunks(3) {
        let bits = three.iter().fold(0, |bits, &byte| bits << 8 | usize::from(byte)) << (24 - 8 * three.len());
        for at in 0..4 {
            text.push(if at <= three.len() { DIGITS[bits >> (18 - 6 * at) & 63].into() } else { '=' });
        }
    }
    text
}
