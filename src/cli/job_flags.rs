//! Flags made from the fields of the registry's models and measures.

use std::sync::Arc;

use clap::builder::{BoolValueParser, PossibleValue, PossibleValuesParser, TypedValueParser, ValueParser};
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

use super::Failure;
use crate::options::Field;
use crate::scene::{Flags, Kind, Registry, Role, Run, ron_of};

const KINDS: &str = "kinds";

/// The kinds of one role, and their flags.
pub(super) struct JobFlags {
    role: Role,
    kinds: Vec<(Arc<Kind>, Flags)>,
}

/// A name in kebab case. Clap wants names that live for ever, and there are a few dozen.
pub(super) fn kebab(name: &str) -> &'static str {
    to_kebab(name).leak()
}

pub(super) fn to_kebab(name: &str) -> String {
    let words = name.char_indices().flat_map(|(at, letter)| match letter {
        '_' => [None, Some('-')],
        _ => [(at > 0 && letter.is_uppercase()).then_some('-'), Some(letter.to_ascii_lowercase())],
    });
    words.flatten().collect()
}

/// The variant that a flag's value stands for.
pub(super) fn variant_named(variants: &[String], name: &str) -> String {
    let variant = variants.iter().find(|variant| variant.eq_ignore_ascii_case(&name.replace('-', "")));
    variant.map_or(name, String::as_str).to_owned()
}

impl JobFlags {
    pub(super) fn new(registry: &Registry, role: Role) -> Self {
        let kinds = registry.kinds().filter_map(|kind| Some((kind.clone(), kind.flags?)));
        Self { role, kinds: kinds.filter(|(_, flags)| flags.role == role).collect() }
    }

    /// Each field name once, with the kinds that have it.
    fn fields(&self) -> Vec<Vec<(&Kind, &Flags, &Field)>> {
        let mut groups: Vec<Vec<(&Kind, &Flags, &Field)>> = Vec::new();
        for (kind, flags) in &self.kinds {
            for field in flags.fields {
                match groups.iter_mut().find(|group| group[0].2.name == field.name) {
                    Some(group) => group.push((kind, flags, field)),
                    None => groups.push(vec![(kind, flags, field)]),
                }
            }
        }
        groups
    }

    pub(super) fn add_to(&self, command: Command) -> Command {
        let names = self.kinds.iter().map(|(kind, _)| PossibleValue::new(kind.label).alias(&*kind.job_name().leak()));
        let kinds = Arg::new(KINDS).value_parser(PossibleValuesParser::new(names)).ignore_case(true);
        let kinds = match self.role {
            Role::Model => (kinds.long("model").value_name("MODEL").help("The force model").help_heading("Layout"))
                .default_value(self.kinds[0].0.label),
            Role::Measure => (kinds.index(2).value_name("MEASURE").help("The measures to compute").help_heading(None))
                .num_args(1..)
                .required(true),
        };
        command.arg(kinds).args(self.fields().iter().map(|group| self.flag(group)))
    }

    fn flag(&self, group: &[(&Kind, &Flags, &Field)]) -> Arg {
        let (kind, flags, field) = group[0];
        let heading = match (self.role, group.len()) {
            (Role::Measure, _) => "Measures",
            (Role::Model, 1) => format!("With --model {}", kind.label).leak(),
            (Role::Model, _) => "Layout",
        };
        let flag = Arg::new(field.name).long(kebab(field.name)).help_heading(heading).help(self.help(group));
        let number = |parser: ValueParser, name| flag.clone().value_parser(parser).value_name(name);
        let variants = (flags.choices)(Some(field.name));
        // Every flag's value is its field's RON.
        match field.type_name {
            "bool" => (flag.value_parser(BoolValueParser::new().map(|value| value.to_string())).value_name("BOOL"))
                .num_args(0..=1)
                .require_equals(true)
                .default_missing_value("true")
                .hide_possible_values(true),
            "u32" => number(value_parser!(u32).map(|value| value.to_string()).into(), "N"),
            "u64" | "usize" => number(value_parser!(u64).map(|value| value.to_string()).into(), "N"),
            "f32" | "f64" => number(real.into(), "X"),
            _ if !variants.is_empty() => {
                let names = PossibleValuesParser::new(variants.iter().map(|variant| kebab(variant)));
                (flag.value_parser(names.map(move |name| variant_named(&variants, &name))))
                    .value_name("NAME")
                    .ignore_case(true)
                    .hide_possible_values(true)
            }
            "NodeIds" => (flag.value_name("ID,..."))
                .value_parser(|text: &str| text_as(&text.split(',').map(str::trim).collect::<Vec<_>>())),
            _ => (flag.value_parser(|text: &str| text_as(&text))).value_name(if field.name.ends_with("column") {
                "COLUMN"
            } else {
                "ID"
            }),
        }
        .action(ArgAction::Set)
        .allow_negative_numbers(true)
    }

    /// A line for each distinct meaning that the kinds give to the field.
    fn help(&self, group: &[(&Kind, &Flags, &Field)]) -> String {
        let mut lines: Vec<(Vec<&str>, String)> = Vec::new();
        for (kind, flags, field) in group {
            let default = (flags.defaults)().into_iter().find(|(name, _)| name == field.name).map(|(_, text)| text);
            let default = default.filter(|text| !matches!(text.as_str(), "None" | "false" | "\"\""));
            let default = default.map(|text| format!(" [default: {}]", kebab(&text))).unwrap_or_default();
            let text = format!("{}{default}", field.doc.trim().trim_end_matches('.'));
            match lines.iter_mut().find(|(_, known)| *known == text) {
                Some((labels, _)) => labels.push(kind.label),
                None => lines.push((vec![kind.label], text)),
            }
        }
        let names_kinds = self.role == Role::Measure || lines.len() > 1;
        let line = |(labels, text): (Vec<&str>, String)| match names_kinds {
            true => format!("{text} ({})", labels.join(", ")),
            false => text,
        };
        lines.into_iter().map(line).collect::<Vec<_>>().join("\n")
    }

    /// The kinds that the flags name, each with the flags that it has a field for.
    pub(super) fn runs(&self, matches: &ArgMatches) -> Result<Vec<Run>, Failure> {
        let mut chosen: Vec<&(Arc<Kind>, Flags)> = Vec::new();
        for name in matches.get_many::<String>(KINDS).into_iter().flatten().map(|name| name.replace('_', "-")) {
            if !chosen.iter().any(|(kind, _)| kind.label.eq_ignore_ascii_case(&name)) {
                chosen.extend(self.kinds.iter().find(|(kind, _)| kind.label.eq_ignore_ascii_case(&name)));
            }
        }
        for group in self.fields().iter().filter(|group| matches.contains_id(group[0].2.name)) {
            let owners: Vec<_> = group.iter().map(|(kind, ..)| kind.label).collect();
            if !chosen.iter().any(|(kind, _)| owners.contains(&kind.label)) {
                let flag = kebab(group[0].2.name);
                return Err(Failure::Usage(format!("--{flag} applies only to {}", owners.join(", "))));
            }
        }
        let run = |(kind, flags): &&(Arc<Kind>, Flags)| {
            let given = |field: &Field| Some((field.name, matches.get_one::<String>(field.name)?.clone()));
            Run::new(kind, &flags.fields.iter().filter_map(given).collect::<Vec<_>>()).map_err(Failure::usage)
        };
        chosen.iter().map(run).collect()
    }
}

fn real(text: &str) -> Result<String, std::num::ParseFloatError> {
    text.parse::<f64>().map(|value| format!("{value:?}"))
}

fn text_as(value: &impl serde::Serialize) -> Result<String, std::convert::Infallible> {
    Ok(ron_of(value))
}
