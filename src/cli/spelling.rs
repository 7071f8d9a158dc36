//! How the options that errors and notes name are written for the user.

use heck::ToKebabCase;

use crate::io::Format;
use crate::{Message, OptionValue, Setting};

/// Where the user sets options.
#[derive(Clone, Copy)]
pub(crate) enum Spelling {
    Flags,
    Scene,
}

impl Spelling {
    pub(crate) fn of(self, message: &Message) -> String {
        match self {
            Self::Flags => message.spell(flag),
            Self::Scene => message.to_string(),
        }
    }
}

fn flag(Setting { option, value }: &Setting) -> String {
    let name = option.to_kebab_case();
    match (*option, value) {
        ("directed", Some(OptionValue::Bool(false))) => "--undirected".into(),
        // That of a scene's `Positions`.
        ("path", _) => "--positions".into(),
        (_, None | Some(OptionValue::Bool(true))) => format!("--{name}"),
        (_, Some(OptionValue::Bool(false))) => format!("--no-{name}"),
        (_, Some(OptionValue::Choice(variant))) => match variant.to_kebab_case().parse::<Format>() {
            Ok(format) if *option == "format" => format!("--format {format}"),
            _ => format!("--{name} {}", variant.to_kebab_case()),
        },
        (_, Some(OptionValue::Text(word))) if is_plain(word) => format!("--{name} {word}"),
        (_, Some(value)) => format!("--{name} {value}"),
    }
}

/// Whether a shell takes it without quotes.
fn is_plain(word: &str) -> bool {
    word.starts_with(char::is_alphanumeric) && word.chars().all(|it| it.is_alphanumeric() || "-_.".contains(it))
}
