//! Flags made from the options of the catalogue's models and measures.

use std::sync::Arc;

use clap::builder::{BoolValueParser, PossibleValue, PossibleValuesParser, StringValueParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use heck::ToKebabCase;

use super::messages::Failure;
use crate::OptionValue;
use crate::catalog::{Category, JobSpec, JobType, OptionInfo, OptionType, Registry};
use crate::options::{Typed, same_name};

const KINDS: &str = "kinds";

/// The kinds of one category, and their flags.
pub(super) struct JobFlags {
    is_for_models: bool,
    kinds: Vec<Arc<JobType>>,
}

/// The options of one name, each with the label of the kind that has it.
type Flag<'k> = Vec<(&'static str, &'k OptionInfo)>;

impl JobFlags {
    pub(super) fn new(registry: &Registry, category: Category) -> Self {
        let kinds = registry.kinds().filter(|kind| kind.category == category).cloned().collect();
        Self { is_for_models: category == Category::Layout, kinds }
    }

    fn flags(&self) -> Vec<Flag<'_>> {
        let mut flags: Vec<Flag> = Vec::new();
        for kind in &self.kinds {
            for option in &kind.options {
                match flags.iter_mut().find(|flag| flag[0].1.name == option.name) {
                    Some(flag) => flag.push((kind.label, option)),
                    None => flags.push(vec![(kind.label, option)]),
                }
            }
        }
        flags
    }

    pub(super) fn add_to(&self, command: Command) -> Command {
        let names = self.kinds.iter().map(|kind| PossibleValue::new(kind.label).alias(&*kind.job_name().leak()));
        let kinds = Arg::new(KINDS).value_parser(PossibleValuesParser::new(names)).ignore_case(true);
        let kinds = match self.is_for_models {
            true => kinds.long("model").value_name("MODEL").help_heading("Layout").help(format!(
                "The force model [default: {}, or the model whose own flags are given]",
                self.kinds[0].label
            )),
            false => (kinds.index(2).value_name("MEASURE").help("The measures to compute").help_heading(None))
                .num_args(1..)
                .required(true),
        };
        command.arg(kinds).args(self.flags().iter().map(|flag| self.argument(flag)))
    }

    /// Its value is an [`OptionValue`].
    fn argument(&self, flag: &Flag) -> Arg {
        let (label, option) = flag[0];
        let heading = match (self.is_for_models, flag.len()) {
            (false, _) => "Measures",
            (true, 1) => format!("With --model {label}").leak(),
            (true, _) => "Layout",
        };
        let arg = Arg::new(option.name).long(kebab(option.name)).help_heading(heading).help(self.help(flag));
        let ids = |text: String| OptionValue::NodeIds(text.split(',').map(|id| id.trim().to_owned()).collect());
        match option.value_type {
            OptionType::Bool => (arg.value_parser(BoolValueParser::new().map(OptionValue::Bool)).value_name("BOOL"))
                .num_args(0..=1)
                .require_equals(true)
                .default_missing_value("true")
                .hide_possible_values(true),
            OptionType::Integer(_) => arg.value_parser(value_parser!(u64).map(OptionValue::from)).value_name("N"),
            OptionType::Number => arg.value_parser(|text: &str| text.parse().map(OptionValue::Number)).value_name("X"),
            OptionType::Choice(variants) => {
                arg.value_parser(variant(variants)).value_name("NAME").ignore_case(true).hide_possible_values(true)
            }
            OptionType::NodeIds => arg.value_parser(StringValueParser::new().map(ids)).value_name("ID,..."),
            OptionType::Text => (arg.value_parser(StringValueParser::new().map(OptionValue::Text)))
                .value_name(if option.name.ends_with("column") { "COLUMN" } else { "ID" }),
        }
        .action(ArgAction::Set)
        .allow_negative_numbers(true)
    }

    /// A line for each distinct meaning that the kinds give to the flag.
    fn help(&self, flag: &Flag) -> String {
        let mut lines: Vec<(Vec<&str>, String)> = Vec::new();
        for (label, option) in flag {
            let default = match &option.default {
                OptionValue::None | OptionValue::Bool(false) => String::new(),
                OptionValue::Text(text) if text.is_empty() => String::new(),
                OptionValue::Choice(variant) => format!(" [default: {}]", variant.to_kebab_case()),
                value => format!(" [default: {value}]"),
            };
            let text = format!("{}{default}", option.doc.trim_end_matches('.'));
            match lines.iter_mut().find(|(_, known)| *known == text) {
                Some((labels, _)) => labels.push(label),
                None => lines.push((vec![label], text)),
            }
        }
        let names_kinds = !self.is_for_models || lines.len() > 1;
        let line = |(labels, text): (Vec<&str>, String)| match names_kinds {
            true => format!("{text} ({})", labels.join(", ")),
            false => text,
        };
        lines.into_iter().map(line).collect::<Vec<_>>().join("\n")
    }

    /// The kinds that the arguments name, each with the flags that it has an option for.
    pub(super) fn specs(&self, matches: &ArgMatches) -> Result<Vec<JobSpec>, Failure> {
        let mut chosen: Vec<&Arc<JobType>> = Vec::new();
        for name in matches.get_many::<String>(KINDS).into_iter().flatten() {
            if !chosen.iter().any(|kind| same_name(kind.label, name)) {
                chosen.extend(self.kinds.iter().find(|kind| same_name(kind.label, name)));
            }
        }
        let mut flags = self.flags();
        flags.retain(|flag| matches.contains_id(flag[0].1.name));
        if chosen.is_empty() {
            chosen.push(self.first_with(&flags)?);
        }
        if let Some(flag) = flags.iter().find(|flag| !chosen.iter().any(|kind| has(kind, flag))) {
            return Err(Failure::Usage(owners_of(flag)));
        }
        let given = |option: &OptionInfo| Some((option.name, matches.get_one::<OptionValue>(option.name)?.clone()));
        let spec = |kind: &Arc<JobType>| JobSpec::new(kind, &kind.options.iter().filter_map(given).collect::<Vec<_>>());
        chosen.into_iter().map(|kind| spec(kind).map_err(Failure::usage)).collect()
    }

    /// The first model that has all the `flags`.
    fn first_with(&self, flags: &[Flag]) -> Result<&Arc<JobType>, Failure> {
        self.kinds.iter().find(|kind| flags.iter().all(|flag| has(kind, flag))).ok_or_else(|| {
            let owners: Vec<_> = flags.iter().filter(|flag| flag.len() < self.kinds.len()).map(owners_of).collect();
            Failure::Usage(format!("a layout has one model, and these flags are of several: {}", owners.join("; ")))
        })
    }
}

fn has(kind: &JobType, flag: &Flag) -> bool {
    flag.iter().any(|(label, _)| *label == kind.label)
}

fn owners_of(flag: &Flag) -> String {
    let owners: Vec<_> = flag.iter().map(|(label, _)| *label).collect();
    format!("--{} applies only to {}", kebab(flag[0].1.name), owners.join(", "))
}

/// A name in kebab case. Clap wants names that live for ever, and there are a few dozen.
fn kebab(name: &str) -> &'static str {
    name.to_kebab_case().leak()
}

/// Takes one of `variants`, in kebab case.
fn variant(variants: &[&str]) -> impl TypedValueParser<Value = OptionValue> + use<> {
    PossibleValuesParser::new(variants.iter().map(|variant| kebab(variant))).map(OptionValue::Text)
}

/// Takes a variant of the enum `T`, in kebab case.
pub(super) fn choice<T: Typed + Clone + Send + Sync + 'static>() -> impl TypedValueParser<Value = T> {
    let variants = if let OptionType::Choice(variants) = T::TYPE { variants } else { &[] };
    variant(variants).try_map(|name| T::from_value(&name).ok_or("there is no such choice"))
}
