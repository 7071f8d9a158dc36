//! Colours as a `color` column holds them: `#rrggbb`, or `#rrggbbaa` if not opaque.

use crate::Column;

pub(crate) fn to_hex([red, green, blue, alpha]: [u8; 4]) -> String {
    let opaque = format!("#{red:02x}{green:02x}{blue:02x}");
    if alpha == u8::MAX { opaque } else { format!("{opaque}{alpha:02x}") }
}

/// Reads those forms, `#rgb`, `#rgba`, or the `rgb(r, g, b)` of web tools.
pub(crate) fn parse(text: &str) -> Option<[u8; 4]> {
    if let Some(channels) = text.strip_prefix("rgb(").and_then(|rest| rest.strip_suffix(')')) {
        let channels: Vec<u8> =
            channels.split(',').map(|channel| channel.trim().parse().ok()).collect::<Option<_>>()?;
        return <[u8; 3]>::try_from(channels).ok().map(|[red, green, blue]| [red, green, blue, u8::MAX]);
    }
    let digits = text.strip_prefix('#').filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))?;
    let value = u32::from_str_radix(digits, 16).ok()?;
    let doubled = |value: u32| [12, 8, 4, 0].map(|shift| (value >> shift & 15) as u8 * 17);
    match digits.len() {
        3 => Some(doubled(value << 4 | 0xf)),
        4 => Some(doubled(value)),
        6 => Some((value << 8 | 0xff).to_be_bytes()),
        8 => Some(value.to_be_bytes()),
        _ => None,
    }
}

pub(super) fn at(column: &Column, row: usize) -> Option<[u8; 4]> {
    parse(&column.text(row)?)
}

pub(super) fn is_color_column(column: &Column) -> bool {
    column.cells().all(|cell| cell.is_empty() || parse(&cell).is_some())
}
