//! Just enough of Thrift's compact protocol to find the numbers in Parquet's metadata.

use std::io::{self, ErrorKind, Read};

const MAX_DEPTH: usize = 32;

fn byte(input: &mut impl Read) -> io::Result<u8> {
    let mut byte = [0];
    input.read_exact(&mut byte).map(|()| byte[0])
}

/// An integer in groups of seven bits, the lowest first.
pub(super) fn varint(input: &mut impl Read) -> io::Result<u64> {
    let mut value = 0;
    for shift in (0..64).step_by(7) {
        let byte = byte(input)?;
        value |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Ok(value);
        }
    }
    Err(ErrorKind::InvalidData.into())
}

fn signed(input: &mut impl Read) -> io::Result<i64> {
    varint(input).map(|zigzag| (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64))
}

/// Reads one struct. `visit` gets each integer, and each string's length, with the ids of the fields that lead to it.
pub(super) fn read_struct(input: &mut impl Read, visit: impl FnMut(&[i64], i64)) -> io::Result<()> {
    Walk { input, visit, path: Vec::new() }.fields(0)
}

struct Walk<R, V> {
    input: R,
    visit: V,
    path: Vec<i64>,
}

impl<R: Read, V: FnMut(&[i64], i64)> Walk<R, V> {
    fn fields(&mut self, depth: usize) -> io::Result<()> {
        let mut id = 0i64;
        loop {
            let (step, kind) = byte(&mut self.input).map(|header| (header >> 4, header & 15))?;
            if kind == 0 {
                return Ok(());
            }
            id = if step == 0 { signed(&mut self.input)? } else { id.wrapping_add(step.into()) };
            self.path.push(id);
            // A field's type is all there is to a boolean.
            if kind > 2 {
                self.value(kind, depth + 1)?;
            }
            self.path.pop();
        }
    }

    fn value(&mut self, kind: u8, depth: usize) -> io::Result<()> {
        match kind {
            _ if depth > MAX_DEPTH => Err(ErrorKind::InvalidData.into()),
            1..=3 => self.skip(1),
            4..=6 => signed(&mut self.input).map(|value| (self.visit)(&self.path, value)),
            7 => self.skip(8),
            8 => {
                let length = varint(&mut self.input)?;
                (self.visit)(&self.path, length as i64);
                self.skip(length)
            }
            9 | 10 => {
                let header = byte(&mut self.input)?;
                let count = if header >> 4 == 15 { varint(&mut self.input)? } else { (header >> 4).into() };
                (0..count).try_for_each(|_| self.value(header & 15, depth + 1))
            }
            12 => self.fields(depth),
            13 => self.skip(16),
            _ => Err(ErrorKind::InvalidData.into()),
        }
    }

    fn skip(&mut self, count: u64) -> io::Result<()> {
        let skipped = io::copy(&mut self.input.by_ref().take(count), &mut io::sink())?;
        if skipped == count { Ok(()) } else { Err(ErrorKind::UnexpectedEof.into()) }
    }
}
