//! Pixels as a PNG file. Threads compress a few rows each, and their pieces follow each other as one zlib stream.

use std::io::{self, Write};

use flate2::write::DeflateEncoder;
use rayon::prelude::*;

use crate::picture::style::{Paper, Rgb, Style};

/// A piece is compressed without the bytes before it, which costs little at this size.
const PIECE_BYTES: usize = 1 << 18;
const LEVEL: u32 = 2;
const ZLIB_HEADER: [u8; 2] = [0x78, 0x5e];
/// A final block with nothing in it.
const LAST_BLOCK: [u8; 2] = [3, 0];
const PAETH_FILTER: u8 = 4;

pub(in crate::picture) fn encode(pixels: &[Rgb], style: &Style) -> Result<Vec<u8>, png::EncodingError> {
    let pieces = compressed(pixels.as_flattened(), 3 * style.width as usize)?;
    let mut bytes = Vec::with_capacity(pieces.iter().map(|piece| piece.len() + 12).sum::<usize>() + 1024);
    let mut encoder = png::Encoder::new(&mut bytes, style.width, style.height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    let density = style.paper.as_ref().map(Paper::pixels_per_meter);
    encoder.set_pixel_dims(density.map(|ppu| png::PixelDimensions { xppu: ppu, yppu: ppu, unit: png::Unit::Meter }));
    if let Some(title) = &style.title {
        encoder.add_itxt_chunk("Title".to_owned(), title.clone())?;
    }
    let mut writer = encoder.write_header()?;
    pieces.iter().try_for_each(|piece| writer.write_chunk(png::chunk::IDAT, piece))?;
    writer.finish()?;
    Ok(bytes)
}

/// The zlib stream of the filtered rows, in pieces.
fn compressed(bytes: &[u8], row_bytes: usize) -> io::Result<Vec<Vec<u8>>> {
    let (rows, piece_rows) = (bytes.len() / row_bytes, PIECE_BYTES.div_ceil(row_bytes));
    let (row, blank) = (|y: usize| &bytes[y * row_bytes..][..row_bytes], vec![0; row_bytes]);
    let piece = |top: usize| {
        let mut filtered = vec![PAETH_FILTER; piece_rows.min(rows - top) * (1 + row_bytes)];
        for (y, out) in (top..).zip(filtered.chunks_mut(1 + row_bytes)) {
            filter_row(row(y), y.checked_sub(1).map_or(&blank, row), &mut out[1..]);
        }
        let start = if top == 0 { ZLIB_HEADER.to_vec() } else { Vec::new() };
        let mut deflate = DeflateEncoder::new(start, flate2::Compression::new(LEVEL));
        deflate.write_all(&filtered)?;
        // This ends on a whole byte, and with no final block.
        Ok((deflate.flush_finish()?, (simd_adler32::adler32(&filtered.as_slice()), filtered.len())))
    };
    let pieces = (0..rows).into_par_iter().step_by(piece_rows).with_max_len(1).map(piece);
    let (mut pieces, sums): (Vec<_>, Vec<_>) = pieces.collect::<io::Result<Vec<_>>>()?.into_iter().unzip();
    pieces.push(LAST_BLOCK.into_iter().chain(sums.into_iter().fold(1, joined_adler).to_be_bytes()).collect());
    Ok(pieces)
}

fn filter_row(row: &[u8], above: &[u8], out: &mut [u8]) {
    const STRETCH: usize = 192;
    out.iter_mut().zip(&row[..3]).zip(above).for_each(|((out, byte), up)| *out = byte.wrapping_sub(*up));
    for (start, out) in (0..).step_by(STRETCH).zip(out[3..].chunks_mut(STRETCH)) {
        let (row, above) = (&row[start..][..3 + out.len()], &above[start..][..3 + out.len()]);
        // Much of a picture is background.
        if row == above { out.fill(0) } else { paeth(row, above, out) }
    }
}

/// Each byte after the first pixel, less the one to its left, above it or between those that is nearest to their
/// gradient.
fn paeth(row: &[u8], above: &[u8], out: &mut [u8]) {
    let neighbors = row.iter().zip(&above[3..]).zip(above);
    for ((out, byte), ((&left, &up), &corner)) in out.iter_mut().zip(&row[3..]).zip(neighbors) {
        let (across, down) = (i16::from(up) - i16::from(corner), i16::from(left) - i16::from(corner));
        let [to_left, to_up, to_corner] = [across.abs(), down.abs(), (across + down).abs()];
        let other = if to_up <= to_corner { up } else { corner };
        *out = byte.wrapping_sub(if to_left <= to_up.min(to_corner) { left } else { other });
    }
}

/// The Adler-32 checksum of some bytes and `length` more, from that of each.
fn joined_adler(first: u32, (second, length): (u32, usize)) -> u32 {
    const MODULUS: u64 = 65_521;
    let [(sum, sums), (more, more_sums)] = [first, second].map(|it| (u64::from(it & 0xffff), u64::from(it >> 16)));
    // Each checksum's sum starts at 1.
    let sum = (sum + MODULUS - 1) % MODULUS;
    ((((sums + more_sums + sum * length as u64) % MODULUS) << 16) | ((sum + more) % MODULUS)) as u32
}
