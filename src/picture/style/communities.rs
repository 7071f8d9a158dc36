//! Names for groups whose numbers mean nothing to a reader.

use super::groups::Groups;
use super::labels::Names;
use super::marks::one_line;

const MOST_MEMBERS: usize = 3;
/// A further member is named only within this many letters, and the first is cut there.
const MOST_LETTERS: usize = 30;

/// Names each group by the members that have the largest `values`.
pub(super) fn name_by_leaders(groups: &mut Groups, values: &[f64], names: &Names) {
    let mut leaders = vec![Vec::new(); groups.colored.len()];
    let value = |node: usize| values[node].max(f64::NEG_INFINITY);
    for (node, group) in groups.of_rows.iter().enumerate() {
        let Some(best) = group.and_then(|group| leaders.get_mut(group as usize)) else { continue };
        let place = best.partition_point(|&leader| value(leader) >= value(node));
        if place < MOST_MEMBERS {
            best.insert(place, node);
            best.truncate(MOST_MEMBERS);
        }
    }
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
