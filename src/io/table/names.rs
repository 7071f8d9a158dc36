//! What the names of columns mean.

use super::Row;
use crate::io::words::{is_among, normalize, words};

/// Words for the source and the target. The first three pairs are too technical to be the ids of an edge.
const END_WORDS: [[&str; 2]; 20] = [
    ["source", "target"],
    ["from", "to"],
    ["src", "dst"],
    ["source", "destination"],
    ["src", "dest"],
    ["src", "tgt"],
    ["origin", "destination"],
    ["start", "end"],
    ["sender", "receiver"],
    ["sender", "recipient"],
    ["parent", "child"],
    ["citing", "cited"],
    ["follower", "followee"],
    ["subject", "object"],
    ["head", "tail"],
    ["u", "v"],
    ["i", "j"],
    ["a", "b"],
    ["1", "2"],
    ["0", "1"],
];
const SURE_PAIRS: usize = 3;
/// How many pairs, from the first, tell the source from the target. The rest go by the order of the columns.
const ORDERED_PAIRS: usize = 14;
/// Pairs are looked for among this many columns.
const MAX_COLUMNS: usize = 200;
/// Words that only say that a column holds nodes, as in `FromNodeId` and `source_name`.
const FILLERS: &str = "nid id ids idx index node nodes vertex name label";
/// What people call the things that they link, and the links.
const NOUNS: &str = "account actor airport alter article author bait buyer callee caller character citation city col \
    column company concept country customer dependency depends disease document domain drug ego employee entity \
    exporter field film followed follows friend gene group host importer imports interactor item keyword link loser \
    manager member mentee mentor module movie neighbor neighbour package page paper person player post pre prey \
    product project protein reference regulator requires row seller species station student supplier tag teacher team \
    term url user var winner word";
/// What an edge has, and a node is not.
const MEASURES: &str = "age amount corr correlation cost count date datetime day dist distance duration freq \
    frequency hour lat latitude length lng lon longitude month port price qty quantity rating score sign similarity \
    strength time timestamp ts type valid value weight weights year";
/// The last word of what is said about a vector, and is no coordinate of it.
const ANNOTATIONS: &str = "id ids idx index key row uid uuid label labels class classes target targets category cluster \
    community group type species digit split fold batch date datetime timestamp";

/// Whether the name is that of an id or a class, such as `doc_id`, `label` or `cellType`.
pub(crate) fn is_annotation(name: &str) -> bool {
    words(name).last().is_some_and(|word| is_among(ANNOTATIONS, word))
}

fn without_fillers(name: &str) -> &str {
    FILLERS.split(' ').fold(name, |name, filler| name.trim_end_matches(filler).trim_start_matches(filler))
}

/// Whether the name only says that the column holds nodes, as `name` and `node_id` do.
pub(crate) fn is_filler(name: &str) -> bool {
    let words = words(name);
    !words.is_empty() && words.iter().all(|word| without_fillers(word).is_empty())
}

/// Whether this is a usual name for a column of nodes, such as `Gene A`, `userid` or `depends_on`.
pub(crate) fn is_noun(name: &str) -> bool {
    let is_known = |word: &String| {
        let stems = [word.as_str(), word.trim_end_matches("id"), word.trim_end_matches('s')];
        word.len() > 1
            && stems.into_iter().any(|stem| {
                is_among(NOUNS, stem) || is_among(FILLERS, stem) || END_WORDS.as_flattened().contains(&stem)
            })
    };
    let words = words(name);
    let is_id = words.last().is_some_and(|word| word == "id");
    is_id || (words.iter().any(is_known) && words.iter().all(|word| word.len() < 3 || is_known(word)))
}

pub(crate) fn is_measure(name: &str) -> bool {
    words(name).iter().any(|word| is_among(MEASURES, word))
}

/// Whether the name is that of the source, 0, or of the target, 1, beyond doubt.
pub(crate) fn sure_end(name: &str) -> Option<usize> {
    let name = normalize(name);
    END_WORDS[..SURE_PAIRS].iter().find_map(|pair| pair.iter().position(|&word| word == without_fillers(&name)))
}

/// Two columns whose names differ only in a word for each end, as `from_idx` and `to_idx`, or `Gene A` and `Gene B`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Pair {
    /// The source and the target.
    pub(crate) columns: [usize; 2],
    /// Where the two words are in `END_WORDS`.
    pub(crate) ranks: [usize; 2],
    /// The names say nothing else.
    pub(crate) is_plain: bool,
}

impl Pair {
    pub(crate) fn is_sure(&self) -> bool {
        self.is_plain && self.has_sure_words()
    }

    pub(crate) fn has_sure_words(&self) -> bool {
        self.ranks.iter().all(|&rank| rank < SURE_PAIRS)
    }

    /// The names differ in a word, and not only in a letter or a digit.
    pub(crate) fn is_worded(&self) -> bool {
        self.ranks[0] <= ORDERED_PAIRS
    }

    pub(crate) fn is_numbered(&self) -> bool {
        END_WORDS[self.ranks[0]][0].starts_with(|character: char| character.is_ascii_digit())
    }
}

/// The header's pairs from the left. Words from two pairs, as `source` and `to`, come after all that belong together.
pub(crate) fn pairs(header: &Row) -> Vec<Pair> {
    let mut ends: [Vec<(usize, usize, String)>; 2] = Default::default();
    for (column, name) in header.cells.iter().enumerate().take(MAX_COLUMNS) {
        // Neo4j adds the kind of node, as in `:START_ID(Person)`.
        let words = words(name.strip_suffix(')').and_then(|name| name.rsplit_once('(')).map_or(name, |parts| parts.0));
        for (rank, pair) in END_WORDS.iter().enumerate() {
            for end in 0..2 {
                ends[end].extend(rest_without(&words, pair[end]).map(|rest| (column, rank, rest)));
            }
        }
    }
    let mut pairs = Vec::new();
    for (source, source_rank, rest) in &ends[0] {
        for (target, target_rank, _) in ends[1].iter().filter(|(target, _, other)| target != source && other == rest) {
            let (ranks, is_ordered) = ([*source_rank, *target_rank], *source_rank.max(target_rank) < ORDERED_PAIRS);
            let columns = if is_ordered { [*source, *target] } else { [*source.min(target), *source.max(target)] };
            if is_ordered || ranks[0] == ranks[1] {
                pairs.push(Pair { columns, ranks, is_plain: rest.is_empty() });
            }
        }
    }
    pairs.sort_by_key(|pair| (pair.ranks[0] != pair.ranks[1], pair.columns[0].min(pair.columns[1]), pair.ranks));
    pairs
}

/// What a name says besides `word` and fillers, if it has that word. A longer word may be run on, as in `fromnode`.
fn rest_without(words: &[String], word: &str) -> Option<String> {
    let rest = match words.iter().rposition(|known| known == word) {
        Some(at) => words[..at].concat() + &words[at + 1..].concat(),
        None if word.len() > 1 => {
            let name = words.concat();
            name.strip_prefix(word).or_else(|| name.strip_suffix(word))?.to_owned()
        }
        None => return None,
    };
    // `SrcNId` splits into one word too many, so the fillers go after the words are joined.
    Some(without_fillers(&rest).to_owned())
}
