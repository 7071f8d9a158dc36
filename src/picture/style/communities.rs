//! Names for groups whose numbers mean nothing to a reader.

use rayon::prelude::*;

use super::groups::Groups;
use super::labels::Names;
use super::marks::one_line;
use crate::memory::ITEMS_PER_TASK;

const MOST_MEMBERS: usize = 3;
/// A further member is named only within this many letters, and the first is cut there.
const MOST_LETTERS: usize = 30;

/// Names each group by the members that have the largest `values`.
pub(super) fn name_by_leaders(groups: &mut Groups, values: &[f64], names: &Names) {
    let value = |node: usize| values[node].max(f64::NEG_INFINITY);
    // Of equal members the first leads, so those must come in order.
    let leaders_among = |nodes: &mut dyn Iterator<Item = usize>| {
        let mut leaders = vec![Vec::new(); groups.colored.len()];
        for node in nodes {
            let Some(best) = groups.of_rows[node].and_then(|group| leaders.get_mut(group as usize)) else { continue };
            if best.get(MOST_MEMBERS - 1).is_none_or(|&last| value(last) < value(node)) {
                best.insert(best.partition_point(|&leader| value(leader) >= value(node)), node);
                best.truncate(MOST_MEMBERS);
            }
        }
        leaders
    };
    let (count, tasks) = (groups.of_rows.len(), rayon::current_num_threads());
    let size = count.div_ceil(tasks).max(ITEMS_PER_TASK);
    let of_part = |first: usize| leaders_among(&mut (first..count.min(first + size))).concat();
    let candidates: Vec<Vec<usize>> = (0..count).into_par_iter().step_by(size).map(of_part).collect();
    let leaders = leaders_among(&mut candidates.into_iter().flatten());
    for (group, leaders) in groups.colored.iter_mut().zip(leaders) {
        let mut members = leaders.into_iter().filter_map(|node| names.label(node)).map(|name| one_line(&name));
        let Some(mut name) = members.next() else { continue };
        if name.chars().nth(MOST_LETTERS).is_some() {
            name = name.chars().take(MOST_LETTERS - 1).chain(['…']).collect();
        }
        for member in members {
            let longer =
                format!("{name}{} {member}", if name.contains(',') && member.contains(',') { ';' } else { ',' });
            if longer.chars().nth(MOST_LETTERS).is_some() {
                break;
            }
            name = longer;
        }
        group.name = name;
    }
}
