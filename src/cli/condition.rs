//! The tests that `--where` takes.

use crate::graph::{Comparison, Filter};

/// A column alone is refused, since that is what a shell leaves of `year>=2020` without quotes.
pub fn condition(text: &str) -> Result<Filter, &'static str> {
    const ADVICE: &str = "write it in quotes, as in --where 'country=FR,DE' or --where 'year>=2020'; \
        --where 'email!=' keeps what has a value";
    const SIGNS: [&str; 7] = ["!=", "<=", ">=", "==", "=", "<", ">"];
    let sign_at = |at: usize| SIGNS.into_iter().find(|sign| text[at..].starts_with(sign)).map(|sign| (at, sign));
    let (at, sign) = text.char_indices().find_map(|(at, _)| sign_at(at)).ok_or(ADVICE)?;
    let (column, value) = (text[..at].trim().to_owned(), text[at + sign.len()..].trim());
    let is = match sign {
        _ if column.is_empty() => return Err(ADVICE),
        "=" | "==" => return Ok(Filter::Attribute { column, values: values(value) }),
        "!=" => return Ok(Filter::Except { column, values: values(value) }),
        _ if value.is_empty() => return Err(ADVICE),
        "<" => Comparison::Below,
        "<=" => Comparison::AtMost,
        ">=" => Comparison::AtLeast,
        _ => Comparison::Above,
    };
    let value = quoted(value).filter(|(_, rest)| rest.is_empty()).map_or(value, |(inside, _)| inside).to_owned();
    Ok(Filter::Compare { column, is, value })
}

/// The values of a list with commas. Text such as `Portland, OR` may as well be one value, and so counts as both.
fn values(list: &str) -> Vec<String> {
    let whole = Some(list).filter(|list| list.contains(", ") && quoted(list).is_none());
    let (mut values, mut rest) = (Vec::from_iter(whole.map(String::from)), Some(list));
    while let Some(text) = rest.map(str::trim_start) {
        let plain = || {
            let (value, after) = text.split_at(text.find(',').unwrap_or(text.len()));
            (value.trim_end(), after)
        };
        let (value, after) = quoted(text).unwrap_or_else(plain);
        values.push(value.to_owned());
        rest = after.strip_prefix(',');
    }
    values
}

/// The inside of the quotes that `text` starts with, and what follows them, which is nothing or starts with a comma.
fn quoted(text: &str) -> Option<(&str, &str)> {
    let quote = text.chars().next().filter(|first| ['"', '\''].contains(first))?;
    let inside = &text[1..];
    let mut splits = inside.match_indices(quote).map(|(at, _)| (&inside[..at], inside[at + 1..].trim_start()));
    splits.find(|(_, rest)| rest.is_empty() || rest.starts_with(','))
}
