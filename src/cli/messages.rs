//! Failures, and how the options that errors and notes name are written for the user.

use heck::ToKebabCase;

use crate::io::Format;
use crate::{Error, Message, OptionValue, Setting};

/// Why the program fails, which decides its exit code.
pub(super) enum Failure {
    Usage(String),
    Run(Error),
    Interrupted(String),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Run(error)
    }
}

impl Failure {
    /// A value that is wrong whatever the files hold.
    pub(super) fn usage(error: Error) -> Self {
        Self::Usage(match error {
            Error::InvalidArgument { name, reason } => {
                format!("invalid --{}: {}", name.to_kebab_case(), Spelling::Flags.of(&reason))
            }
            error => Spelling::Flags.of(&error.message()),
        })
    }
}

/// Where the user sets options.
#[derive(Clone, Copy)]
pub(super) enum Spelling {
    Flags,
    Scene,
}

impl Spelling {
    pub(super) fn of(self, message: &Message) -> String {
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
