//! Flags made from the options of the catalogue's models and measures.

use std::sync::Arc;

use clap::builder::{BoolValueParser, PossibleValue, PossibleValuesParser, StringValueParser, TypedValueParser};
use clap::parser::ValueSource;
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

    /// Adds the argument that chooses among the kinds.
    pub(super) fn add_kinds_to(&self, command: Command) -> Command {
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
        command.arg(kinds)
    }

    /// Adds a flag for each option. One whose name the command has already is `--measure-NAME`.
    pub(super) fn add_to(&self, command: Command) -> Command {
        let is_taken = |long: &str| command.get_arguments().any(|arg| arg.get_long() == Some(long));
        let is_chosen_by_name = command.get_name() == "analyze";
        let argument = |flag: &Flag| {
            let (long, arg) = (kebab(flag[0].1.name), self.argument(flag));
            let arg = arg.long(if is_taken(long) { kebab(&format!("measure-{long}")) } else { long });
            match self.is_for_models || is_chosen_by_name {
                true => arg,
                false => arg.help_heading("Measures that other flags name").hide_short_help(true),
            }
        };
        let arguments: Vec<_> = self.flags().iter().map(argument).collect();
        command.args(arguments)
    }

    /// The id of an option's flag. A command can have those of the models and those of the measures.
    fn id(&self, option: &OptionInfo) -> String {
        if self.is_for_models { option.name.to_owned() } else { format!("measure_{}", option.name) }
    }

    /// Its value is an [`OptionValue`].
    fn argument(&self, flag: &Flag) -> Arg {
        let (label, option) = flag[0];
        let heading = match (self.is_for_models, flag.len()) {
            (false, _) => "Measures",
            (true, 1) => format!("With --model {label}").leak(),
            (true, _) => "Layout",
        };
        let arg = Arg::new(&*self.id(option).leak()).help_heading(heading).help(self.help(flag));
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
                .value_name(if option.names_column() { "COLUMN" } else { "ID" }),
        }
        .action(ArgAction::Set)
        .allow_negative_numbers(true)
    }

    /// A line for each distinct meaning that the kinds give to the flag.
    fn help(&self, flag: &Flag) -> String {
        let mut lines: Vec<(Vec<&str>, String)> = Vec::new();
        for (label, option) in flag {
            let text = help_of(option);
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

    /// The options of `kind` that flags set. The command's own `--seed` is a measure's too.
    pub(super) fn settings(&self, kind: &JobType, matches: &ArgMatches) -> Vec<(&'static str, OptionValue)> {
        let seed = || {
            let typed = || Some(OptionValue::from(*matches.try_get_one::<u64>("seed").ok()??));
            let seed = matches.try_get_one::<OptionValue>("seed").ok().flatten().cloned().or_else(typed)?;
            (matches.value_source("seed") == Some(ValueSource::CommandLine)).then_some(seed)
        };
        let given = |option: &OptionInfo| {
            let own = matches.get_one::<OptionValue>(&self.id(option)).cloned();
            Some((option.name, own.or_else(|| (option.name == "seed").then(seed)?)?))
        };
        kind.options.iter().filter_map(given).collect()
    }

    /// The kinds that the arguments name, each with the flags that it has an option for.
    pub(super) fn specs(&self, matches: &ArgMatches) -> Result<Vec<JobSpec>, Failure> {
        self.chosen(matches).into_iter().map(|kind| self.spec(kind, matches)).collect()
    }

    fn spec(&self, kind: &Arc<JobType>, matches: &ArgMatches) -> Result<JobSpec, Failure> {
        JobSpec::new(kind, &self.settings(kind, matches)).map_err(Failure::usage)
    }

    fn chosen(&self, matches: &ArgMatches) -> Vec<&Arc<JobType>> {
        let mut chosen: Vec<&Arc<JobType>> = Vec::new();
        for name in matches.get_many::<String>(KINDS).into_iter().flatten() {
            if !chosen.iter().any(|kind| same_name(kind.label, name)) {
                chosen.extend(self.kinds.iter().find(|kind| same_name(kind.label, name)));
            }
        }
        chosen
    }

    fn given(&self, matches: &ArgMatches) -> Vec<Flag<'_>> {
        self.flags().into_iter().filter(|flag| matches.contains_id(&self.id(flag[0].1))).collect()
    }

    /// The model that is named, or else the first that has all the flags.
    pub(super) fn model(&self, command: &Command, matches: &ArgMatches) -> Result<Vec<JobSpec>, Failure> {
        let flags = self.given(matches);
        let first = || self.kinds.iter().find(|kind| flags.iter().all(|flag| has(kind, flag)));
        let kind = self.chosen(matches).pop().or_else(first).ok_or_else(|| {
            let own = flags.iter().filter(|flag| flag.len() < self.kinds.len());
            let owners: Vec<_> = own.map(|flag| self.owners_of(command, flag)).collect();
            Failure::Usage(format!("a layout has one model, and these flags are of several: {}", owners.join("; ")))
        })?;
        self.require_owners(command, matches, &[kind])?;
        Ok(vec![self.spec(kind, matches)?])
    }

    /// Refuses a flag that none of `kinds` has.
    pub(super) fn require_owners(
        &self,
        command: &Command,
        matches: &ArgMatches,
        kinds: &[&Arc<JobType>],
    ) -> Result<(), Failure> {
        let flags = self.given(matches);
        let Some(flag) = flags.iter().find(|flag| !kinds.iter().any(|kind| has(kind, flag))) else { return Ok(()) };
        let has_flag = |long: &str| command.get_arguments().any(|arg| arg.get_long() == Some(long));
        let advice = match flag[0].1.name {
            _ if self.is_for_models || command.get_name() == "analyze" => "",
            "source" | "target" if has_flag("route") => {
                "; add --route bfs for the fewest hops, or --route sssp for the least weight"
            }
            _ if has_flag("color") => "; name the measure in --color, --size or a filter",
            _ if has_flag("by") => "; name the measure in --by or a filter",
            _ => "; name the measure in a filter",
        };
        Err(Failure::Usage(format!("{}{advice}", self.owners_of(command, flag))))
    }

    fn owners_of(&self, command: &Command, flag: &Flag) -> String {
        let (id, owners): (_, Vec<_>) = (self.id(flag[0].1), flag.iter().map(|(label, _)| *label).collect());
        let long = command.get_arguments().find(|arg| *arg.get_id() == *id).and_then(Arg::get_long);
        format!("--{} applies only to {}", long.unwrap_or_default(), owners.join(", "))
    }
}

/// What the option does, and its default.
pub(super) fn help_of(option: &OptionInfo) -> String {
    let default = match &option.default {
        OptionValue::None | OptionValue::Bool(false) => String::new(),
        OptionValue::Text(text) if text.is_empty() => String::new(),
        OptionValue::Choice(variant) => format!(" [default: {}]", variant.to_kebab_case()),
        value => format!(" [default: {value}]"),
    };
    format!("{}{default}", option.doc.trim_end_matches('.'))
}

fn has(kind: &JobType, flag: &Flag) -> bool {
    flag.iter().any(|(label, _)| *label == kind.label)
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
