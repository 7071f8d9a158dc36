//! HTML's entities and tags, as labels in several formats have them.

use std::borrow::Cow;

use crate::io::push;

/// The entities of ISO 8859-1, from U+00A0.
const LATIN_ENTITIES: &str = "nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr \
    deg plusmn sup2 sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 iquest Agrave Aacute \
    Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute Icirc Iuml ETH Ntilde Ograve Oacute \
    Ocirc Otilde Ouml times Oslash Ugrave Uacute Ucirc Uuml Yacute THORN szlig agrave aacute acirc atilde auml aring \
    aelig ccedil egrave eacute ecirc euml igrave iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml divide \
    oslash ugrave uacute ucirc uuml yacute thorn yuml";

/// Text without its entities. An `&` that starts no entity is itself.
pub(super) fn decode_entities(text: &str) -> Cow<'_, str> {
    if !text.contains('&') {
        return text.into();
    }
    let mut parts = text.split('&');
    let mut decoded = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_once(';').and_then(|(name, rest)| Some((entity(name)?, rest))) {
            Some((character, rest)) => push!(&mut decoded, "{character}{rest}"),
            None => push!(&mut decoded, "&{part}"),
        }
    }
    decoded.into()
}

fn entity(name: &str) -> Option<char> {
    match name.strip_prefix('#') {
        Some(code) => char::from_u32(
            code.strip_prefix('x').map_or_else(|| code.parse(), |hex| u32::from_str_radix(hex, 16)).ok()?,
        ),
        None => match quick_xml::escape::resolve_xml_entity(name) {
            Some(text) => text.chars().next(),
            None => {
                LATIN_ENTITIES.split(' ').position(|known| known == name).map(|index| char::from(0xa0 + index as u8))
            }
        },
    }
}

/// The text that an HTML label shows, with a line for each row of a table.
pub(super) fn shown_text(html: &str) -> String {
    let (mut text, mut rest) = (String::new(), html);
    while let Some((before, tag)) = rest.split_once('<') {
        text += &before.replace('\n', " ");
        let (tag, after) = tag.split_once(if tag.starts_with("!--") { "-->" } else { ">" }).unwrap_or((tag, ""));
        let name = tag.split(|character: char| !character.is_ascii_alphanumeric()).next().unwrap_or_default();
        match name.to_ascii_lowercase().as_str() {
            "br" | "tr" | "p" | "div" | "li" => text.push('\n'),
            "td" | "th" => text.push(' '),
            _ => {}
        }
        rest = after;
    }
    text += &rest.replace('\n', " ");
    let lines = text.lines().map(|line| line.split_ascii_whitespace().collect::<Vec<_>>().join(" "));
    decode_entities(&lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")).into_owned()
}
