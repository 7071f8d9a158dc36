//! The columns that jobs give, their names, and the jobs that an output asks for by naming a column.

use super::positions::given_positions;
use super::record::unknown;
use super::registry::{Kind, Meaning};
use super::run::{Loaded, Observer, Spawned};
use super::{Event, Job, Run, Scene};
use crate::message::message;
use crate::picture::{ColorScale, Picture};
use crate::schedule::Array;
use crate::{Column, Error, Graph, Result};

const AXES: [&str; 3] = ["x", "y", "z"];
const INPUT_PREFIX: &str = "column:";

/// One column of a job, by the name that outputs know it under.
pub(super) struct Named {
    pub name: String,
    pub meaning: Meaning,
    pub has_ids: bool,
    pub job: usize,
    /// The axes of a layout come before the kind's own columns.
    index: usize,
}

impl Meaning {
    /// What `ColorScale::Auto` stands for in a computed column.
    pub(super) fn scale(self, column: &Column) -> ColorScale {
        if self == Self::NodeValues && column.is_numeric() {
            ColorScale::for_quantity(column)
        } else {
            ColorScale::Groups
        }
    }
}

/// A layout's positions as named columns.
pub(crate) fn axes(positions: &Array) -> impl Iterator<Item = (String, Column)> {
    let column = |axis| Column::from_numbers(positions.values().chunks(positions.columns()).map(|row| row[axis]));
    (0..positions.columns()).zip(AXES).map(move |(axis, name)| (name.to_owned(), column(axis)))
}

/// The columns of a job, under the names that they have if no other job's are the same.
fn own_columns(job: usize, Job { name, run, .. }: &Job) -> impl Iterator<Item = Named> {
    let axes = AXES.iter().filter(|_| run.kind.is_layout).map(|&axis| (axis, Meaning::NodeValues, false));
    let others = run.kind.columns.iter().map(|column| (column.name.unwrap_or(name), column.meaning, column.has_ids));
    let named = move |(index, (name, meaning, has_ids)): (_, (&str, _, _))| Named {
        name: name.into(),
        meaning,
        has_ids,
        job,
        index,
    };
    axes.chain(others).enumerate().map(named)
}

impl Scene {
    /// The columns of the jobs on a graph. Where several have one name, all but the last get their job's before it.
    pub(super) fn columns(&self, graph: usize) -> Vec<Named> {
        let mut columns: Vec<Named> = Vec::new();
        let jobs = self.jobs.iter().enumerate().filter(|(_, job)| job.graph == Some(graph));
        for column in jobs.flat_map(|(index, job)| own_columns(index, job)) {
            if let Some(earlier) = columns.iter_mut().find(|earlier| earlier.name == column.name) {
                earlier.name = format!("{}_{}", self.jobs[earlier.job].name, column.name);
            }
            columns.push(column);
        }
        columns
    }

    /// The computed node column of this name, or else the first one of the job of this name.
    pub(super) fn node_column(&self, graph: usize, name: &str) -> Option<Named> {
        let mut columns = self.columns(graph);
        columns.retain(|column| column.meaning != Meaning::EdgeValues);
        let by_job = || columns.iter().position(|column| self.jobs[column.job].name == name.replace('-', "_"));
        columns.iter().position(|column| column.name == name).or_else(by_job).map(|index| columns.swap_remove(index))
    }

    pub(super) fn last_layout(&self, graph: usize) -> Option<usize> {
        self.jobs.iter().rposition(|job| job.graph == Some(graph) && job.run.kind.is_layout)
    }

    /// Adds a layout for a picture that has no positions, and a job for a colour or a size that names a measure.
    pub(super) fn with_implied_jobs(&self, graphs: &[Graph], observer: Observer) -> Result<Self> {
        let mut scene = self.clone();
        for (index, picture) in self.outputs.iter().filter_map(|output| output.picture()) {
            let graph = &graphs[index];
            if scene.last_layout(index).is_none() {
                match given_positions(graph).map(|given| given.missing) {
                    None => _ = scene.imply(index, |kind| kind.is_layout)?,
                    Some(0) => {}
                    Some(missing) => observer(Event::Note(&message!(
                        "nodes without a position are drawn beside their neighbours: {missing}"
                    ))),
                }
            }
            let Picture { color, size, label, .. } = picture;
            for (option, name) in [("color", color), ("size", size), ("label", label)] {
                if let Some(name) = name.as_deref().filter(|name| scene.node_column(index, name).is_none()) {
                    scene.find_or_imply((index, graph), option, name, observer)?;
                }
            }
        }
        Ok(scene)
    }

    /// Makes sure that a picture will have the column `name`. A measure comes before a column of the input.
    fn find_or_imply(
        &mut self,
        (index, graph): (usize, &Graph),
        option: &str,
        name: &str,
        observer: Observer,
    ) -> Result<()> {
        let column = graph.column(input_column(name).unwrap_or(name));
        match (self.imply(index, |kind| kind.gives(name)), column) {
            (Ok(true), None) => Ok(()),
            (Ok(true), Some(_)) => {
                let note = message!("{name} is computed anew; the input's column of that name is {INPUT_PREFIX}{name}");
                observer(Event::Note(&note));
                Ok(())
            }
            (_, Some(column)) if option == "size" && !column.is_numeric() => {
                Err(Error::invalid(option, format!("the column `{name}` holds text, not numbers")))
            }
            // This includes a measure that cannot run on its defaults, such as a search without a source.
            (_, Some(_)) => Ok(()),
            (Err(error), None) => Err(error),
            (Ok(false), None) => {
                let mut known: Vec<_> = graph.columns().map(|(name, _)| name.to_owned()).collect();
                known.extend(self.columns(index).into_iter().map(|column| column.name));
                known.extend(self.registry.kinds().flat_map(|kind| measure_names(kind)));
                known.dedup();
                Err(Error::invalid(option, unknown("column or measure", name, &known)))
            }
        }
    }

    /// Adds a job of the first kind that is `wanted`, with its defaults. Returns whether there is such a kind.
    pub(super) fn imply(&mut self, graph: usize, wanted: impl Fn(&Kind) -> bool) -> Result<bool> {
        let Some(kind) = self.registry.kinds().find(|kind| wanted(kind)) else { return Ok(false) };
        self.jobs.push(Job { name: kind.job_name(), graph: Some(graph), run: Run::new(kind, &[])?, inputs: vec![] });
        Ok(true)
    }
}

/// The name of the input's column, if `name` asks for that and not for a measure.
pub(crate) fn input_column(name: &str) -> Option<&str> {
    name.strip_prefix(INPUT_PREFIX)
}

/// Turns each `column:NAME` into a name that the returned graph has, and that no measure among `names` will take. Says
/// which of them were such.
pub(crate) fn claim_input_columns<const N: usize>(
    graph: &Graph,
    names: [&mut Option<String>; N],
) -> Result<([bool; N], Graph)> {
    let (asked, mut graph) = (names.each_ref().map(|name| Option::clone(name)), graph.clone());
    for name in names.into_iter().flatten() {
        let Some(short) = input_column(name).map(str::to_owned) else { continue };
        match graph.column(&short).filter(|_| asked.contains(&Some(short.clone()))).cloned() {
            Some(column) => graph = graph.with_column(&*name, column)?,
            None => *name = short,
        }
    }
    Ok((asked.map(|name| name.as_deref().and_then(input_column).is_some()), graph))
}

impl Kind {
    pub(super) fn gives(&self, name: &str) -> bool {
        measure_names(self).any(|known| known == name.replace('-', "_"))
    }
}

/// The names by which a picture can ask for a job of this kind.
pub(super) fn measure_names(kind: &Kind) -> impl Iterator<Item = String> {
    let columns = kind.columns.iter().filter(|column| column.meaning != Meaning::EdgeValues && !kind.is_layout);
    columns.clone().take(1).map(|_| kind.job_name()).chain(columns.filter_map(|column| column.name.map(String::from)))
}

impl Loaded {
    /// The array that a finished job gives.
    pub(super) fn array_of(&self, spawned: Option<&Spawned>, job: usize) -> Result<Array> {
        let Job { name, run, .. } = &self.scene.jobs[job];
        let array = spawned.map(|spawned| (run.kind.array)(&spawned.output(&run.kind, job)?)).transpose()?;
        array.flatten().ok_or_else(|| Error::invalid("output", format!("the job {name} gives no array")))
    }

    /// The finished jobs' columns on a graph.
    pub(super) fn computed(&self, spawned: Option<&Spawned>, graph: usize) -> Result<Vec<(Named, Column)>> {
        let (Some(done), mut columns) = (spawned, Vec::new()) else { return Ok(Vec::new()) };
        let mut axes = Vec::new().into_iter();
        for named in self.scene.columns(graph) {
            let kind = &self.scene.jobs[named.job].run.kind;
            if kind.is_layout && named.index == 0 {
                axes = self.axes_of(spawned, named.job)?.into_iter();
            }
            let column = match named.index.checked_sub(if kind.is_layout { AXES.len() } else { 0 }) {
                Some(index) => (kind.columns[index].read)(&done.output(kind, named.job)?, &self.graphs[graph])?,
                None => match axes.next() {
                    Some((_, column)) => column,
                    None => continue,
                },
            };
            columns.push((named, column));
        }
        Ok(columns)
    }
}
