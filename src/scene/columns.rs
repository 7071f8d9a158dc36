//! The names under which outputs know the columns of jobs and of the input.

use super::job::Job;
use crate::describe::{ColumnInfo, Meaning};
use crate::message::{Message, message};
use crate::picture::ColorScale;
use crate::{Column, Graph, Result};

const INPUT_PREFIX: &str = "column:";

/// One column of a job, by the name that outputs know it under.
pub(super) struct JobColumn {
    pub name: String,
    pub job: usize,
    pub info: ColumnInfo,
}

/// The columns of the jobs on a graph. Where several have one name, all but the last get their job's before it.
pub(super) fn job_columns(jobs: &[Job], graph: usize) -> Vec<JobColumn> {
    let mut columns: Vec<JobColumn> = Vec::new();
    for (index, job) in jobs.iter().enumerate().filter(|(_, job)| job.graph == Some(graph)) {
        for info in job.spec.kind.columns.iter().filter(|info| job.spec.gives(info)) {
            let name = info.name.unwrap_or(&job.name);
            if let Some(earlier) = columns.iter_mut().find(|earlier| earlier.name == name) {
                earlier.name = format!("{}_{name}", jobs[earlier.job].name);
            }
            columns.push(JobColumn { name: name.to_owned(), job: index, info: info.clone() });
        }
    }
    columns
}

/// The same without the depth of a flat layout.
pub(super) fn columns_in_use(jobs: &[Job], graph: usize) -> impl Iterator<Item = JobColumn> {
    job_columns(jobs, graph).into_iter().filter(|it| it.name != "z" || jobs[it.job].spec.was_given("dim", 3))
}

/// The computed node column of this name, or else the first one of the job of this name.
pub(super) fn node_column(jobs: &[Job], graph: usize, name: &str) -> Option<JobColumn> {
    let mut columns = job_columns(jobs, graph);
    columns.retain(|column| column.info.meaning != Meaning::EdgeValues);
    let by_job = || columns.iter().position(|column| jobs[column.job].name == name.replace('-', "_"));
    columns.iter().position(|column| column.name == name).or_else(by_job).map(|index| columns.swap_remove(index))
}

/// What `ColorScale::Auto` stands for in a computed column.
pub(super) fn color_scale(meaning: Meaning, column: &Column) -> ColorScale {
    if meaning == Meaning::NodeValues && column.is_numeric() {
        ColorScale::for_quantity(column)
    } else {
        ColorScale::Groups
    }
}

/// The name of the input's column, if `name` asks for that and not for a measure.
pub(crate) fn input_column(name: &str) -> Option<&str> {
    name.strip_prefix(INPUT_PREFIX)
}

/// The note for a measure that is taken in place of the input's column of its name.
pub(super) fn computed_anew(name: &str) -> Message {
    message!("{name} is computed anew; the input's column of that name is {INPUT_PREFIX}{name}")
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
