//! Colours as people and other programs write them.

use color::{AlphaColor, Hsl, Srgb};

use crate::io::parse_color;

/// Reads a colour of CSS or of Graphviz.
pub(crate) fn parse(text: &str) -> Option<[u8; 4]> {
    // Graphviz lists the colours of a gradient or of stripes, each with its share.
    let text = text.split([':', ';']).next()?.trim();
    parse_color(text).or_else(|| css(text)).or_else(|| numbered(text)).or_else(|| hue_saturation_value(text))
}

fn css(text: &str) -> Option<[u8; 4]> {
    Some(color::parse_color(text).ok()?.to_alpha_color::<Srgb>().to_rgba8().to_u8_array())
}

/// X11's `gray0` to `gray100`, and the four shades of a name such as `red3`.
fn numbered(text: &str) -> Option<[u8; 4]> {
    let (name, number) = text.split_at(text.find(|letter: char| letter.is_ascii_digit())?);
    let (bright, share) = match (name.to_ascii_lowercase().as_str(), number.parse::<u8>().ok()?) {
        ("gray" | "grey", percent @ ..=100) => ([u8::MAX; 3], f32::from(percent) / 100.0),
        (name, shade @ 1..=4) => {
            let [red, green, blue, _] = css(name)?;
            let most = f32::from(red.max(green).max(blue).max(1));
            let bright = [red, green, blue].map(|part| (f32::from(part) * 255.0 / most).round() as u8);
            (bright, [1.0, 0.932, 0.804, 0.545][usize::from(shade) - 1])
        }
        _ => return None,
    };
    let [red, green, blue] = bright.map(|part| (f32::from(part) * share).round() as u8);
    Some([red, green, blue, u8::MAX])
}

/// Three numbers from 0 to 1.
fn hue_saturation_value(text: &str) -> Option<[u8; 4]> {
    let number = |part: &str| part.parse::<f32>().ok().filter(|number| (0.0..=1.0).contains(number));
    let numbers: Vec<f32> =
        text.split([',', ' ']).filter(|part| !part.is_empty()).map(number).collect::<Option<_>>()?;
    let [hue, saturation, value] = numbers[..] else { return None };
    let lightness = value * (1.0 - saturation / 2.0);
    let saturation = (value - lightness) / lightness.min(1.0 - lightness).max(1e-6);
    let color = AlphaColor::<Hsl>::new([360.0 * hue, 100.0 * saturation, 100.0 * lightness, 1.0]);
    Some(color.convert::<Srgb>().to_rgba8().to_u8_array())
}
