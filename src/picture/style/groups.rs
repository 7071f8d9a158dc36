//! The groups of equal values in a column, and the colour of each.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::hash::Hash;

use hashbrown::HashMap;
use rayon::prelude::*;

use super::color_memory::ColorMemory;
use super::own_colors::are_alike;
use super::palette::{NAMED_COLORS, Palette, Rgb, Rgba, opaque};
use crate::graph::Column;
use crate::memory::{ITEMS_PER_TASK, tabulate};

/// Colours that groups must have, by their values.
pub(super) type Fixed = HashMap<String, Rgba>;

/// A group that has a colour of its own.
pub(crate) struct Group {
    /// As the column has it.
    pub(crate) value: String,
    /// What a reader is told: the value, or a community's leading members.
    pub(crate) name: String,
    pub(crate) size: usize,
    pub(crate) color: Rgba,
    /// Whether it has a row in the legend.
    pub(crate) is_listed: bool,
}

pub(crate) struct Groups {
    /// The largest first.
    pub(crate) colored: Vec<Group>,
    /// How many more there are, which are grey.
    pub(crate) others: usize,
    /// Each row's place in `colored`, or that list's length for one of the others.
    pub(crate) of_rows: Vec<Option<u32>>,
}

impl Groups {
    /// A column that is a part of a longer one gets the colours of that, so no filter changes a group's colour.
    pub(super) fn new(column: &Column, fixed: &Fixed, palette: &Palette, memory: &mut ColorMemory) -> Self {
        let tally = Tally::of(column);
        if memory.groups.is_empty() {
            let whole = column.whole();
            let of_whole = whole.as_ref().map(Tally::of);
            let whole = of_whole.as_ref().unwrap_or(&tally);
            memory.start_with(whole.values().take(whole.deserving()).map(Cow::into_owned).collect());
        }
        let places = memory.place_groups(tally.values(), tally.deserving());
        let inks = inks(&memory.groups, fixed, palette);
        let mut colors = vec![None; tally.ranking.len()];
        places.into_iter().for_each(|(rank, place)| colors[rank] = Some(opaque(inks[place])));
        if !fixed.is_empty() {
            colors
                .iter_mut()
                .zip(tally.values())
                .for_each(|(color, value)| *color = fixed.get(&*value).copied().or(*color));
        }

        let count = colors.iter().flatten().count();
        let (mut colored, mut numbers) = (Vec::new(), vec![count as u32; colors.len()]);
        for (&group, color) in tally.ranking.iter().zip(colors) {
            let Some(color) = color else { continue };
            let (value, size) = (tally.value(group).into_owned(), tally.sizes[group]);
            numbers[group] = colored.len() as u32;
            colored.push(Group { name: value.clone(), value, size, color, is_listed: false });
        }
        let mut by_claim: Vec<&mut Group> = colored.iter_mut().collect();
        by_claim.sort_by_key(|group| !fixed.contains_key(&group.value));
        by_claim.into_iter().take(NAMED_COLORS).for_each(|group| group.is_listed = true);
        let mut of_rows = tally.of_rows;
        of_rows
            .par_iter_mut()
            .with_min_len(ITEMS_PER_TASK)
            .for_each(|it| *it = it.map(|group| numbers[group as usize]));
        Self { colored, others: numbers.len() - count, of_rows }
    }

    pub(super) fn colors(&self, palette: &Palette) -> Vec<Option<Rgba>> {
        let color = |group: u32| self.colored.get(group as usize).map_or(opaque(palette.other), |group| group.color);
        tabulate(self.of_rows.len(), |row| self.of_rows[row].map(color))
    }
}

/// The colour of each place in the palette, given the groups that hold them. One that is like a fixed colour gives way to
/// one that no group has.
fn inks(holders: &[String], fixed: &Fixed, palette: &Palette) -> Vec<Rgb> {
    let is_clear = |color: &Rgb| !fixed.values().any(|&[red, green, blue, _]| are_alike([*color, [red, green, blue]]));
    let is_free = |place: &usize| holders.get(*place).is_none_or(|holder| fixed.contains_key(holder));
    let mut spare = (0..holders.len() + 64).filter(is_free).map(|place| palette.group(place)).filter(is_clear);
    let ink = |place: usize| match palette.group(place) {
        own if is_free(&place) || is_clear(&own) => own,
        own => spare.next().unwrap_or(own),
    };
    (0..holders.len()).map(ink).collect()
}

/// Numbers keys as they first appear, and counts their rows.
struct Counter<K> {
    numbers: HashMap<K, u32>,
    first_rows: Vec<usize>,
    sizes: Vec<usize>,
}

impl<K: Hash + Eq> Counter<K> {
    fn new() -> Self {
        Self { numbers: HashMap::new(), first_rows: Vec::new(), sizes: Vec::new() }
    }

    /// Adds `count` rows, of which `row` is the first, and returns the number of their key.
    fn add(&mut self, key: K, row: usize, count: usize) -> u32 {
        let group = *self.numbers.entry(key).or_insert(self.sizes.len() as u32);
        if group as usize == self.sizes.len() {
            self.first_rows.push(row);
            self.sizes.push(0);
        }
        self.sizes[group as usize] += count;
        group
    }
}

/// The groups of a column, numbered as they first appear.
struct Tally<'a> {
    column: &'a Column,
    of_rows: Vec<Option<u32>>,
    first_rows: Vec<usize>,
    sizes: Vec<usize>,
    /// From the largest down.
    ranking: Vec<usize>,
}

impl<'a> Tally<'a> {
    fn of(column: &'a Column) -> Self {
        match column.is_numeric() {
            true => Self::by(column, |row| column.number(row).map(|number| (number + 0.0).to_bits())),
            false => Self::by(column, |row| column.text(row)),
        }
    }

    /// Threads count a part of the rows each. The parts' groups are then counted in order, as if each were one row.
    fn by<K: Hash + Eq>(column: &'a Column, key: impl Fn(usize) -> Option<K> + Sync) -> Self {
        let size = column.len().div_ceil(rayon::current_num_threads()).max(ITEMS_PER_TASK);
        let mut of_rows = tabulate(column.len(), |_| None);
        let count_part = |(part, of_rows): (usize, &mut [Option<u32>])| {
            let mut counter = Counter::new();
            (part * size..).zip(of_rows).for_each(|(row, group)| *group = key(row).map(|key| counter.add(key, row, 1)));
            counter.first_rows.into_iter().zip(counter.sizes).collect()
        };
        let parts: Vec<Vec<(usize, usize)>> = of_rows.par_chunks_mut(size).enumerate().map(count_part).collect();
        let mut all = Counter::new();
        let renumber = |groups: Vec<_>| groups.into_iter().map(|(row, size)| all.add(key(row), row, size)).collect();
        let numbers: Vec<Vec<u32>> = parts.into_iter().map(renumber).collect();
        of_rows.par_chunks_mut(size).zip(numbers).for_each(|(of_rows, numbers)| {
            of_rows.iter_mut().flatten().for_each(|group| *group = numbers[*group as usize]);
        });
        let Counter { first_rows, sizes, .. } = all;
        let mut ranking: Vec<usize> = (0..sizes.len()).collect();
        ranking.par_sort_by_key(|&group| Reverse(sizes[group]));
        Self { column, of_rows, first_rows, sizes, ranking }
    }

    fn value(&self, group: usize) -> Cow<'a, str> {
        self.column.text(self.first_rows[group]).unwrap_or_default()
    }

    fn values(&self) -> impl Iterator<Item = Cow<'a, str>> {
        self.ranking.iter().map(|&group| self.value(group))
    }

    /// How many of the largest get a colour.
    ///
    /// Where the chosen colours would leave much of the graph grey, all groups of a visible size get one: colour then
    /// tells neighbours apart, though it no longer names them. A group near the size of the largest is never part of the
    /// tail.
    fn deserving(&self) -> usize {
        let sizes: Vec<usize> = self.ranking.iter().map(|&group| self.sizes[group]).collect();
        let named = sizes.len().min(NAMED_COLORS);
        let least = match sizes[named..].iter().sum::<usize>() * 4 <= sizes.iter().sum() {
            true => sizes.first().map_or(0, |largest| largest / 4),
            false => sizes[NAMED_COLORS - 1] / 50,
        };
        named.max(sizes.partition_point(|&size| size >= least.max(10)))
    }
}
