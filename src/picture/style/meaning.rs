//! What the numbers of a column stand for, judged by its name and its cells.

use super::sampling::sample;
use super::values::all_whole;

/// Words in a column's name which say that its whole numbers name groups that an algorithm found, and mean nothing more.
const COMMUNITY_WORDS: &str = "\
    cluster clusters communities community component components leiden louvain modularity module partition propagation";
/// Words which say that they name groups of some other kind.
const GROUP_WORDS: &str = "category class classes group groups id kind label layer line type";
/// Words which say that they measure something.
const QUANTITY_WORDS: &str = "\
    age betweenness bfs core coreness count degree depth distance eccentricity hops indegree level outdegree \
    rank route score size sssp triangles weight year";
/// Whole numbers with no other clue are labels if they take at most this many values.
const FEW_VALUES: usize = 32;

fn has_word(name: &str, words: &str) -> bool {
    name.to_lowercase().split(|c: char| !c.is_alphabetic()).any(|word| words.split(' ').any(|known| known == word))
}

pub(super) fn names_communities(name: &str) -> bool {
    has_word(name, COMMUNITY_WORDS)
}

/// Whether numbers name groups rather than measure something. Those of nodes come with the `edges` between them.
pub(super) fn are_labels(name: &str, numbers: &[f64], edges: Option<&[[u32; 2]]>) -> bool {
    if has_word(name, QUANTITY_WORDS) || !all_whole(numbers) {
        return false;
    }
    let is_named = has_word(name, GROUP_WORDS) || names_communities(name);
    // Nearly all numbers on edges are counts, however few values they take.
    let Some(edges) = edges else { return is_named };
    let mut distinct: Vec<f64> = sample(numbers.len(), 4096).map(|row| numbers[row]).filter(|v| !v.is_nan()).collect();
    distinct.sort_by(f64::total_cmp);
    distinct.dedup();
    // Communities may be thousands, but then most edges join equal values.
    let pairs = sample(edges.len(), 4096).map(|edge| edges[edge].map(|node| numbers[node as usize]));
    let sampled = pairs.len();
    is_named || distinct.len() <= FEW_VALUES || pairs.filter(|[a, b]| a == b).count() * 2 > sampled
}
