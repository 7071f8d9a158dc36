//! Rust text as words and punctuation.

/// The words, `::` and other punctuation of Rust text, without its comments and literals.
pub fn tokens(mut text: &str) -> Vec<&str> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let skipped = skipped_length(text);
        let length = skipped.unwrap_or_else(|| match first {
            _ if is_word(first) => text.find(|letter| !is_word(letter)).unwrap_or(text.len()),
            _ if text.starts_with("::") => 2,
            _ => first.len_utf8(),
        });
        tokens.extend((skipped.is_none() && !first.is_whitespace()).then_some(&text[..length]));
        text = &text[length..];
    }
    tokens
}

/// The length of the comment, string or character that `text` starts with.
fn skipped_length(text: &str) -> Option<usize> {
    let past = |end: &str, from: usize| text[from..].find(end).map_or(text.len(), |at| from + at + end.len());
    let raw = text.strip_prefix('r').or(text.strip_prefix("br"));
    if let Some(raw) = raw.filter(|raw| raw.trim_start_matches('#').starts_with('"')) {
        let hashes = &raw[..raw.find('"')?];
        return Some(past(&format!("\"{hashes}"), past("\"", 0)));
    }
    let mut letters = text.chars();
    match (letters.next()?, letters.next()?, letters.next()) {
        ('/', '/', _) => Some(past("\n", 0)),
        ('/', '*', _) => Some(past("*/", 2)),
        ('\'', '\\', _) => Some(past("'", 3)),
        ('\'', letter, Some('\'')) => Some(2 + letter.len_utf8()),
        ('"', ..) => {
            let mut at = 1;
            while *text.as_bytes().get(at)? != b'"' {
                at += if text.as_bytes()[at] == b'\\' { 2 } else { 1 };
            }
            Some(at + 1)
        }
        _ => None,
    }
}
