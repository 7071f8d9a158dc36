//! The colours of each theme.

use std::fmt::{self, Display, Formatter};

use glam::{Mat3, U8Vec3, Vec2, Vec3};

use crate::picture::Theme;

/// An sRGB colour.
pub(crate) type Rgb = [u8; 3];
/// One with its alpha.
pub(crate) type Rgba = [u8; 4];

/// How many groups get a chosen colour.
pub(crate) const NAMED_COLORS: usize = 16;

#[derive(Clone)]
pub(crate) struct Palette {
    pub(crate) background: Rgb,
    pub(crate) text: Rgb,
    pub(crate) quiet_text: Rgb,
    /// Groups too small for a colour.
    pub(crate) other: Rgb,
    pub(crate) missing: Rgb,
    /// What the densest crowds of nodes tend to.
    pub(crate) glow: Rgb,
    /// What dense edges lean to.
    pub(crate) haze: Rgb,
    /// The opacity that any number of edges stay below, so that nodes show on top of them.
    pub(crate) edge_ceiling: f32,
    groups: [u32; NAMED_COLORS],
    /// Oklch lightness, chroma and hue in degrees at the two ends of the ramp. Lightness changes evenly, away from the
    /// background, so the order of values survives in grey.
    ramp: [[f32; 3]; 2],
    /// For edges, where the nodes have the first.
    second_ramp: [[f32; 3]; 2],
    /// The middle Oklch lightness of generated group colours.
    lightness: f32,
}

const DARK: Palette = Palette {
    background: rgb(0x0a0c14),
    text: rgb(0xf2f4f8),
    quiet_text: rgb(0xa3abbd),
    other: rgb(0x7c8089),
    missing: rgb(0x474a52),
    glow: rgb(0xfffaf0),
    haze: rgb(0x4a48f0),
    edge_ceiling: 0.72,
    groups: [
        0x38b6ff, 0xff5c8a, 0xffc53d, 0x3ddc97, 0xa97bff, 0xff8a3d, 0x4de8ee, 0xf277ea, 0xb8e64a, 0x5f7cff, 0xf5483f,
        0xffc9b0, 0x14a39a, 0xd3c6ff, 0xb88a3a, 0x56a83c,
    ],
    ramp: [[0.56, 0.19, 255.0], [0.93, 0.16, 460.0]],
    second_ramp: [[0.48, 0.09, 215.0], [0.93, 0.19, 140.0]],
    lightness: 0.74,
};

const LIGHT: Palette = Palette {
    background: rgb(0xffffff),
    text: rgb(0x161a24),
    quiet_text: rgb(0x565e70),
    other: rgb(0xa4a8b0),
    missing: rgb(0xd4d6db),
    glow: rgb(0x10102a),
    haze: rgb(0x3a7fc8),
    edge_ceiling: 0.7,
    groups: [
        0x1c7ed6, 0xe8386d, 0xf2a900, 0x12a870, 0x8450dd, 0xf06a1d, 0x17b8cc, 0xd64fcf, 0x86b817, 0x2c3fae, 0xb0201e,
        0xf29a8a, 0x0b6e6a, 0xab9cf0, 0x8f6226, 0x3c7522,
    ],
    ramp: [[0.74, 0.13, 185.0], [0.36, 0.18, 350.0]],
    second_ramp: [[0.84, 0.14, 90.0], [0.48, 0.19, 25.0]],
    lightness: 0.63,
};

impl Palette {
    pub(crate) fn of(theme: Theme) -> &'static Self {
        match theme {
            Theme::Dark => &DARK,
            Theme::Light => &LIGHT,
        }
    }

    /// The palette for edges, beside nodes that have taken this one's ramp or its first colours for groups.
    pub(super) fn beside(&self, has_ramp: bool, has_groups: bool) -> Self {
        let mut other = self.clone();
        other.groups.rotate_left(if has_groups { 5 } else { 0 });
        Self { ramp: if has_ramp { self.second_ramp } else { self.ramp }, ..other }
    }

    /// Whether `color` would hardly show on the background.
    #[inline]
    pub(super) fn hides(&self, color: Rgb) -> bool {
        color.iter().zip(self.background).all(|(part, ground)| part.abs_diff(ground) < 32)
    }

    /// The colour of the group that has this place.
    pub(crate) fn group(&self, rank: usize) -> Rgb {
        // Steps of the golden angle keep the hues of nearby ranks far apart.
        let generated = || oklch([self.lightness + 0.07 * (rank % 3) as f32 - 0.07, 0.16, 137.508 * rank as f32]);
        self.groups.get(rank).map_or_else(generated, |&color| rgb(color))
    }

    /// The colour at `share` of the way up the ramp.
    pub(crate) fn ramp(&self, share: f32) -> Rgb {
        oklch(blend(self.ramp[0].into(), self.ramp[1].into(), share).into())
    }

    pub(crate) fn rim(&self, fill: Rgb) -> Rgb {
        if self.hides(fill) { self.quiet_text } else { mix(fill, self.background, 0.7) }
    }
}

/// Shows a colour as `#rrggbb`.
pub(crate) struct Hex(pub Rgb);

impl Display for Hex {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

/// A colour's channels, from 0 to 255.
#[inline]
pub(crate) fn channels(color: Rgb) -> Vec3 {
    U8Vec3::from(color).as_vec3()
}

#[inline]
pub(crate) fn rounded(channels: Vec3) -> Rgb {
    (channels + 0.5).as_u8vec3().into()
}

/// Unlike [`Vec3::lerp`], it leaves a colour exactly as it is when both are the same.
#[inline]
pub(crate) fn blend(from: Vec3, to: Vec3, share: f32) -> Vec3 {
    from + (to - from) * share
}

/// `from`, moved `share` of the way to `to`.
pub(crate) fn mix(from: Rgb, to: Rgb, share: f32) -> Rgb {
    rounded(channels(from) * (1.0 - share) + channels(to) * share)
}

pub(super) fn opaque([red, green, blue]: Rgb) -> Rgba {
    [red, green, blue, u8::MAX]
}

const fn rgb(hex: u32) -> Rgb {
    [(hex >> 16) as u8, (hex >> 8) as u8, hex as u8]
}

/// Converts from Oklch, clipping to the sRGB gamut.
fn oklch([lightness, chroma, hue]: [f32; 3]) -> Rgb {
    const TO_CONES: [[f32; 2]; 3] = [[0.396_338, 0.215_804], [-0.105_561, -0.063_854], [-0.089_484, -1.291_486]];
    const TO_LINEAR: Mat3 = Mat3::from_cols(
        Vec3::new(4.076_742, -1.268_438, -0.004_196),
        Vec3::new(-3.307_712, 2.609_757, -0.703_419),
        Vec3::new(0.230_97, -0.341_319, 1.707_615),
    );
    let hue = Vec2::from_angle(hue.to_radians());
    let cones = Vec3::from(TO_CONES.map(|row| (lightness + chroma * hue.dot(row.into())).powi(3)));
    let encode = |linear: f32| if linear < 0.003_131 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 };
    rounded((TO_LINEAR * cones).clamp(Vec3::ZERO, Vec3::ONE).map(encode) * 255.0)
}
