//! The words in the name of a column, and what they say about weights and direction.

use heck::ToSnakeCase;

/// The columns that are the weights, with the preferred one first.
pub(super) const WEIGHT_COLUMNS: [&str; 3] = ["weight", "weights", "value"];
/// The columns that are the weights if there is none of those. A `time` is too often the moment of an event.
pub(super) const LENGTH_COLUMNS: [&str; 3] = ["length", "distance", "cost"];

/// The names of a column that says `Directed` or `Undirected`: Gephi's, and ours where that one is in use.
pub(super) const DIRECTION_NAMES: [&str; 2] = ["type", "direction"];

const LENGTH_WORDS: &str = "length lengths len distance distances dist dissimilarity cost costs price fare impedance \
    time traveltime duration durations delay latency rtt km kilometers kilometres meters metres miles mileage feet \
    hours hrs minutes mins seconds secs ms";
/// These turn a length into something else, as in `inverse_distance` or `km_per_hour`.
const OTHER_WORDS: &str = "inverse inv per speed count similarity";

/// A name in lower case, without spaces or punctuation.
pub(super) fn normalize(name: &str) -> String {
    name.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The words of a name in lower case. `FromNode_1` has three, and so has `fromNode1`.
pub(super) fn words(name: &str) -> Vec<String> {
    // heck would split this plural into `i` and `ds`.
    let letters: Vec<char> = name.replace("IDs", "Ids").to_snake_case().chars().collect();
    let words = letters.split(|&letter| letter == '_');
    words.flat_map(|word| word.chunk_by(|a, b| a.is_numeric() == b.is_numeric())).map(String::from_iter).collect()
}

pub(super) fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

/// Whether a table's column of this name is the weights whatever it holds, which a `value` is only if it is numeric.
pub(super) fn names_weights(name: &str) -> bool {
    let name = normalize(name);
    name == "edgeweight" || (name != "value" && WEIGHT_COLUMNS.contains(&name.as_str()))
}

pub(super) fn names_direction(name: &str) -> bool {
    DIRECTION_NAMES.contains(&normalize(name).as_str())
}

pub(super) fn direction_of(cell: &str) -> Option<bool> {
    ["undirected", "directed"].iter().position(|word| cell.eq_ignore_ascii_case(word)).map(|index| index == 1)
}

impl crate::WeightKind {
    /// What the weights in a column of this name are taken for: lengths for `distance`, `travel_time` and the like.
    pub fn of_column(name: &str) -> Self {
        if names_lengths(name) { Self::Lengths } else { Self::Strengths }
    }
}

/// Whether a name such as `travel_time`, `edgeLength` or `Distance (km)` is that of lengths.
pub(super) fn names_lengths(name: &str) -> bool {
    let words = words(name);
    let has_one_of = |list: &str| words.iter().any(|word| is_among(list, word));
    has_one_of(LENGTH_WORDS) && !has_one_of(OTHER_WORDS)
}

/// A user's text on one line, with nothing in it that a terminal would act on.
pub(crate) fn printable(text: &str) -> String {
    text.chars()
        .map(|letter| if letter.is_control() { letter.escape_debug().to_string() } else { letter.into() })
        .collect()
}
